"""`readback doctor`: what is wrong with an install, a course folder or a Hub, and the remedy.

With --json it prints `findings`, each with a `state` (ok, note or FAIL) and `words`.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.paths import jupyter_path
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from lab._lesson.formats import Format
from readback.course import exchange
from readback.course.config import CONFIG
from readback.course.deadlines import in_words
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import copies, database
from readback.gradebook.enrolling import students
from readback.gradebook.lateness import extensions_for
from readback.grading.grader import Grader
from readback.masters.master import masters_of, version_warning
from readback.naming import account_name
from readback.plugins.collect import Collect
from readback.sandbox.box.building import built
from readback.sandbox.confinement import is_native
from readback.student import services
from readback.text import printable

EXTENSIONS = ("@jupyter-widgets/jupyterlab-manager", "@jupyter/nbgrader", "readback-unroll")
OVERDUE_MINUTES = 10

FORMAT = Format("list of findings")


class Caution(Exception):
    """Worth knowing, though everything works."""


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "FAIL"]
    words: str

    def __str__(self) -> str:
        return f"{printable(self.state):5}{self.words}"


def _tried(label: str, check: Callable[..., str], *arguments: object) -> Finding:
    try:
        return Finding("ok", f"{label}: {check(*arguments)}")
    except Caution as caution:
        return Finding("note", f"{label}: {caution}")
    except Exception as error:  # Whatever is broken, the other checks should still run.
        return Finding("FAIL", f"{label}: {error}")


def examine_install() -> Iterator[Finding]:
    names = ("readback-course", "jupyterlab", "nbgrader", "ipywidgets")
    yield _tried("Versions", lambda: ", ".join(f"{name} {version(name)}" for name in names))
    yield _tried("JupyterLab", _extensions)
    yield _tried("Kernel", _kernel)
    yield from examine_services()


def examine_services() -> Iterator[Finding]:
    for course, address in services().items():
        yield _tried(f"The service for {course}", _service, address)


def _service(address: str) -> str:
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{address}/health", timeout=5) as reply:
            health = json.load(reply)
        waiting, minutes = health["waiting"], health["longest_seconds"] // 60
    except (OSError, ValueError, KeyError, TypeError):
        raise Problem(
            f"{address} cannot be reached, so nobody can fetch or hand in. Read the service's log, "
            "and check READBACK_SERVICES and any network policy."
        ) from None
    if minutes >= OVERDUE_MINUTES:
        raise Problem(
            f"it takes hand-ins, but of the {waiting} that wait to be graded one came {minutes} "
            "minutes ago. `readback grade` says why."
        )
    return f"answers, with {waiting} in its queue"


def _extensions() -> str:
    for name in EXTENSIONS:
        if not any(Path(folder, name).is_dir() for folder in jupyter_path("labextensions")):
            raise Problem(f"the extension {name} is missing. Install Readback again.")
    return "has the extensions for widgets, nbgrader and unrolling"


def _kernel() -> str:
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
    yield _tried("Settings", _settings, course)
    yield _tried("Gradebook", _gradebook, course)
    yield _tried("Masters", _masters, course)
    yield _tried("Exchange", _exchange, course)
    yield _tried("Confinement", _confinement, course)


def _settings(course: Course) -> str:
    for name in (known := course.assignments()):
        extensions_for(course.settings, name, known)
    if "exporter_class" not in course.config.GenerateFeedback:
        raise Caution(f"{CONFIG} leaves out our plugins, so plain nbgrader shows hidden tests.")
    return f"{CONFIG} loads, with the grading plugins"


def _gradebook(course: Course) -> str:
    database.check(course)
    if course.database_file and not course.database_file.exists():
        return "none yet"
    said = f"opens, with {len(students(course))} students"
    for rival in database.marks_elsewhere(course):
        raise Caution(rival)
    if newest := next(iter(copies.recent(course)), None):
        when = in_words(copies.made_at(newest), course.settings.timezone)
        return f"{said}. Its last copy is from {when}"
    if copies.last_serial(course):
        raise Problem(
            f"{said}, but no copy of it could be made. Check {course.copies} and its disk."
        )
    return said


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
    if course.directory.course_id in services():
        return "work counts for the Hub's user who handed it in, by the service's clock"
    if shared := _shared_user(Path(collect.root, course.directory.course_id, "inbound")):
        raise Problem(
            f"{shared}, so a folder cannot tell students apart. Hand in through Readback's "
            "service: see `readback hub kubernetes --help`."
        )
    return "work counts for whoever handed it in, at a time that they cannot set"


def _shared_user(inbound: Path) -> str:
    """The evidence that people share one Unix user, if there is any."""
    login, me = os.environ.get("JUPYTERHUB_USER", ""), psutil.Process().username()
    if os.environ.get("JUPYTERHUB_SERVICE_NAME"):
        if me == "jovyan":
            return "this Hub's images run everybody as the Unix user jovyan"
    elif login and not me.endswith(account_name(login)):
        return f"this Hub runs {login} as the Unix user {me}"
    handins = [(each.name.partition("+")[0], each.lstat().st_uid) for each in inbound.glob("[!.]*")]
    names, owners = ({each[at] for each in handins} for at in (0, 1))
    if len(names) > 1 and len(owners) == 1 and owners != {inbound.stat().st_uid}:
        return f"hand-ins under {len(names)} names all came from one Unix user"
    return ""


def _confinement(course: Course) -> str:
    with Grader(course) as grader:
        if warning := grader.confinement_warning():
            raise Caution(warning)
    held = "graded code could not read a forbidden file or open a socket"
    if is_native():
        return held
    built()  # Raises if this system has no box, in which case nothing was probed.
    raise Caution(
        f"{held}. There is no Landlock, so it runs in WebAssembly, and work that needs a real "
        "kernel or another package waits."
    )


def examine_hub(root: Path) -> Iterator[Finding]:
    from readback.hub import accounts, machine, members
    from readback.hub.layout import read_hub
    from readback.hub.probing import broken_promises

    hub = read_hub(root)
    yield _tried("Hub", lambda: machine.require_software() or "JupyterHub and its proxy are there")  # type: ignore[func-returns-value]
    expected = [hub.grader, *(each for each in hub.people if members.needs_account(hub, each))]
    if gone := [each for each in expected if not accounts.find(each)]:
        yield Finding("FAIL", f"No account for {', '.join(gone)}. Run `readback hub setup` again.")
    for promise, problems in broken_promises(hub).items():
        failures = [Finding("FAIL", f"{promise}: {each}") for each in problems]
        yield from failures or [Finding("ok", promise)]
    with socket.socket() as probe:
        running = probe.connect_ex(("127.0.0.1", hub.port + 1)) == 0
    if running:
        yield _tried("The service", _service, hub.service)
    if hub.grader not in gone and hub.course.is_dir():
        done = accounts.attempt(
            *accounts.READBACK, "doctor", "--json", account=hub.grader, cwd=hub.course
        )
        try:
            theirs = FORMAT.read(json.loads(done.stdout))["findings"]
            yield from [Finding(each["state"], printable(each["words"])) for each in theirs]
        except (ValueError, KeyError, TypeError):
            yield Finding("FAIL", f"`readback doctor` did not run as {hub.grader}. Try it by hand.")
