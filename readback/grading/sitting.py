"""One student's sitting of a quiz, as it is stored: a file that is only appended to.

Each line says when it was written, in `at`. The first has the `questions`, an answer has its `cell`
and `answer`, another names the cells that are now `taken_out`, and the last may be `finished`.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from lab._lesson.formats import Data, Format
from readback.course import exchange
from readback.course.folder import Course
from readback.errors import refusing_newer
from readback.grading.papers import Paper, answered, paper_from

FORMAT = Format("sitting")
FOLDER = "sittings"


@dataclass
class Sitting:
    """`saves` counts the answers that were given, and `answered` is when the last was.

    The student is told to skip the questions that are `taken_out`, and `was_out` has all that were.
    """

    started: datetime
    questions: Paper
    answers: dict[str, float] = field(default_factory=dict)
    saves: int = 0
    answered: datetime = datetime.min
    finished: datetime | None = None
    taken_out: list[str] = field(default_factory=list)
    was_out: set[str] = field(default_factory=set)

    @property
    def paper(self) -> Paper:
        """Less what they skipped on our word, so that putting it back does not give them a 0."""
        skipped = self.was_out - self.answers.keys()
        asked = {cell: each for cell, each in self.questions.items() if cell not in skipped}
        return answered(asked, self.answers)


def sittings_of(course: Course, quiz: str) -> dict[str, Sitting]:
    """By student, of all who have started."""
    place = exchange.folder(course)
    paths = sorted((place / FOLDER / quiz).glob("*.jsonl")) if place else []
    return {path.stem: each for path in paths if (each := read_sitting(path))}


def sitting_of(course: Course, quiz: str, student: str) -> Sitting | None:
    place = exchange.folder(course)
    return read_sitting(place / FOLDER / quiz / f"{student}.jsonl") if place else None


def read_sitting(path: Path) -> Sitting | None:
    with suppress(FileNotFoundError):
        return _parsed(path, (about := path.stat()).st_size, about.st_mtime_ns)
    return None


@lru_cache(maxsize=2000)
def _parsed(path: Path, *_looks: int) -> Sitting | None:
    """A line that a crash has cut short was never confirmed, and is passed over."""
    sitting = None
    for line in path.read_bytes().splitlines():
        with suppress(ValueError), refusing_newer(path):
            event = FORMAT.read(json.loads(line))
            at = datetime.fromisoformat(event["at"])
            if "questions" in event:
                sitting = sitting or Sitting(at, paper_from(event["questions"]))
            elif sitting and "cell" in event:
                sitting.answers[event["cell"]] = event["answer"]
                sitting.saves, sitting.answered = sitting.saves + 1, at
            elif sitting and "taken_out" in event:
                sitting.taken_out = event["taken_out"]
                sitting.was_out.update(sitting.taken_out)
            elif sitting:
                sitting.finished = at
    return sitting


def append(path: Path, at: datetime, event: Data) -> None:
    """A line begins with its break, so that one cut short does not spoil the next."""
    with path.open("a", encoding="ascii") as file:
        file.write("\n" + json.dumps(FORMAT.stamp({"at": at.isoformat(), **event})))
        file.flush()
        os.fsync(file.fileno())
