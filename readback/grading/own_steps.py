"""A student's notebook as the cells to run, rebuilt from the master."""

import ast
from collections.abc import Collection
from dataclasses import dataclass

from nbformat import NotebookNode

from readback.masters.cells import grade_id
from readback.masters.master import Master, Test
from readback.reading.notebook import Cell
from readback.reading.statements import parse_cell
from readback.submissions.answers import Answers

MAX_ADDED_CELLS = 100
END = ""
"""The place of what a student added below the last of the master's cells."""


@dataclass(frozen=True, eq=False)
class RunCell:
    """A cell to run. `place` is the id of the master's cell that it is, or that it precedes.

    A student's added `prose` is shown and not run, and a definition that we `moved` the other way.
    """

    place: str
    source: str
    visible: str
    test: Test | None = None
    added: bool = False
    prose: bool = False
    moved: bool = False


def steps_of(master: Master, answers: Answers, stopped: Collection[str] = ()) -> list[RunCell]:
    tests = {test.name: test for test in master.tests}
    only_ours = master.chapter and master.code_stubs <= answers.picks.keys()
    added, edited = ({}, {}) if only_ours else _students_cells(master, answers)
    # Helpers below the last of the master's cells would be too late for any test.
    late = [each for cell in added.get(END, []) for each in definitions(cell.source, cell.kind)]
    steps: list[RunCell] = []
    for cell, handed_out in zip(master.blank.cells, master.handout.cells, strict=True):
        name = grade_id(cell)
        place = name or cell.id
        steps += _added(place, added.get(cell.id, []))
        if name in answers.picks:
            own = [] if name in stopped else answers.picks[name].own
            sources = [ast.unparse(placed.statement.node) for placed in own]
            steps += [RunCell(place, source, source) for source in sources]
        elif name in tests:
            steps += [RunCell(place, each, each, added=True, moved=True) for each in late]
            late = []
            if tests[name].own:
                steps.append(RunCell(place, cell.source, handed_out.source, tests[name]))
        elif cell.cell_type == "code":
            theirs = answers.given.get(name) or edited.get(cell.id)
            steps.append(RunCell(place, theirs or cell.source, theirs or handed_out.source))
    return steps + ([] if master.chapter else _added(END, added.get(END, [])))


def definitions(source: str, kind: str = "code") -> list[str]:
    """Each of a cell's definitions and imports."""
    statements = parse_cell(source).statements if kind == "code" else ()
    return [ast.unparse(s.node) for s in statements if s.is_definition or s.is_import]


def _added(place: str, cells: list[Cell]) -> list[RunCell]:
    return [RunCell(place, c.source, c.source, added=True, prose=c.kind != "code") for c in cells]


def _students_cells(
    master: Master, answers: Answers
) -> tuple[dict[str, list[Cell]], dict[str, str]]:
    """Cells that they added, by the master's cell that comes next; and unlocked ones edited."""
    added: dict[str, list[Cell]] = {}
    edited, waiting, room = {}, [], MAX_ADDED_CELLS
    written = [answers.given.get(name, "") for name in master.stubs.keys() - master.code_stubs]
    for cell in answers.notebook.cells:
        text = cell.source.strip()
        if (match := _match(cell, master, answers)) is None:
            if cell.kind == "code" and text and room:
                waiting.append(cell)
                room -= 1
            elif cell.kind != "code" and text and not any(text in each for each in written):
                waiting.append(cell)
            continue
        name = grade_id(match)
        earlier_copy = name in master.code_stubs and cell.source != answers.given.get(name)
        if earlier_copy and not master.has(cell) and room:
            waiting.append(Cell("code", cell.source))
            room -= 1
        added.setdefault(match.id, []).extend(waiting)
        waiting = []
        if name not in master.locked | master.stubs.keys() and text != match.source.strip():
            edited[match.id] = cell.source or "\n"
    return added | {END: waiting}, edited


def _match(cell: Cell, master: Master, answers: Answers) -> NotebookNode | None:
    """The master's cell that a student's cell is a copy of, or the answer to."""
    tests = (
        lambda each: grade_id(each) in cell.names,
        lambda each: each.id in cell.names,
        lambda each: answers.given.get(grade_id(each)) == cell.source,
        lambda each: each.source.strip() == cell.source.strip(),
    )
    return next((each for test in tests for each in master.handout.cells if test(each)), None)
