"""A student's answer to each solution cell of the master, however their notebook was damaged."""

from dataclasses import dataclass, field

from readback.masters.master import Master
from readback.reading.notebook import Cell, Notebook
from readback.reading.selection import Code, Pick
from readback.reading.statements import parse_cell

MAX_ANSWER = 100_000


@dataclass(frozen=True)
class Answers:
    """`given` has the text of each solution cell that was answered, by its id."""

    notebook: Notebook
    given: dict[str, str] = field(default_factory=dict)
    picks: dict[str, Pick] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def answers_in(notebook: Notebook, master: Master) -> Answers:
    found = Answers(notebook)
    if master.chapter:
        code = Code(notebook.cells, master.given, locked=master.locked, solutions=master.code_stubs)
        for exercise in master.exercises:
            pick = found.picks[exercise.name] = code.pick(exercise)
            if not pick.untouched:
                found.given[exercise.name] = "\n\n".join(code.cells[n].source for n in pick.cells)
        found.notes.extend(_left_out(code, list(found.picks.values()), master))
    for name in master.stubs:
        if name not in found.picks and (text := _answer_to(name, notebook.cells, master)):
            found.given[name] = text
    for name, text in found.given.items():
        if len(text) > MAX_ANSWER:
            found.given[name] = text[:MAX_ANSWER] + "\n# … [cut]"
    return found


def _answer_to(name: str, cells: list[Cell], master: Master) -> str:
    """Code is found by its cell's id or, failing that, by the names that it defines."""
    if name not in master.code_stubs:
        return _written_answer(name, cells, master)
    answered = [cell for cell in cells if cell.source.strip() and not master.has(cell)]
    found = [cell for cell in answered if name in cell.names] or [
        cell
        for cell in answered
        if cell.kind == "code"
        and any(master.defines[name] & each.binds for each in parse_cell(cell.source).statements)
    ]
    return found[-1].source if found else ""


def _written_answer(name: str, cells: list[Cell], master: Master) -> str:
    """The cell with this id, and any prose in new cells just after it or after the question.

    The handout may be of an earlier edition, in which the question ends a longer cell and the
    section below it has other words under its heading.
    """
    written, following = [], False
    question, heading = master.lead_in[name], master.lead_out.get(name)
    for cell in cells:
        text, ours = cell.source.strip(), name in cell.names
        if ours:
            following = True
        elif text == question or text.endswith(f"\n\n{question}"):
            following = True
            continue
        elif text == master.stubs[name].strip():
            continue
        elif (
            master.has(cell)
            or text.startswith(("<details>", '<details class="rb-settles">'))
            or text.partition("\n")[0] == heading
            or master.ids & set(cell.names)
        ):
            following = False
        is_prose = ours or cell.kind != "code" or not parse_cell(cell.source).statements
        if following and is_prose and text and not master.has(cell):
            written.append(text)
    return "\n\n".join(dict.fromkeys(written))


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
