"""What a learner has answered in review, and what to ask next.

A line of `review.answers.jsonl` has `at`, `generator`, `right` and `belief`. The file is only
appended to, and its last 1 MB counts. One with a newer line is not written to.
"""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from lab._lesson.formats import Format, NewerFormat
from lab._lesson.records import MAX_FILE_BYTES, SUFFIX
from lab.quiz.generators import Generator
from lab.quiz.variants import Review

FILE = f"review{SUFFIX}"
"""The browser edition joins two copies of a file with this ending, line by line."""
FORMAT = Format("review answer")
GAP = 2
"""How many other questions come before one is asked again."""


@dataclass(frozen=True)
class Answered:
    """`belief` is the id of the false belief that the answer fitted, if any."""

    at: str
    generator: str
    right: bool
    belief: str


class History:
    """The answers in a file that is only ever appended to, and those that it could not take."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE
        self.problem = ""
        self._unsaved: list[Answered] = []
        self._is_newer = False

    def all(self) -> list[Answered]:
        """Oldest first. It sets `problem` if the file is unsound."""
        self._is_newer = False
        try:
            with self.path.open("rb") as file:
                if cut := max(file.seek(0, os.SEEK_END) - MAX_FILE_BYTES, 0):
                    file.seek(cut)
                    file.readline()  # Only the last 1 MB counts, which is some 8,000 answers.
                else:
                    file.seek(0)
                lines = file.read().replace(b"\0", b"").decode("ascii", "ignore").splitlines()
        except FileNotFoundError:
            lines = []
        except OSError as error:
            lines, self.problem = [], f"{FILE} could not be opened ({error.strerror})."
        found = filter(None, (self._read(line) for line in lines if line.strip()))
        return sorted([*found, *self._unsaved], key=lambda each: each.at)

    def add(self, generator: Generator, review: Review) -> None:
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        answered = Answered(
            now, generator.id, review.right, review.belief.id if review.belief else ""
        )
        self.all()
        if self._is_newer:
            self._unsaved.append(answered)
            return
        try:
            with self.path.open("a+b") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
                gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(gap + json.dumps(FORMAT.stamp(asdict(answered))).encode() + b"\n")
        except OSError as error:
            self._unsaved.append(answered)
            self.problem = f"{FILE} could not be written ({error.strerror}). {_NOT_KEPT}"

    def _read(self, line: str) -> Answered | None:
        try:
            answered = Answered(**FORMAT.read(json.loads(line)))
            if [*map(type, vars(answered).values())] == [str, str, bool, str]:
                return answered
        except NewerFormat:
            self._is_newer = True
            self.problem = f"A newer Readback wrote {FILE}. Upgrade Readback. {_NOT_KEPT}"
            return None
        except (ValueError, TypeError, RecursionError):
            pass
        self.problem = self.problem or f"A line of {FILE} cannot be read. It was left as it is."
        return None


_NOT_KEPT = "Today's answers will not be kept."


def missed(generators: Sequence[Generator], history: Sequence[Answered]) -> list[Generator]:
    """Those whose latest answer was wrong."""
    latest = {each.generator: each.right for each in history}
    return [each for each in generators if not latest.get(each.id, True)]


def next_of(
    generators: Sequence[Generator], history: Sequence[Answered], dice: Random
) -> Generator:
    """One that was missed comes first, once it has waited. Then one that is new, or the oldest."""
    last = {each.generator: at for at, each in enumerate(history)}
    waited = [each for each in missed(generators, history) if last[each.id] < len(history) - GAP]
    return min(waited or generators, key=lambda each: (last.get(each.id, -1), dice.random()))
