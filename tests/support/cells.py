"""A master's cells, run in this process."""

from functools import cache

from tests.support.notebooks import master, solutions


@cache
def _code(chapter):
    return {cell.id: cell.source for cell in master(chapter).cells if cell.cell_type == "code"}


def solved_source(chapter, *holding, without=None):
    """The set-up, the given code, the solutions, and the one cell that holds each of some texts.

    Lines that use `lesson` are left out, as are those that hold `without`.
    """
    code = _code(chapter)
    sources = [code["setup"], code["given"], *solutions(chapter).values()]
    for text in holding:
        found = [source for source in code.values() if text in source]
        assert len(found) == 1, f"{len(found)} cells of {chapter} hold {text!r}"
        sources += found
    return "\n".join(
        line
        for line in "\n".join(sources).split("\n")
        if not line.startswith(("lesson =", "lesson.")) and not (without and without in line)
    )


def run_cells(chapter, *holding, without=None):
    """The names that `solved_source` leaves."""
    names = {}
    exec(solved_source(chapter, *holding, without=without), names)
    return names
