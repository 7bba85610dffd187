"""A learner's committed answers for one chapter. The file is only ever appended to."""

import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lab.questions import Question
from lab.records import (
    MAX_FILE_BYTES,
    SUFFIX,
    Record,
    earliest,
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
    """The first commit to each question, leaving out answers that the question cannot have."""
    possible = [
        record
        for record in records
        if record.question not in questions or questions[record.question].accepts(record.answer)
    ]
    return earliest(possible, chapter)


class Answers:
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

    @property
    def has_newer(self) -> bool:
        """Whether, when last read, any answers were of a format too new for this Readback."""
        return self._file_is_newer or bool(self.newer_in_notebook)

    def all(self) -> dict[str, Record]:
        """The answer that counts for each question. Sets `problem` if the file is unsound."""
        return counted(self._read() + self._held, self.chapter, self._questions)

    def get(self, question: str) -> Record | None:
        """The answer that counts. One that only the notebook held goes back into the file."""
        record = self.all().get(question)
        if record and record not in self._read() and not self._file_is_newer:
            self._append(record)
        return record

    def commit(self, question: Question, answer: Any) -> Record:
        """Store an answer and return the one that counts, which may be an earlier one."""
        if not question.accepts(answer):
            raise ValueError(f"{answer!r} is not an answer to question {question.id!r}.")
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        record = Record(self.chapter, question.id, answer, question.review(answer).answer, now)
        if question.id not in self.all():
            self._held.append(record)
        return self.get(question.id) or record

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
