"""A student's notebook as the cells to run: their own, in their order, with the master's tests."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from readback.masters.master import Master, Test
from readback.reading.statements import parse_cell
from readback.submissions.answers import Answers
from readback.submissions.layout import Piece

MAX_ADDED_CELLS = 100
END = ""
"""The place of what a student added below the last of the master's cells."""
STUB, ITSELF, ADDED = range(3)


@dataclass(frozen=True, eq=False)
class RunCell:
    """A cell to run. `place` is the id of the master's cell that it is, or that it precedes.

    `rank` sorts it into the handout's order. A student's added `prose` is shown and not run.
    """

    place: str
    rank: tuple[int, int]
    source: str
    visible: str
    test: Test | None = None
    is_students: bool = False
    prose: bool = False

    @property
    def added(self) -> bool:
        return self.rank[1] == ADDED


def steps_of(master: Master, answers: Answers, stopped: Collection[str] = ()) -> list[RunCell]:
    """Any of the master's cells that the student has deleted is put back.

    In a chapter, the picked code stands for each exercise. If there is no other code to write,
    none of the student's other cells is run.
    """
    only_picks = master.chapter and master.code_stubs <= answers.picks.keys()
    picked = {at for at, name in master.answer_cells.items() if name in answers.picks}
    pieces = [
        p for p in answers.placed.pieces if not only_picks and not picked & {p.twin, p.answers}
    ]
    steps: list[RunCell] = []
    for piece in pieces:
        for step in _from_piece(piece, master):
            if steps and _is_second_half(steps[-1], step):
                whole = f"{steps.pop().source}\n{step.source}"
                step = replace(step, source=whole, visible=whole)
            steps.append(step)
    present = {at for piece in pieces for at in (piece.twin, piece.answers)}
    for at in (at for at in range(len(master.cells)) if at not in present):
        name = master.answer_cells.get(at, "")
        own = answers.picks[name].own if at in picked and name not in stopped else []
        sources = [ast.unparse(placed.statement.node) for placed in own]
        lost = [RunCell(name, (at, ITSELF), each, each, is_students=True) for each in sources]
        _put_back(lost if at in picked else [*_from_master(at, master)], steps)
    surplus = [step for step in steps if step.added and not step.prose][MAX_ADDED_CELLS:]
    return [step for step in steps if step not in surplus]


def in_handouts_order(steps: list[RunCell]) -> list[RunCell] | None:
    """None if that runs the same cells in the same order."""
    ordered = sorted(steps, key=lambda step: step.rank)
    return (
        ordered
        if [s for s in ordered if not s.prose] != [s for s in steps if not s.prose]
        else None
    )


def _place(master: Master, at: int) -> str:
    return master.cells[at].names[0] if at < len(master.cells) else END


def _from_master(at: int, master: Master) -> Iterator[RunCell]:
    cell, place = master.cells[at], _place(master, at)
    test = next((test for test in master.tests if test.name == place), None)
    if cell.kind == "code" and (test is None or test.own):
        rank = at, STUB if cell.role == "solution" else ITSELF
        yield RunCell(place, rank, master.blank.cells[at].source, cell.source, test)


def _from_piece(piece: Piece, master: Master) -> Iterator[RunCell]:
    cell, at = piece.cell, piece.twin if piece.answers is None else piece.answers
    original = None if at is None else master.cells[at]
    if at is not None and original and original.kind == "code":
        if original.is_locked_code or cell.text == original.text:
            yield from _from_master(at, master)
        else:
            yield RunCell(_place(master, at), (at, ITSELF), cell.source, cell.source, None, True)
    elif piece.twin is None and cell.text and cell.cut_from != "locked":
        where = _place(master, piece.after + 1), (piece.after, ADDED)
        if cell.kind == "code" and (at is None or parse_cell(cell.source).statements):
            yield RunCell(*where, cell.source, cell.source, is_students=True)
        elif at is None and piece.written and not master.chapter:
            yield RunCell(*where, piece.written, piece.written, prose=True)


def _is_second_half(first: RunCell, second: RunCell) -> bool:
    """Whether an answer was split in the middle of a statement."""
    if first.rank != second.rank or first.rank[1] != ITSELF or not first.is_students:
        return False
    is_cut = parse_cell(first.source).error or second.source.lstrip("\n").startswith((" ", "\t"))
    is_cut = is_cut or parse_cell(second.source).error
    return bool(is_cut) and not parse_cell(f"{first.source}\n{second.source}").error


def _put_back(lost: list[RunCell], steps: list[RunCell]) -> None:
    """A test goes after what the student added above it. Anything else goes before that."""
    for step in lost:
        before = (
            n for n, s in enumerate(steps, 1) if s.rank <= step.rank and (step.test or not s.added)
        )
        steps.insert(max(before, default=0), step)


def definitions(source: str) -> Iterator[str]:
    """Each of a cell's definitions and imports, to run only if its names are still unknown."""
    for each in parse_cell(source).statements:
        if (each.is_definition or each.is_import) and each.binds:
            known = "{*globals(), *dir(__import__('builtins'))}"
            guard = ast.parse(f"if {known}.isdisjoint({sorted(each.binds)}): pass").body[0]
            assert isinstance(guard, ast.If)
            guard.body = [each.node]
            yield ast.unparse(guard)
