"""A learner's committed answers for one chapter. The file is only ever appended to."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lab._lesson.questions import Question
from lab._lesson.records import (
    MAX_FILE_BYTES,
    SUFFIX,
    How,
    Record,
    earliest,
    first_reveal,
    newer_in_cells,
    newer_in_file,
    records_in_cells,
    records_in_file,
)

NEWER = (
    "Some of your answers were saved by a newer Readback, and this one cannot read them. They "
    "were left as they are. Upgrade Readback to see them. Save this notebook as usual: it keeps "
    "what you commit until then."
)


def saved_cells(notebook: Path) -> Any:
    """The cells of a notebook as last saved; none if it is missing or damaged."""
    try:
        return json.loads(notebook.read_bytes())["cells"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []


def counted(
    records: list[Record], chapter: str, questions: Mapping[str, Question]
) -> dict[str, Record]:
    """The first commit to each question, or its skip. Answers that it cannot have are left out."""
    possible = [
        record
        for record in records
        if not record.answered
        or record.question not in questions
        or questions[record.question].accepts(record.answer)
    ]
    return earliest(possible, chapter)


class AnswerStore:
    """Answers from the side file, the saved notebook and this kernel, taken together.

    A file with a newer Readback's records in it is not written to. Those in the notebook are in
    `newer_in_notebook`, to be put back in its outputs, since running a cell replaces them.
    """

    def __init__(self, chapter: str, notebook: Path, questions: Mapping[str, Question]) -> None:
        self.chapter = chapter
        self.path = notebook.with_name(chapter + SUFFIX)
        self.problem = ""
        self._questions = questions
        cells = saved_cells(notebook)
        self._held = records_in_cells(cells)
        self.newer_in_notebook = newer_in_cells(cells)
        self._file_is_newer = False
        self._writes = True

    @contextmanager
    def only_looking(self) -> Iterator[None]:
        """Meanwhile, nothing is written to the file."""
        self._writes = False
        try:
            yield
        finally:
            self._writes = True

    @property
    def has_newer(self) -> bool:
        """Whether, when last read, any answers were of a format too new for this Readback."""
        return self._file_is_newer or bool(self.newer_in_notebook)

    @property
    def revealed(self) -> bool:
        """Whether the whole chapter has been shown, so that no later answer is a first belief."""
        return bool(self.reveals())

    def reveals(self) -> list[Record]:
        """The record of that, if there is one, for a card to keep beside its own."""
        first = first_reveal(self._read() + self._held, self.chapter)
        return [first] if first else []

    def hold(self, records: Iterable[Record]) -> None:
        """Take in records that an open page has, and may not have saved."""
        self._held += [record for record in records if record not in self._held]

    def all(self) -> dict[str, Record]:
        """The answer or skip that counts for each question. Sets `problem` for an unsound file."""
        return counted(self._read() + self._held, self.chapter, self._questions)

    def get(self, question: str) -> Record | None:
        """The answer or skip that counts. What only the notebook held goes back into the file."""
        record = self.all().get(question)
        self._store([*self.reveals(), *filter(None, [record])])
        return record

    def commit(self, question: Question, answer: Any) -> Record:
        """Store an answer and return the one that counts, which may be an earlier one."""
        if not question.accepts(answer):
            raise ValueError(f"{answer!r} is not an answer to question {question.id!r}.")
        before = self.all().get(question.id)
        how: How = "after" if before or self.revealed else "first"
        record = self._now(how, question.id, answer, question.review(answer).answer)
        if not (before and before.answered):
            self._held.append(record)
        return self.get(question.id) or record

    def skip(self, question: Question) -> Record:
        """Store a skip and return what counts, which may be an answer given elsewhere."""
        record = self._now("skipped", question.id)
        if question.id not in self.all():
            self._held.append(record)
        return self.get(question.id) or record

    def reveal(self) -> None:
        """Store that the whole chapter has been shown."""
        if not self.revealed:
            self._held.append(self._now("revealed"))
        self._store(self.reveals())

    def _now(self, how: How, question: str = "", answer: Any = None, text: str = "") -> Record:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        return Record(self.chapter, question, answer, text, now, how)

    def _store(self, records: list[Record]) -> None:
        stored = self._read()
        for record in records:
            if self._writes and record not in stored and not self._file_is_newer:
                self._append(record)

    def _read(self) -> list[Record]:
        self._file_is_newer = False
        self.problem = NEWER if self.newer_in_notebook else ""
        try:
            with self.path.open("rb") as file:
                raw = file.read(MAX_FILE_BYTES + 1)
        except FileNotFoundError:
            return []
        except OSError as error:
            self._report(f"could not be opened ({error.strerror})")
            return []
        records, damaged = records_in_file(raw)
        if damaged and newer_in_file(raw):
            self._file_is_newer, self.problem = True, NEWER
        elif len(raw) > MAX_FILE_BYTES:
            self._report("is over the limit of 1 MB, so only its start was read")
        elif damaged:
            self._report("has a part that cannot be read. That part was left as it is")
        return records

    def _append(self, record: Record) -> None:
        try:
            with self.path.open("a+b") as file:
                size = file.seek(0, os.SEEK_END)
                if size > MAX_FILE_BYTES:
                    return
                file.seek(max(size - 1, 0))
                gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(gap + json.dumps(record.stored()).encode() + b"\n")
        except OSError as error:
            self._report(f"could not be written ({error.strerror})")

    def _report(self, what: str) -> None:
        self.problem = (
            f"The answers file {self.path.name} {what}. "
            "Your answers are also kept in this notebook, so save it as usual."
        )
