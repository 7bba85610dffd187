"""The steps that nbgrader takes from a master to a handout, with ours among them.

A handout's `metadata.readback` repeats the version in `lab.lesson`: that of the questions and
checks which the notebook was written for.
"""

import shutil
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    IncludeHeaderFooter,
    InstantiateTests,
    LockCells,
    NbGraderPreprocessor,
)

from lab._lesson.formats import Format
from lab._lesson.notebooks import chapter_mark
from lab._lesson.records import CARRIED
from lab._ui.view import prose
from readback.course.chapters import chapter_in
from readback.course.folder import KEPT_APART, Course
from readback.errors import in_words
from readback.files import replace_file
from readback.masters.cells import grade_id
from readback.masters.folders import files_of, refuse_misplaced
from readback.masters.quiz import DropQuestions
from readback.masters.reference import RecordAnswers
from readback.masters.stubs import stub_for

ANSWER_TAG = "answer"
SETTLES_TAG = "settles"
SETTLES_TITLE = "After you have committed: what happened"
FORMAT = Format("handout")
Converted = tuple[NotebookNode, Any]


def generating(step: NbGraderPreprocessor) -> Course | None:
    """The course, if it is `nbgrader generate_assignment` that takes this step."""
    directory = getattr(getattr(step.parent, "parent", None), "coursedir", None)
    return Course(directory) if directory else None


class AddHeaderAndFooter(IncludeHeaderFooter):
    """Finds them from the course's folder, and gives every cell an id of its own."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        converter = getattr(self.parent, "parent", None)
        root = Path(getattr(getattr(converter, "coursedir", self.parent), "root", ""))
        taken, parts = {cell.get("id") for cell in nb.cells}, {}
        for part in ("header", "footer"):
            parts[part] = _cells_in(root / name) if (name := getattr(self, part)) else []
            for index, cell in enumerate(parts[part] if nb.nbformat_minor >= 5 else ()):
                if "id" not in cell or cell.id in taken:
                    cell.id = f"{part}-{index}"
                taken.add(cell.id)
        nb.cells = [*parts["header"], *nb.cells, *parts["footer"]]
        return nb, resources


def _cells_in(path: Path) -> list[NotebookNode]:
    try:
        return list(nbformat.read(path, 4).cells)
    except (OSError, ValueError) as error:
        reason = in_words(error) if isinstance(error, OSError) else f"{path} is not a notebook"
        raise RuntimeError(f"its header or footer cannot be read ({reason})") from None


class InsertStubs(ClearSolutions):
    """Like ClearSolutions, but each of our exercises gets a stub of its own."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        mark = chapter_mark(cell.source for cell in nb.cells)
        folder = Path(resources["metadata"]["path"])
        exercises = chapter_in(folder, mark.chapter).exercises if mark else ()
        self._stubs = {exercise.name: exercise.stub for exercise in exercises}
        if mark:
            nb.metadata["readback"] = FORMAT.stamp(mark._asdict())
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Converted:
        usual = self.code_stub
        if stub := self._stubs.get(grade_id(cell)):
            self.code_stub = {"python": stub_for(stub, cell.source)}
        try:
            return super().preprocess_cell(cell, resources, cell_index)
        finally:
            self.code_stub = usual


class DropAnswers(NbGraderPreprocessor):
    """Removes cells tagged `answer`, and the predictions and files left by trying the master."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        nb.cells = [cell for cell in nb.cells if ANSWER_TAG not in cell.metadata.get("tags", [])]
        nb.metadata.pop("widgets", None)
        for cell in nb.cells:
            cell.metadata.pop(CARRIED, None)
        if course := generating(self):
            name = resources["nbgrader"]["assignment"]
            for pattern in course.left_behind(name):
                for path in sorted(course.path("release", name).rglob(pattern), reverse=True):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            _hand_out_starter(course, name)
        return nb, resources


def _hand_out_starter(course: Course, assignment: str) -> None:
    """In place of the folders that are kept apart, which nbgrader has copied like any other."""
    release = course.path("release", assignment)
    for folder in (release / name for name in KEPT_APART if (release / name).is_dir()):
        shutil.rmtree(folder)
    refuse_misplaced(course, assignment)
    for name, content in files_of(course, assignment).starter.items():
        replace_file(release / name, content)


class DropUnusedPictures(NbGraderPreprocessor):
    """A picture stays attached to its cell after the model answer that showed it has gone."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Converted:
        text = f"{cell.source}\n{unquote(cell.source)}"
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in text:
                del cell.attachments[name]
        return cell, resources


class FoldSettling(NbGraderPreprocessor):
    """Folds away the prose tagged `settles`, for a reader whose page does not unroll."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Converted:
        if cell.cell_type == "markdown" and SETTLES_TAG in cell.metadata.get("tags", []):
            cell.source = fold(SETTLES_TITLE, cell.source, css_class="rb-settles")
        return cell, resources


def fold(title: str, markdown: str, *, css_class: str = "") -> str:
    """The blank lines are what let a renderer read the inside as Markdown."""
    opening = f'<details class="{css_class}">' if css_class else "<details>"
    return (
        f"{opening}\n<summary><b>{prose(title)}</b></summary>\n\n{markdown.strip()}\n\n</details>"
    )


# The gradebook's copy of each cell is taken between these two, while hidden tests are still in.
BEFORE_SAVING = [
    AddHeaderAndFooter,
    InstantiateTests,
    DropAnswers,
    FoldSettling,
    RecordAnswers,
    LockCells,
    InsertStubs,
    ClearOutput,
    CheckCellMetadata,
    ComputeChecksums,
]
AFTER_SAVING = [
    DropQuestions,
    ClearHiddenTests,
    ClearMarkScheme,
    DropUnusedPictures,
    ComputeChecksums,
    CheckCellMetadata,
]
