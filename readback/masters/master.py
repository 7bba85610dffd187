"""A master as the grader needs it, worked out once for a whole class."""

import ast
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions
from nbgrader.utils import is_grade, is_solution, is_task

from lab._lesson.notebooks import chapter_mark
from lab.chapter import Chapter
from lab.chapters import module_of
from lab.checking import Exercise
from readback.course.chapters import chapter_in
from readback.course.config import CONFIG
from readback.course.folder import KEPT_APART, Course
from readback.errors import Problem
from readback.files import files_below
from readback.flags import NO_FLAG, Flag, flag
from readback.limits import Room
from readback.masters.additions import with_added_questions
from readback.masters.build import convert, read_master
from readback.masters.cases import CheckCall
from readback.masters.cells import grade_id
from readback.masters.editions import handed_out, released, released_checks
from readback.masters.folders import files_of
from readback.masters.handout import AFTER_SAVING, BEFORE_SAVING
from readback.masters.quiz import generators_named, quiz_title
from readback.reading.notebook import Cell, cell_from, given_in
from readback.reading.statements import parse_cell
from readback.sandbox.policy import LAB

_FOLDS = ("<details>\n<summary><b>", '<details class="rb-settles">')
_recent: dict[Path, tuple[object, list["Master"]]] = {}


@dataclass(frozen=True)
class Test:
    """A test cell. One with neither `cases` nor `questions` is the instructor's own."""

    name: str
    points: float
    cases: tuple[CheckCall, ...] = ()
    questions: tuple[str, ...] = ()

    @property
    def own(self) -> bool:
        return not (self.cases or self.questions)

    @property
    def beyond(self) -> bool:
        return any(case.beyond for case in self.cases)


class Master:
    """`blank` has stubs and hidden tests, `handout` only the stubs, and `original` everything."""

    def __init__(self, course: Course, path: Path) -> None:
        self.path, self.file, self.name = path, path.name, path.stem
        self.assignment = course.assignment_of(path)
        self.siblings = {each.name for each in course.masters(self.assignment)} - {path.name}
        self.original, self._course = read_master(path), course
        self.blank = convert(course, path, self.original, BEFORE_SAVING)
        self.handout = convert(course, path, self.blank, AFTER_SAVING)
        self.files = files_of(course, self.assignment)
        self.mark = chapter_mark(cell.source for cell in self.blank.cells)
        self.chapter: Chapter | None = None
        self.added_questions: set[str] = set()
        if self.mark:
            loaded = chapter_in(path.parent, self.mark.chapter).as_of(self.mark.version)
            if withheld := sorted(loaded.files.keys() - self.files.support.keys()):
                raise Problem(
                    f"{path.parent / withheld[0]} is not handed out, so the chapter's module "
                    "cannot use it. Take out the import, or rename the file."
                )
            code = [cell.source for cell in self.handout.cells if cell.cell_type == "code"]
            self.chapter = with_added_questions(loaded, code, path.parent)
            self.added_questions = self.chapter.question_by_id.keys() - loaded.question_by_id.keys()

        self.roles: dict[str, NotebookNode] = {
            grade_id(cell): cell for cell in self.blank.cells if grade_id(cell)
        }
        self.given, self.locked = given_in([*map(cell_from, self.roles.values())])
        self.stubs = {name: str(c.source) for name, c in self.roles.items() if is_solution(c)}
        self.code_stubs = {name for name in self.stubs if self.roles[name].cell_type == "code"}
        self.points = {
            name: float(cell.metadata.nbgrader.get("points", 0))
            for name, cell in self.roles.items()
            if is_grade(cell) or is_task(cell)
        }
        self.generators = generators_named(self.blank.cells)
        """A quiz's questions. Any other master has none."""
        self.tests = [
            Test(name, self.points[name]) if name in self.generators else self._test(name)
            for name, cell in self.roles.items()
            if is_grade(cell) and not is_solution(cell) and cell.cell_type == "code"
        ]
        exercises = self.chapter.exercises if self.chapter else ()
        self.exercises = [exercise for exercise in exercises if exercise.name in self.stubs]
        self._sources = {c.source.strip() for c in (*self.handout.cells, *self.blank.cells)}
        self.lines = {line.strip()[:80] for text in self._sources for line in text.split("\n")}

    @property
    def title(self) -> str:
        if self.generators:
            return quiz_title(self.name)
        return f"{self.chapter.number}. {self.chapter.title}" if self.chapter else self.name

    def has(self, cell: Cell) -> bool:
        """Whether a student's cell is one that was handed out, in this or another edition."""
        if cell.text in self._sources:
            return True
        return bool(self.chapter) and (cell.text.startswith(_FOLDS) or cell.text in self._earlier)

    @cached_property
    def _editions(self) -> list[list[Cell]]:
        if not self.chapter:
            return []
        return [*handed_out(self._course, self.assignment, self.file), *released(self.chapter.id)]

    @cached_property
    def _earlier(self) -> set[str]:
        return {cell.text for cells in self._editions for cell in cells}

    def edition_of(self, cells: Sequence[Cell]) -> list[Cell]:
        """The handout that these cells were made from: today's, or that of an earlier release."""
        texts = {cell.text for cell in cells}
        if not self.chapter or texts >= {c.text for c in self.cells if c.role != "solution"}:
            return self.cells
        asked = [*self.answer_cells.values()]
        alike = (
            edition
            for edition in self._editions
            if [cell.names[0] for cell in edition if cell.role == "solution"] == asked
        )
        return max([self.cells, *alike], key=lambda some: len(texts & {c.text for c in some}))

    @cached_property
    def cells(self) -> list[Cell]:
        """The handout's."""
        return [*map(cell_from, self.handout.cells)]

    @cached_property
    def answer_cells(self) -> dict[int, str]:
        """Their ids, by their positions in the handout."""
        return {at: each.names[0] for at, each in enumerate(self.cells) if each.role == "solution"}

    @cached_property
    def room(self) -> Room:
        return self._course.room(self.assignment)

    def cases_of(self, exercise: Exercise) -> list[CheckCall]:
        return [case for test in self.tests for case in test.cases if case.check in exercise.checks]

    def passable(self, exercise: Exercise) -> list[CheckCall]:
        """Those calls that the master's own solution must pass."""
        tests = (test for test in self.tests if not test.beyond)
        return [case for test in tests for case in test.cases if case.check in exercise.checks]

    @cached_property
    def solutions(self) -> dict[str, str]:
        return {grade_id(cell): cell.source for cell in self.original.cells if is_solution(cell)}

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Cell ids by their text, of those that no student would write by chance.

        A code solution counts only if it has a line that marks where the solution begins.
        """
        given = {cell.source.strip() for cell in self.handout.cells}
        begins = ClearSolutions(parent=self._course.directory).begin_solution_delimeter
        return {
            text: name
            for cell in self.original.cells
            if (name := grade_id(cell)) and (text := cell.source.strip()) not in given
            if not is_solution(cell)
            or begins in text
            or (name not in self.code_stubs and text[200:])
        }

    @cached_property
    def defines(self) -> dict[str, set[str]]:
        """The names that each code solution binds, apart from imports."""
        parsed = {name: parse_cell(self.solutions.get(name, "")) for name in self.code_stubs}
        return {
            name: {bound for each in cell.statements if not each.is_import for bound in each.binds}
            for name, cell in parsed.items()
        }

    @cached_property
    def basis(self) -> str:
        """A hash of all that a result depends on, apart from the work.

        That is the master with its files, its checks and the limits. Saving the master with other
        outputs changes nothing, nor does a hidden file that some program leaves beside it.
        """
        return self._basis_with(_shipped_checks(self.mark.chapter) if self.mark else b"")

    def is_basis(self, basis: str) -> bool:
        """A mark outlasts an upgrade of Readback, for as long as the master stays the same."""
        return basis == self.basis or basis in self._earlier_bases

    @cached_property
    def _earlier_bases(self) -> set[str]:
        return {*map(self._basis_with, released_checks(self.mark.chapter) if self.mark else ())}

    def _basis_with(self, checks: bytes) -> str:
        cells = [
            (cell.cell_type, cell.source, cell.metadata.get("nbgrader"), cell.metadata.get("tags"))
            for cell in self.original.cells
        ]
        kernel = self.original.metadata.get("kernelspec", {}).get("name")
        files = self.files.support.copy()
        for folder in KEPT_APART:
            files |= {f"{folder}/{n}": each for n, each in getattr(self.files, folder).items()}
        names = sorted(name for name in files if "/." not in f"/{name}")
        about = json.dumps([cells, kernel, names, self._course.limits], sort_keys=True)
        parts = [about.encode(), *(files[name] for name in names)]
        parts += [path.read_bytes() for path in self._course.header_and_footer]
        return hashlib.sha256(b"\0".join([*parts, checks])).hexdigest()

    def _test(self, name: str) -> Test:
        own = Test(name, self.points[name])
        visible = next(cell.source for cell in self.handout.cells if grade_id(cell) == name)
        try:
            calls = [_lesson_call(node) for node in ast.parse(self.roles[name].source).body]
            shown = [_lesson_call(node) for node in ast.parse(visible).body]
        except (SyntaxError, ValueError):
            return own
        if self.chapter is None or not calls:
            return own
        if [method for method, _, _ in calls] == ["predictions"]:
            asked = tuple(calls[0][1]) or tuple(self.chapter.question_by_id)
            return Test(name, own.points, questions=asked)
        cases = []
        for call in calls:
            method, arguments, values = call
            check = self.chapter.check_by_id.get(arguments[0]) if arguments else None
            if method != "check" or check is None:
                return own
            exercise = self.chapter.exercise_of(check.id).name
            if arguments[1:] != [exercise] or exercise not in self.stubs:
                return own
            beyond, values = bool(values.get("beyond")), {**values}
            values.pop("beyond", None)
            try:
                check.values_with(values)
            except TypeError as error:
                raise Problem(f"{self.path}, cell {name}: {error}") from None
            cases.append(CheckCall(check, values, hidden=call not in shown, beyond=beyond))
        return Test(name, own.points, tuple(cases))


def version_warning(master: Master) -> Flag:
    """Empty unless the master was written for other questions and checks than are installed."""
    mark, chapter = master.mark, master.chapter
    if not (mark and chapter and not chapter.serves(mark.version)):
        return NO_FLAG
    versions = {"version": mark.version or 0, "installed": chapter.version}
    return flag("master-version", file=master.file, **versions)


def _lesson_call(node: ast.stmt) -> tuple[str, list[str], dict[str, Any]]:
    """`lesson.method(names or strings, key=literal)` in parts. Anything else is a ValueError."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lesson"), method), arguments, keywords)):
            names = [
                a.id if isinstance(a, ast.Name) else str(ast.literal_eval(a)) for a in arguments
            ]
            if all(keyword.arg for keyword in keywords):
                return method, names, {str(k.arg): ast.literal_eval(k.value) for k in keywords}
    raise ValueError("not a plain call on `lesson`")


@cache
def _shipped_checks(chapter: str) -> bytes:
    """The code of one of our chapters. A course's own is among the files beside its master."""
    files = sorted((LAB / "chapters" / module_of(chapter)).rglob("*.py"))
    return b"".join(p.read_bytes() for p in files if p.name not in ("pictures.py", "quiz.py"))


def masters_of(course: Course, assignment: str) -> list[Master]:
    masters = [Master(course, path) for path in course.masters(assignment)]
    ours = [each for each in masters if each.mark]
    for first, second in combinations(ours, 2):
        if first.mark == second.mark:
            raise Problem(
                f"{first.path.parent} holds the chapter twice, as {first.file} and {second.file}. "
                "Move the copy out of that folder."
            )
    return masters


def recent_masters(course: Course, assignment: str) -> list[Master]:
    """The same ones again, until a file that they are made from or the settings change."""
    folder = course.path("source", assignment)
    files = [*course.masters(assignment), *course.header_and_footer, course.root / CONFIG]
    files += files_below(folder, course.directory.ignore)
    looks = [
        course.limits,
        *((p, p.stat().st_ctime_ns, p.stat().st_mtime_ns) for p in files if p.is_file()),
    ]
    if (known := _recent.get(folder)) is None or known[0] != looks:
        known = _recent[folder] = looks, masters_of(course, assignment)
    return known[1]
