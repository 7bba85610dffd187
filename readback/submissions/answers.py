"""A student's answer to each solution cell of the master, however their notebook was damaged."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from readback.masters.master import Master
from readback.reading.notebook import Notebook
from readback.reading.pictures import keep, take_pictures
from readback.reading.selection import Code, Pick
from readback.submissions.layout import Piece
from readback.submissions.placing import Placed, place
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
    placed: Placed
    given: dict[str, str] = field(default_factory=dict)
    picks: dict[str, Pick] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    code: Code | None = None

    @property
    def unsure(self) -> dict[str, list[Piece]]:
        """A chapter's exercises are found by their names, so those are never in doubt."""
        return {name: some for name, some in self.placed.unsure.items() if name not in self.picks}


def answers_in(notebook: Notebook, master: Master) -> Answers:
    found = Answers(notebook, placed := place(notebook.cells, master))
    if master.chapter:
        code = Code(notebook.cells, master.given, locked=master.locked, solutions=master.code_stubs)
        found = Answers(notebook, placed, code=code)
        for exercise in master.exercises:
            pick = found.picks[exercise.name] = code.pick(exercise)
            if not pick.untouched:
                found.given[exercise.name] = "\n\n".join(code.cells[n].source for n in pick.cells)
        found.notes.extend(_left_out(code, list(found.picks.values()), master))
    for at, name in master.answer_cells.items():
        pictures: dict[str, str] = {}
        pieces = placed.answers.get(name, [])
        if name in master.code_stubs:
            picked = name in found.picks
            text = found.given.get(name, "") if picked else "\n\n".join(p.written for p in pieces)
            for piece in (each for each in placed.pieces if each.cell.plots and each.written):
                if piece in pieces or piece.written in text:
                    for plot in piece.cell.plots:
                        keep(plot, pictures)
        else:
            plotted = (
                p for p in placed.pieces if p.cell.plots and at in p.near and p.answers is None
            )
            text = _as_written(pieces, [*plotted], pictures)
        if text:
            found.given[name] = text
        if text and pictures:
            found.pictures[name] = pictures
    _limit(found.pictures)
    found.given.update({name: _cut(text) for name, text in found.given.items()})
    return found


def _as_written(pieces: list[Piece], plotted: list[Piece], pictures: dict[str, str]) -> str:
    """One text, with the plots that more cells hold. Its pictures are added to `pictures`."""
    written = [take_pictures(p.written.strip(), dict(p.cell.pasted), pictures) for p in pieces]
    plots = (plot for each in (*pieces, *plotted) for plot in each.cell.plots)
    written += [f"![A plot]({keep(plot, pictures)})" for plot in plots]
    return "\n\n".join(dict.fromkeys(filter(None, written)))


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
