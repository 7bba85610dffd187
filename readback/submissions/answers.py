"""A student's answer to each solution cell of the master, however their notebook was damaged."""

from dataclasses import dataclass, field

from readback.grading.master import Master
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
    """By the cell's id; failing that, code by the names that it defines and prose by its place."""
    blank = ("", master.stubs[name].strip())
    answered = [cell for cell in cells if cell.source.strip() not in blank]
    if by_id := [cell for cell in answered if name in cell.names]:
        return by_id[-1].source
    if name not in master.code_stubs:
        return _prose_after(master.lead_in[name], cells, master)
    defining = [
        cell
        for cell in answered
        if cell.kind == "code"
        and not master.has(cell)
        and any(master.defines[name] & each.binds for each in parse_cell(cell.source).statements)
    ]
    return defining[-1].source if defining else ""


def _prose_after(question: str, cells: list[Cell], master: Master) -> str:
    starts = [at for at, cell in enumerate(cells) if cell.source.strip() == question]
    written = []
    for cell in cells[starts[0] + 1 :] if starts else []:
        if cell.source.strip() in (stub.strip() for stub in master.stubs.values()):
            continue
        if master.has(cell) or cell.source.startswith("<details>"):
            break
        written += [cell.source] if cell.kind != "code" else []
    return "\n\n".join(written).strip()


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
