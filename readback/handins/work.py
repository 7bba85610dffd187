"""What a hand-in's files say: which notebook is meant, and how it differs from the last."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lab._lesson.records import CHECK_MIME, payloads
from readback.masters.quiz import OPENER
from readback.reading.notebook import Notebook, read_notebook

Work = dict[str, bytes]
"""Files by their paths in the chapter's folder."""
MOST_NOTEBOOKS = 20
"""So many of a hand-in's notebooks are read, as in grading. Any others go by their bytes."""


@dataclass(frozen=True)
class Handout:
    """A released chapter. Its `notebooks` are by their paths in its folder."""

    title: str
    notebooks: dict[str, Notebook]
    is_quiz: bool


def handout_in(folder: Path) -> Handout:
    notebooks = {}
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(FileNotFoundError):  # It is being released again.
            notebooks[path.name] = _notebook_at(
                path, (about := path.stat()).st_size, about.st_ctime_ns
            )
    prose = (c for each in notebooks.values() for c in each.cells[:3] if c.kind == "markdown")
    headings = (line[2:] for cell in prose for line in cell.text.split("\n") if line[:2] == "# ")
    title = next(headings, "") if len(notebooks) == 1 else ""
    is_quiz = any(cell.text == OPENER for each in notebooks.values() for cell in each.cells)
    return Handout(title.strip()[:120] or folder.name, notebooks, is_quiz)


@lru_cache(maxsize=200)
def _notebook_at(path: Path, *_looks: int) -> Notebook:
    return read_notebook(path.read_bytes())


def with_only(work: Work, chosen: str, handout: Handout) -> tuple[Work, list[str]]:
    """The work with the notebook `chosen` under its handout's name, and the copies left out.

    A notebook that is no copy of a handout, such as one of notes, chooses nothing.
    """
    if len(names := _notebooks(work, first=chosen)) < 2 and chosen in handout.notebooks:
        return work, []
    origins = {name: origin_of(name, work[name], handout) for name in names}
    if not (origin := origins.get(chosen)):
        return work, []
    copies = [name for name, each in origins.items() if each == origin]
    kept = {name: content for name, content in work.items() if name not in copies}
    return kept | {origin: work[chosen]}, [name for name in copies if name != chosen]


def _notebooks(work: Work, first: str = "") -> list[str]:
    names = sorted((n for n in work if n.endswith(".ipynb")), key=lambda n: (n != first, n))
    return names[:MOST_NOTEBOOKS]


def origin_of(name: str, content: bytes, handout: Handout) -> str:
    """The handout that it is a copy of: it has that name, or most of its cells."""
    if name in handout.notebooks:
        return name
    cells = read_notebook(content).cells
    theirs = {each for cell in cells for each in (*cell.names, cell.text)}
    shares = {
        origin: sum(not theirs.isdisjoint((*c.names, c.text)) for c in book.cells) / len(book.cells)
        for origin, book in handout.notebooks.items()
        if book.cells
    }
    best = max(shares, key=shares.__getitem__, default="")
    return best if shares.get(best, 0) > 0.5 else ""


def is_same(one: Work, other: Work) -> bool:
    """Whether a grader or a marker could not tell them apart. Opening a notebook changes it."""
    if one.keys() != other.keys():
        return False
    differing = {name for name in one if one[name] != other[name]}
    return differing <= {*_notebooks(one)} and all(
        _substance(one[name]) == _substance(other[name]) for name in differing
    )


def _substance(content: bytes) -> object:
    if (notebook := read_notebook(content)).damage:
        return content
    cells = [
        (cell.kind, cell.source, cell.names[:1] if cell.role else (), cell.pasted, cell.plots)
        for cell in notebook.cells
        if cell.text or cell.pasted
    ]
    return cells, {json.dumps(each.stored(), sort_keys=True) for each in notebook.records}


@dataclass(frozen=True)
class Losses:
    """What the last hand-in had, and this one lacks. `checks` passed there, and fail here."""

    answers: list[str]
    checks: list[str]
    predictions: int


def losses(last: Work, work: Work, handout: Handout) -> Losses:
    """Only from what the student can see themselves, so it tells them nothing of hidden tests."""
    before, now = ([*map(each.__getitem__, _notebooks(each))] for each in (last, work))
    old, new = ([*map(read_notebook, each)] for each in (before, now))
    blank = {c.text for each in handout.notebooks.values() for c in each.cells} | {""}
    texts = {cell.text for each in new for cell in each.cells}
    answered = _answers(new, blank)
    answers = [
        n for n, text in _answers(old, blank).items() if n not in answered and text not in texts
    ]
    passed, failed = dict(_checks(before)), dict(_checks(now))
    checks = [n for n, state in passed.items() if (state, failed.get(n)) == ("passed", "failed")]
    side_files = any(name.endswith(".answers.jsonl") for name in work)  # They hold them too.
    was, are = (
        {r.question for each in some for r in each.records if r.answered} for some in (old, new)
    )
    return Losses(answers, checks, 0 if side_files else len(was - are))


def _answers(notebooks: list[Notebook], blank: set[str]) -> Mapping[str, str]:
    cells = (cell for each in notebooks for cell in each.cells if cell.role == "solution")
    return {cell.names[0]: cell.text for cell in cells if cell.text not in blank}


def _checks(notebooks: list[bytes]) -> Iterator[tuple[str, object]]:
    for content in notebooks:
        with suppress(ValueError, RecursionError, KeyError, TypeError):
            for card in payloads(json.loads(content)["cells"], CHECK_MIME):
                yield str(card["check"]), card["state"]
