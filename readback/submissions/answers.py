"""A student's answer to each solution cell of the master, however their notebook was damaged."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from readback.masters.master import Master
from readback.reading.notebook import Cell, Notebook
from readback.reading.pictures import keep
from readback.reading.selection import Code, Pick
from readback.reading.statements import parse_cell
from readback.submissions.written import written_answer
from readback.text import decode

MAX_ANSWER = 100_000
MAX_PICTURES = 20
MAX_PICTURES_MB = 5


@dataclass(frozen=True)
class Answers:
    """`given` has the text of each solution cell that was answered, by its id.

    `pictures` has, by the same id, the name and address of each pasted picture and plot. `code` is
    what `picks` were made from, in a chapter.
    """

    notebook: Notebook
    given: dict[str, str] = field(default_factory=dict)
    picks: dict[str, Pick] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    code: Code | None = None


def answers_in(notebook: Notebook, master: Master) -> Answers:
    found = Answers(notebook)
    if master.chapter:
        code = Code(notebook.cells, master.given, locked=master.locked, solutions=master.code_stubs)
        found = Answers(notebook, code=code)
        for exercise in master.exercises:
            pick = found.picks[exercise.name] = code.pick(exercise)
            if not pick.untouched:
                found.given[exercise.name] = "\n\n".join(code.cells[n].source for n in pick.cells)
        found.notes.extend(_left_out(code, list(found.picks.values()), master))
    for name in master.stubs:
        pictures: dict[str, str] = {}
        if name in master.code_stubs:
            picked = name in found.picks
            text = found.given.get(name, "") if picked else _code(name, notebook.cells, master)
            pictures = _plots(name, notebook.cells, master, text)
        else:
            text = written_answer(name, notebook.cells, master, pictures)
        if text:
            found.given[name] = text
        if text and pictures:
            found.pictures[name] = pictures
    _limit(found.pictures)
    found.given.update({name: _cut(text) for name, text in found.given.items()})
    return found


def _cut(text: str) -> str:
    return text if len(text) <= MAX_ANSWER else text[:MAX_ANSWER] + "\n# … [cut]"


def answer_in_order(
    name: str, code: Code, stop: int, files: Mapping[str, bytes], master: Master
) -> str:
    """The student's own cells as far as `stop`, and the modules of theirs that those name."""
    others = master.code_stubs - {name}
    cells = [
        cell.source
        for number, cell in code.cells.items()
        if number <= stop and not master.has(cell) and not others.intersection(cell.names)
    ]
    words = set(re.findall(r"\w+", "\n".join(cells)))
    modules = [
        f"# {path}\n{decode(content)[: MAX_ANSWER + 1]}"
        for path, content in files.items()
        if path.endswith(".py") and PurePosixPath(path).stem in words
    ]
    return _cut("\n\n".join([*cells, *modules]))


def _code(name: str, cells: list[Cell], master: Master) -> str:
    """Code is found by its cell's id or, failing that, by the names that it defines."""
    answered = [cell for cell in cells if cell.source.strip() and not master.has(cell)]
    found = [cell for cell in answered if name in cell.names] or [
        cell
        for cell in answered
        if cell.kind == "code"
        and any(master.defines[name] & each.binds for each in parse_cell(cell.source).statements)
    ]
    return found[-1].source if found else ""


def _plots(name: str, cells: list[Cell], master: Master, answer: str) -> dict[str, str]:
    """Those saved in a code answer's cells, and in the student's new cells just below them."""
    pictures: dict[str, str] = {}
    following = False
    for cell in cells:
        if name in cell.names or (cell.plots and cell.source.strip() and cell.source in answer):
            following = True
        elif master.has(cell) or master.ids & set(cell.names):
            following = False
        for plot in cell.plots if following else ():
            keep(plot, pictures)
    return pictures


def _limit(pictures: dict[str, dict[str, str]]) -> None:
    """A picture past a limit keeps its name, with an empty address."""
    room = MAX_PICTURES_MB * 1e6
    for some in pictures.values():
        for number, (name, address) in enumerate(list(some.items())):
            if number > MAX_PICTURES:
                del some[name]
            elif number == MAX_PICTURES or (size := len(address) * 3 / 4) > room:
                some[name] = ""
            else:
                room -= size


def _left_out(code: Code, picks: list[Pick], master: Master) -> list[str]:
    """Notes on the student's own code that was not run."""
    picked = {placed for pick in picks for placed in pick.statements}
    reported = {number for pick in picks for number in pick.cells}
    skipped: dict[int, str] = {}
    for placed in code.statements:
        own = placed.cell in code.cells and not master.has(code.cells[placed.cell])
        if own and placed not in picked and placed.statement.first_line not in master.lines:
            skipped.setdefault(placed.cell, placed.statement.first_line)
    notes = [
        f"Cell {number} was left out. {error.partition(chr(10))[0]}"
        for number, error in code.broken.items()
        if number not in reported
    ][:5]
    if skipped:
        where = ", ".join(f"`{line}` in cell {n}" for n, line in list(skipped.items())[:5])
        notes.append(f"Only the code that your answers depend on was run. Left out: {where}.")
    return notes
