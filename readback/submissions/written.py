"""A written answer, wherever near its question it was typed."""

import ast
from collections.abc import Iterator
from itertools import chain

from readback.masters.cells import grade_id
from readback.masters.master import Master
from readback.reading.notebook import Cell, cell_from
from readback.reading.pictures import keep, take_pictures
from readback.reading.statements import parse_cell

MIN_WORDS = 5
"""A shorter string in a code cell is more likely a value than an answer."""


def written_answer(name: str, cells: list[Cell], master: Master, pictures: dict[str, str]) -> str:
    """Its pictures are added to `pictures`."""
    written = []
    for cell, text in _typed(name, cells, master):
        if text.strip() != master.stubs[name].strip():
            written.append(take_pictures(text.strip(), dict(cell.pasted), pictures))
        written += [f"![A plot]({keep(plot, pictures)})" for plot in cell.plots]
    return "\n\n".join(dict.fromkeys(filter(None, written)))


def _typed(name: str, cells: list[Cell], master: Master) -> Iterator[tuple[Cell, str]]:
    """What was added from the question down to the first words of the cell below the answer's.

    The handout may be of an earlier edition, in which the question ends a longer cell and the
    section below it has other words under its heading.
    """
    above, opening = _neighbours(name, master)
    prompts = {_place(each, name, cells): each for each in above}
    following = False
    for number, cell in enumerate(cells):
        text = cell.source.strip()
        if name in cell.names:
            following = True
            if not master.has(cell):
                yield cell, text
        elif number in prompts:
            following = True
            if prompts[number].kind != "code" and not master.has(cell):
                yield from ((cell, each) for each in _added(text, prompts[number].source) or [])
        elif not following or (text == master.stubs[name].strip() and not cell.role):
            continue
        elif master.has(cell) or text.startswith(("<details>", '<details class="rb-settles">')):
            following = False
        elif opening and cell.role != "solution" and (at := _line(text, opening)) >= 0:
            following = False
            yield cell, text[:at]
        elif master.ids & set(cell.names):
            following = False
        else:
            yield cell, text if _is_prose(cell) else ""


def _neighbours(name: str, master: Master) -> tuple[list[Cell], str]:
    """The question and any code that ends just above the answer; and the first line below it."""
    cells = master.handout.cells
    at = next(n for n, cell in enumerate(cells) if grade_id(cell) == name)
    prose = [n for n in range(at) if cells[n].cell_type != "code"]
    above = [cell_from(cells[n]) for n in sorted({*prose[-1:], at - 1}) if n >= 0]
    below = "".join(cell.source for cell in cells[at + 1 : at + 2] if cell.cell_type != "code")
    return (
        [cell for cell in above if cell.kind == "code" or cell.role != "solution"],
        below.strip().partition("\n")[0],
    )


def _place(question: Cell, name: str, cells: list[Cell]) -> int | None:
    """Of the nearest cell above the answer's with the question's words, or else with its id."""
    at = next((n for n, cell in enumerate(cells) if name in cell.names), 0)
    nearest = (*reversed(range(at)), *range(at, len(cells))) if question.role != "solution" else ()
    by_words = (n for n in nearest if _added(cells[n].source, question.source) is not None)
    by_id = (n for n, cell in enumerate(cells) if set(cell.names) & set(question.names))
    return next(chain(by_words, by_id), None)


def _added(text: str, question: str) -> list[str] | None:
    """What stands between and after the question's lines. None if most of them are missing."""
    added, at, found, intact = [], 0, 0, False
    for line in filter(None, map(str.strip, question.split("\n"))):
        if (start := text.find(line, at)) >= 0:
            added += [text[at:start]] if intact else []
            at, found = start + len(line), found + len(line)
        intact = start >= 0
    return [*added, text[at:] if intact else ""] if found > len(question) / 2 else None


def _line(text: str, line: str) -> int:
    """Where this whole line starts, or -1."""
    return f"\n{text}\n".find(f"\n{line}\n")


def _is_prose(cell: Cell) -> bool:
    """In a code cell: comments, words that do not parse, or sentences in quotes."""
    statements = parse_cell(cell.source).statements if cell.kind == "code" else ()
    return all(_is_sentence(each.node) for each in statements)


def _is_sentence(node: ast.stmt) -> bool:
    match node:
        case (
            ast.Expr(ast.Constant(str(text)))
            | ast.Expr(ast.Call(ast.Name("print"), [ast.Constant(str(text))]))
            | ast.Assign(value=ast.Constant(str(text)))
        ):
            return len(text.split()) >= MIN_WORDS
    return False
