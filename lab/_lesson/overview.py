"""The start page's table: each chapter, and how far the learner has come."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lab._lesson import own, trust
from lab._lesson.answers import AnswerStore, saved_cells
from lab._lesson.formats import NewerFormat
from lab._lesson.notebooks import by_chapter
from lab._lesson.records import CHECK_MIME, CHECK_STATE, payloads
from lab._ui.view import View, view
from lab.chapter import Chapter

UNWRITTEN = ("", "YOUR ANSWER HERE")


@dataclass(frozen=True)
class ChapterProgress:
    chapter: Chapter
    committed: int
    passed: int
    tried: bool
    has_newer: bool = False
    skipped: int = 0
    written: bool = True
    link: str = ""
    others: tuple[str, ...] = ()

    @property
    def state(self) -> str:
        totals = (len(self.chapter.questions), len(self.chapter.check_by_id))
        if (self.committed, self.passed) == totals and self.written:
            return "Done"
        return "Under way" if self.committed or self.tried else "Not started"

    def __str__(self) -> str:
        return (
            f"{self.chapter.number}. {self.chapter.title}: {self.state.lower()}, "
            f"{self.committed} of {len(self.chapter.questions)} predictions, "
            f"{self.passed} of {len(self.chapter.check_by_id)} checks"
            f"{'' if self.written else ', no written answer'}"
        )


def standing(chapter: Chapter, notebook: Path) -> ChapterProgress:
    """Progress in one chapter, read from the answers file and the notebook as last saved."""
    answers = AnswerStore(chapter.id, notebook, chapter.question_by_id)
    closed = [record for name, record in answers.all().items() if name in chapter.question_by_id]
    committed = sum(record.answered for record in closed)
    seen, has_newer, cells = {}, answers.has_newer, saved_cells(notebook)
    for stored in payloads(cells, CHECK_MIME):
        try:
            card = CHECK_STATE.read(stored)
        except NewerFormat:
            has_newer = True
        except ValueError:
            continue
        else:
            seen[str(card.get("check"))] = card.get("state")
    states = [seen.get(check) for check in chapter.check_by_id]
    written = [text not in UNWRITTEN for text in _written_answers(cells)]
    tried = bool(closed) or any(written) or "passed" in states or "failed" in states
    passed, skipped = states.count("passed"), len(closed) - committed
    all_written = bool(cells) and all(written)
    return ChapterProgress(chapter, committed, passed, tried, has_newer, skipped, all_written)


def _written_answers(cells: Any) -> Iterator[str]:
    """The text of each cell that a person marks. Damaged cells are passed over."""
    for cell in cells if isinstance(cells, list) else []:
        with suppress(KeyError, TypeError):
            role = cell["metadata"]["nbgrader"]
            if role["solution"] and role["grade"]:
                yield "".join(cell["source"]).strip()


def _how_far(row: ChapterProgress) -> tuple[int, bool, int, bool, bool]:
    is_usual = Path(row.link).stem == row.chapter.id
    return row.passed, row.written, row.committed, row.tried, is_usual


def chapters_in(top: Path) -> list[ChapterProgress]:
    """Of two copies of a chapter, the one that has come further counts."""
    rows = []
    for name, paths in by_chapter(top).items():
        copies = []
        for path in paths:
            with suppress(LookupError, own.Unloadable):
                if opened := trust.opened(name, path.parent, by_hand=False):
                    link = path.relative_to(top).as_posix()
                    copies.append(replace(standing(opened.chapter, path), link=link))
        if copies:
            best = max(copies, key=_how_far)
            others = tuple(each.link for each in copies if each is not best)
            rows.append(replace(best, others=others))
    return rows


def progress(folder: str | Path = ".") -> View:
    """The chapters in a work folder, or in folders of their own there, with links and progress."""
    rows = chapters_in(Path(folder))
    text = "\n".join(map(str, rows)) or "There are no chapters in this folder."
    warnings = [
        f"Some of your work in chapter {row.chapter.number} was saved by a newer Readback, and is "
        "not counted here. Upgrade Readback to see it."
        for row in rows
        if row.has_newer
    ]
    words = "\n".join([text, *warnings])
    return view("progress.html", words, styles=("progress",), rows=rows, warnings=warnings)
