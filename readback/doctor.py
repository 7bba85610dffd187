"""`readback doctor`: what is wrong with an install, a course folder or a Hub, and the remedy."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from lab.formats import Format
from readback.course import CONFIG, Course
from readback.errors import Problem
from readback.gradebook.enrolling import enrolled
from readback.gradebook.lateness import extensions_for
from readback.gradebook.recorder import Recorder
from readback.grading.grader import Grader
from readback.masters.master import masters_of, version_warning
from readback.plugins.collect import Collect
from readback.term import exchange
from readback.text import printable

EXTENSIONS = ("@jupyter-widgets/jupyterlab-manager", "@jupyter/nbgrader", "readback-unroll")


FORMAT = Format("list of findings")


class Caution(Exception):
    """Worth knowing, though everything works."""


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "FAIL"]
    words: str

    def __str__(self) -> str:
        return f"{printable(self.state):5}{self.words}"


def _tried(label: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", f"{label}: {check()}")
    except Caution as caution:
        return Finding("note", f"{label}: {caution}")
    except Exception as error:  # Whatever is broken, the other checks should still run.
        return Finding("FAIL", f"{label}: {error}")


def examine_install() -> Iterator[Finding]:
    names = ("readback-course", "jupyterlab", "nbgrader", "ipywidgets")
    yield _tried("Versions", lambda: ", ".join(f"{name} {version(name)}" for name in names))
    yield _tried("JupyterLab", _extensions)
    yield _tried("Kernel", _kernel)


def _extensions() -> str:
    from jupyter_core.paths import jupyter_path

    for name in EXTENSIONS:
        if not any(Path(folder, name).is_dir() for folder in jupyter_path("labextensions")):
            raise Problem(f"the extension {name} is missing. Install Readback again.")
    return "has the extensions for widgets, nbgrader and unrolling"


def _kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    page = new_notebook(cells=[new_code_cell("import lab, ipywidgets")])
    try:
        with tempfile.TemporaryDirectory() as folder:
            where = {"metadata": {"path": folder}}
            client = NotebookClient(page, kernel_name="python3", timeout=60, resources=where)
            client.execute(stderr=subprocess.DEVNULL)
    except Exception:
        found = KernelSpecManager().find_kernel_specs().get("python3", "nowhere")
        raise Problem(
            f"python3 (found {found}) cannot start and import lab. Remove that kernel, or run: "
            f"{sys.executable} -m ipykernel install --user"
        ) from None
    return "python3 starts, and imports lab"


def examine_course(root: Path) -> Iterator[Finding]:
    try:
        course = Course(root)
    except Problem as problem:
        yield Finding("FAIL", f"Course: {problem}")
        return
    for label, check in (
        ("Settings", _settings),
        ("Gradebook", _gradebook),
        ("Masters", _masters),
        ("Exchange", _exchange),
        ("Confinement", _confinement),
    ):
        yield _tried(label, lambda check=check: check(course))  # type: ignore[misc]


def _settings(course: Course) -> str:
    for name in (known := course.assignments()):
        extensions_for(course.settings, name, known)
    if "exporter_class" not in course.config.GenerateFeedback:
        raise Caution(f"{CONFIG} leaves out our plugins, so plain nbgrader shows hidden tests.")
    return f"{CONFIG} loads, with the grading plugins"


def _gradebook(course: Course) -> str:
    if not course.has_gradebook:
        return "none yet"
    with Recorder(course) as recorder:
        return f"opens, with {len(recorder.patiently(enrolled))} students"


def _masters(course: Course) -> str:
    masters = [each for name in course.assignments() for each in masters_of(course, name)]
    if not masters:
        raise Problem(f"there is none in {course.source}. Run `readback init .`")
    if warning := next(filter(None, map(version_warning, masters)), ""):
        raise Caution(warning)
    return f"{len(masters)} can be handed out"


def _exchange(course: Course) -> str:
    if not exchange.AVAILABLE:
        raise Caution("nbgrader has none on Windows. Use an LMS, and `readback grade --from`.")
    collect = exchange.step(course, "collect", "*")
    if not isinstance(collect, Collect) or not collect.check_owner:
        raise Problem(
            "students can hand in as somebody else, and backdate their work. Take any "
            f"ExchangeFactory.collect and check_owner lines out of {CONFIG}."
        )
    if not os.access(collect.root, os.W_OK | os.X_OK):
        raise Problem(f"{collect.root} cannot be written to. Check c.Exchange.root and its mode.")
    return "work counts for the account that handed it in, at the time of its last change"


def _confinement(course: Course) -> str:
    with Grader(course) as grader:
        if warning := grader.confinement_warning():
            raise Caution(warning)
    return "graded code could not read a forbidden file or open a socket"


def examine_hub(root: Path) -> Iterator[Finding]:
    from readback.hub import accounts, machine
    from readback.hub.layout import read_hub
    from readback.hub.probing import broken_promises

    hub = read_hub(root)
    yield _tried("Hub", lambda: machine.require_software() or "JupyterHub and its proxy are there")  # type: ignore[func-returns-value]
    if gone := [each for each in (hub.grader, *hub.people) if not accounts.find(each)]:
        yield Finding("FAIL", f"No account for {', '.join(gone)}. Run `readback hub setup` again.")
    for promise, problems in broken_promises(hub).items():
        yield from [Finding("FAIL", f"{promise}: {p}") for p in problems] or [
            Finding("ok", promise)
        ]
    if hub.grader not in gone and hub.course.is_dir():
        done = accounts.attempt(
            *accounts.READBACK, "doctor", "--json", account=hub.grader, cwd=hub.course
        )
        try:
            theirs = FORMAT.read(json.loads(done.stdout))["findings"]
            yield from [Finding(each["state"], printable(each["words"])) for each in theirs]
        except (ValueError, KeyError, TypeError):
            yield Finding("FAIL", f"`readback doctor` did not run as {hub.grader}. Try it by hand.")
