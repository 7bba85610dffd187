"""A student's notebook laid over its handout: where each cell stands, and what they wrote in it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from readback.reading.notebook import Cell
from readback.reading.statements import parse_cell
from readback.submissions.alignment import Alignment, align

EDITED = 8
"""With more text cells changed, it is another edition's handout, and so are stray words in them."""
MIN_WORDS = 5
"""A shorter string in a code cell is more likely a value than an answer."""


@dataclass(eq=False)
class Piece:
    """One of the student's cells, or text that they typed into a fixed cell.

    Positions are the handout's. `twin` is the cell that this one is, if any, and `after` the one
    that it follows. `near` are the answer cells of the question that it stands under, and
    `touching` those that no fixed cell parts it from. `written` is what is the student's own in it.
    `answers` is the answer cell that it has been found to belong to.
    """

    cell: Cell
    twin: int | None
    after: int
    near: Sequence[int] = ()
    touching: Sequence[int] = ()
    written: str = ""
    answers: int | None = None

    @property
    def is_prose(self) -> bool:
        """In a code cell: comments, words that do not parse, or sentences in quotes."""
        statements = parse_cell(self.written).statements if self.cell.kind == "code" else ()
        return all(_is_sentence(each.node) for each in statements)

    @property
    def has_words(self) -> bool:
        """Unlike a line of code that is broken, or commented out."""
        words = [each for each in self.written.split() if each.strip(".,;!?").isalpha()]
        return self.cell.kind != "code" or len(words) > 1 or not self.written.isascii()

    @property
    def may_be_code(self) -> bool:
        """A cell's kind says little once it has been merged with another."""
        is_parsed = self.cell.cut_from and parse_cell(self.written).statements
        return self.cell.kind == "code" or bool(is_parsed)


def _is_sentence(node: ast.stmt) -> bool:
    match node:
        case (
            ast.Expr(ast.Constant(str(text)))
            | ast.Expr(ast.Call(ast.Name("print"), [ast.Constant(str(text))]))
            | ast.Assign(value=ast.Constant(str(text)))
        ):
            return len(text.split()) >= MIN_WORDS
    return False


def lay_over(
    cells: Sequence[Cell], handout: Sequence[Cell], is_ours: Callable[[Cell], bool]
) -> list[Piece]:
    """In the student's order. `is_ours` tells a cell that holds nothing of the student's."""
    found = align(cells, handout)
    pieces = [*_pieces(found, handout)]
    if added := [each for each in pieces if each.twin is None]:
        lost = _lost_lines(found, handout)
        for piece in added:
            piece.written = "" if is_ours(piece.cell) else _without(piece.cell, lost)
        _note_questions(added, pieces, handout)
        if (
            len({each.text for each in handout if _is_text(each)} - {c.text for c in cells})
            > EDITED
        ):
            for piece in (each for each in added if each.cell.cut_from and each.is_prose):
                if all(handout[at].kind == "code" for at in piece.near):
                    piece.written = ""
    return pieces


def _pieces(found: Alignment, handout: Sequence[Cell]) -> Iterator[Piece]:
    """A question that was moved takes what follows with it. Any other moved cell goes alone."""
    after = -1
    for at, cell in enumerate(found.cells):
        if (twin := found.twins.get(at)) is None:
            yield Piece(cell, None, after)
            continue
        original = handout[twin]
        if _is_text(original) and cell.text != original.text:
            if lead := _typed_above(cell, original):
                yield Piece(replace(cell, source=lead, names=(), cut_from="open"), None, after)
            original = _with_merged(cell, twin, found, handout)
        if at not in found.moved or _is_text(original):
            after = twin
        if cell.text == original.text:
            yield Piece(cell, twin, twin)
        elif original.role == "solution" or (original.kind == "code" and not original.role):
            yield Piece(cell, twin, twin, written=cell.source)
        elif typed := _typed_into(cell, original):
            yield Piece(cell, twin, twin)
            cut_from = "locked" if original.is_locked_code else "open"
            yield Piece(replace(cell, source=typed, names=(), cut_from=cut_from), None, twin)
        else:
            is_replaced = _lines(cell.source).isdisjoint(_lines(original.source))
            yield Piece(cell, twin, twin, written=cell.source if is_replaced else "")


def _is_text(cell: Cell) -> bool:
    return cell.kind != "code" and cell.role != "solution"


def _typed_above(cell: Cell, original: Cell) -> str:
    lead, first, _ = cell.source.partition(original.text.partition("\n")[0] or "\0")
    return lead.strip() if first and lead.endswith("\n") else ""


def _with_merged(cell: Cell, twin: int, found: Alignment, handout: Sequence[Cell]) -> Cell:
    """Its original, with the lost text cells below that, of which it has lines too."""
    sources, present = [handout[twin].source], {*found.twins.values()}
    for at, each in enumerate(handout[twin + 1 :], twin + 1):
        if at in present or not any(line in cell.source for line in _lines(each.source)):
            break
        sources += [each.source] if _is_text(each) else []
    return replace(handout[twin], source="\n".join(sources))


def _typed_into(cell: Cell, original: Cell) -> str:
    """What stands between and after the original's lines.

    Words in place of a line are more likely another edition's than the student's.
    """
    lines = [*filter(None, map(str.strip, original.source.split("\n")))]
    if original.kind == "code":
        return "\n".join(e for e in cell.source.split("\n") if e.strip() not in lines).strip("\n")
    added, at, intact = [], 0, False
    for line in lines:
        if (start := cell.source.find(line, at)) >= 0:
            added += [cell.source[at:start]] if intact else []
            at = start + len(line)
        intact = start >= 0
    added += [cell.source[at:]] if intact else []
    return "\n\n".join(filter(None, map(str.strip, added)))


def _lost_lines(found: Alignment, handout: Sequence[Cell]) -> dict[bool, set[str]]:
    """The lines that are missing from the fixed cells: of code under True, and of text."""
    theirs = {twin: found.cells[at] for at, twin in found.twins.items()}
    lost: dict[bool, set[str]] = {True: set(), False: set()}
    for at, each in enumerate(handout):
        held = theirs[at].source if at in theirs else ""
        if each.role != "solution" and held != each.source:
            lost[each.kind == "code"] |= _lines(each.source) - _lines(held)
    return lost


def _lines(source: str) -> set[str]:
    return {*map(str.strip, source.split("\n"))} - {""}


def _without(cell: Cell, lost: dict[bool, set[str]]) -> str:
    """Less what was split off a fixed cell. Code is never thinned out: it is all theirs or none."""
    if cell.kind == "code":
        return "" if _lines(cell.source) <= lost[True] else cell.source
    kept = (line for line in cell.source.split("\n") if line.strip() not in lost[False])
    return "\n".join(kept).strip("\n") if _lines(cell.source) - lost[False] else ""


def _note_questions(added: list[Piece], pieces: list[Piece], handout: Sequence[Cell]) -> None:
    """A question reaches from a text cell to the next one that the student still has."""
    present = {each.twin for each in pieces}
    answers = [at for at, each in enumerate(handout) if each.role == "solution"]
    fixed = [at in present and each.role != "solution" for at, each in enumerate(handout)]
    texts = [at in present and _is_text(each) for at, each in enumerate(handout)]
    question, stretch = ([*accumulate(each), 0] for each in (texts, fixed))
    for piece in added:
        piece.near = [at for at in answers if question[at] == question[piece.after]]
        piece.touching = [at for at in answers if stretch[at] == stretch[piece.after]]
