"""`readback build`: notebooks/ and release/, from source/."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError
from nbgrader.preprocessors import ClearHiddenTests, ClearOutput
from nbgrader.utils import is_grade, is_locked, is_solution

from lab._lesson import replay
from readback.course.folder import Course
from readback.errors import Problem
from readback.files import notebook_bytes, replace_file, staging
from readback.masters.cells import cell_name, grade_id
from readback.masters.conflicts import conflicts_in
from readback.masters.folders import files_of, refuse_misplaced
from readback.masters.handout import AFTER_SAVING, BEFORE_SAVING
from readback.masters.leaks import RefuseLeaks
from readback.masters.replaying import listing, own_list, replayable
from readback.masters.selfstudy import self_study
from readback.monitor import UNWATCHED, Monitor


def read_master(path: Path) -> NotebookNode:
    try:
        master: NotebookNode = nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0][:120]
        raise Problem(f"{path} is not a sound notebook ({reason}). Restore it.") from None
    for index, cell in enumerate(master.cells):
        cell.setdefault("id", f"cell-{index}")
    master.nbformat_minor = max(master.nbformat_minor, 5)
    if conflicts := conflicts_in(master):
        raise Problem(
            f"{path} has a conflict from an upgrade, in {conflicts[0]}. Search it for "
            "`upgrade:`, keep the text that you want, and delete every mark."
        )
    return master


def convert(course: Course, path: Path, notebook: NotebookNode, steps: list[Any]) -> NotebookNode:
    """A copy of a master, or of what earlier steps made of it, after some of nbgrader's steps."""
    notebook = deepcopy(notebook)
    resources = {
        "metadata": {"path": str(path.parent), "name": path.stem},
        "nbgrader": {
            "assignment": course.assignment_of(path),
            "notebook": path.stem,
            "student": ".",
            "db_url": course.directory.db_url,
        },
    }
    try:
        for step in steps:
            notebook, resources = step(parent=course.directory).preprocess(notebook, resources)
    except (SchemaTooOldError, SchemaTooNewError) as error:
        raise Problem(
            f"{path}, or its header or footer, is from another version of nbgrader ({error}). "
            "For an older one, run: nbgrader update ."
        ) from None
    except (RuntimeError, ValueError, LookupError, nbformat.ValidationError) as error:
        reason = _cell_at_fault(course, path, error) or str(error).partition("\n")[0].rstrip(".")
        raise Problem(f"{path}: {reason}. Mend the master and try again.") from None
    return notebook


def _cell_at_fault(course: Course, path: Path, error: Exception) -> str:
    """For those of nbgrader's refusals that name no cell."""
    cells = read_master(path).cells
    if "Hidden test region" in str(error):
        begin = ClearHiddenTests(parent=course.directory).begin_test_delimeter
        for cell in (each for each in cells if begin in each.source and not is_grade(each)):
            return (
                f"{cell_name(cell, cells)} has hidden tests, but is not a test cell. "
                "Its kind must be Autograder tests, with an id and points"
            )
    if not isinstance(cause := error.__context__, nbformat.ValidationError):
        return ""
    first: dict[str, int] = {}
    for at, cell in enumerate(cells, 1):
        name = grade_id(cell)
        has_role = is_grade(cell) or is_solution(cell) or is_locked(cell)
        if name and has_role and first.setdefault(name, at) != at:
            return f"cells {first[name]} and {at} both have the id {name!r}, and each needs its own"
    return f"a cell's nbgrader settings are not valid ({cause.message:.200})"


def _editions(course: Course, name: str) -> dict[Path, tuple[bytes, bytes]]:
    """Each of an assignment's files, as it is handed out and as it is for self-study."""
    refuse_misplaced(course, name)
    files = {}
    for path in course.masters(name):
        master = read_master(path)
        handout = convert(course, path, master, [*BEFORE_SAVING, *AFTER_SAVING, RefuseLeaks])
        files[Path(path.name)] = (
            notebook_bytes(handout),
            notebook_bytes(self_study(master, handout)),
        )
        for listed, content in own_list(path.parent, handout).items():
            files[Path(listed)] = (content, content)
    for inside, content in files_of(course, name).handed_out.items():
        files.setdefault(Path(inside), (content, content))
    return files


def handout_files(course: Course, name: str) -> dict[Path, bytes]:
    """What an assignment's masters now give to students, by path in its folder."""
    return {inside: handout for inside, (handout, _) in _editions(course, name).items()}


def write_handout(course: Course, name: str) -> Path:
    """Make an assignment's folder in release/ hold its handout and nothing else."""
    folder, files = course.path("release", name), handout_files(course, name)
    with staging(folder.resolve()) as staged:
        for inside, handout in files.items():
            replace_file(staged / inside, handout)
    return folder


def rebuild(root: Path, *, write: bool = True, monitor: Monitor = UNWATCHED) -> list[str]:
    """Bring both editions up to date. Returns the files that were, or would be, changed."""
    course = Course(root)
    built: dict[Path, bytes] = {}
    for page in course.source.glob("*.ipynb"):
        cleared = convert(course, page, read_master(page), [ClearOutput])
        built[root / "notebooks" / page.name] = notebook_bytes(cleared)
    cells: set[str] = set()
    for name in monitor.each(course.assignments(), "building"):
        for inside, (handout, own_study) in _editions(course, name).items():
            built[course.path("release", name) / inside] = handout
            built[root / "notebooks" / inside] = own_study
            if inside.suffix == ".ipynb":
                cells |= replayable(name, nbformat.reads(handout.decode(), 4))
    if replay.BUILT.resolve().is_relative_to(root.resolve() / "lab"):  # Readback's own checkout.
        built[root / replay.BUILT.resolve().relative_to(root.resolve())] = listing(cells)
    stale = [path for path, new in built.items() if not path.is_file() or path.read_bytes() != new]
    for path in stale if write else []:
        replace_file(path, built[path])
    return sorted(path.relative_to(root).as_posix() for path in stale)
