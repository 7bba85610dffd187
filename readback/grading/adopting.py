"""Whether an instructor's own nbgrader assignment will be marked here as nbgrader marks it."""

from collections.abc import Sequence
from typing import Any

from traitlets.config.loader import LazyConfigValue

from readback.course.config import CONFIG
from readback.course.folder import SOLUTION, STARTER, Course
from readback.errors import Problem, Trouble
from readback.flags import Flag, flag
from readback.grading.grader import Grader
from readback.masters.master import Master
from readback.sandbox.allowance import for_kernels
from readback.sandbox.confinement import allows_kernel

_STEPS = (
    ("GenerateAssignment", "preprocessors"),
    ("Autograde", "sanitize_preprocessors"),
    ("Autograde", "autograde_preprocessors"),
)
_KNOWN = ("nbgrader.", "readback.")


def try_out(course: Course, masters: Sequence[Master]) -> list[Flag]:
    """Grade the masters' own solutions. Raises Problem unless they get full marks."""
    if not masters:
        return []
    _refuse_other_steps(course)
    flags = []
    with Grader(course) as grader:
        for master in masters:
            try:
                flags += _try(grader, master)
            except Trouble as trouble:
                raise Problem(f"{master.path} could not be tried: {trouble.reason}.") from None
    if not allows_kernel(for_kernels(course)):
        flags.append(flag("will-wait", file=masters[0].file))
    return flags


def _try(grader: Grader, master: Master) -> list[Flag]:
    tests = grader.own_tests(master)
    if obstacle := tests.obstacle():
        raise Problem(
            f"Not released: {obstacle}. Graded code has the grader's modules, the files beside "
            "the master and those in c.Readback.readable, and no network. Its limits are "
            "c.Readback.kernel_seconds and kernel_memory_mb."
        )
    if failed := [*tests.failed_by_master()]:
        more = f", and {len(failed) - 5} more fail" if failed[5:] else ""
        has_code = any(name.endswith(".py") for name in master.files.support)
        where = f" A file that students change goes in {STARTER}/, and yours in {SOLUTION}/."
        raise Problem(
            f"Not released: the solutions in {master.file} fail its own tests. "
            f"{'. '.join(failed[:5])}{more}. Mend the tests, or put working solutions in the "
            f"master.{where if has_code else ''}"
        )
    passed = tests.passed_by_handout()
    return [flag("handout-passes", file=master.file, tests=", ".join(passed))] if passed else []


def _refuse_other_steps(course: Course) -> None:
    for section, name in _STEPS:
        steps: Any = course.config.get(section, {}).get(name, [])
        for step in steps.get_value([]) if isinstance(steps, LazyConfigValue) else steps:
            kind = step if isinstance(step, type) else type(step)
            called = step if isinstance(step, str) else f"{kind.__module__}.{kind.__name__}"
            if not called.startswith(_KNOWN):
                raise Problem(
                    f"Not released: Readback would not run {called}, which {CONFIG} lists in "
                    f"c.{section}.{name}. Take it out, or use nbgrader's own commands."
                )
