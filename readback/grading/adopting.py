"""Whether an instructor's own nbgrader assignment will be marked here as nbgrader marks it."""

from collections.abc import Sequence
from typing import Any

from traitlets.config.loader import LazyConfigValue

from readback.course.config import CONFIG
from readback.course.folder import Course
from readback.errors import Problem, Trouble
from readback.flags import Flag, flag
from readback.grading.grader import Grader
from readback.masters.master import Master

_STEPS = (
    ("GenerateAssignment", "preprocessors"),
    ("Autograde", "sanitize_preprocessors"),
    ("Autograde", "autograde_preprocessors"),
)
_KNOWN = ("nbgrader.", "readback.")


def try_out(course: Course, masters: Sequence[Master]) -> list[Flag]:
    """Grade the masters' own solutions. Raises Problem if the grader stands in their way."""
    if not masters:
        return []
    _refuse_other_steps(course)
    flags = []
    with Grader(course) as grader:
        for master in masters:
            try:
                obstacle = grader.own_tests(master).obstacle()
            except Trouble as trouble:
                raise Problem(f"{master.path} could not be tried: {trouble.reason}.") from None
            if obstacle:
                raise Problem(
                    f"Not released: {obstacle}. Graded code has the grader's modules, the files "
                    "beside the master and those in c.Readback.readable, and no network. Its "
                    "limits are c.Readback.kernel_seconds and kernel_memory_mb."
                )
            if failed := grader.own_tests(master).failed_by_master():
                flags.append(flag("master-fails", file=master.file, tests=", ".join(failed)))
    return flags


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
