"""Committed answers as they are stored: in a file beside the notebook, and in its cells.

A line of `<chapter>.answers.jsonl` has `chapter`, `question`, `answer` (an option's id, a number or
a list of ids), `text`, `at` (ISO 8601) and `how`. That is `first`, `after` (a skip, or showing the
whole chapter), `skipped` (with no answer) or `revealed` (with no question either). Version 1 has no
`how`. The file is only appended to, unreadable parts are left in place, and up to 1 MB is read. Of
all the commits to a question the earliest counts, and failing any, the earliest skip. These are the
learner's own files, so they keep an honest class's report true and do not stop a cheat. Answers
that a newer Readback stored are kept but not read, and a hand-in with them is flagged.

A notebook has the same `records` in outputs of type `application/vnd.readback.answers+json`, and in
`metadata.readback` of the cell that opens the chapter, which is only added to. A missing `answer`
is read as null. Outputs of type `application/vnd.readback.check+json` have a `check` and its
`state`, which the start page reads and the grader does not.

The extension also writes these under `metadata.readback`, with no version: a notebook's `revealed`
keeps the page unrolled, its `place` is the cell that was active at the last save, and an output's
`display` is its display id, which Jupyter would forget at a reload.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, datetime
from typing import Any, Literal

from lab._lesson.formats import Data, Format, NewerFormat

How = Literal["first", "after", "skipped", "revealed"]

ANSWER = Format("answer", (lambda old: {**old, "how": "first"},))
CHECK_STATE = Format("check's state")
ANSWERS_MIME = "application/vnd.readback.answers+json"
CHECK_MIME = "application/vnd.readback.check+json"
CARRIED = "readback"
"""The key, in a cell's metadata, of the records that it carries."""
SUFFIX = ".answers.jsonl"
MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class Record:
    """One committed answer. `text` is that answer in words, for a reader without the question.

    `how` is "after" if its question had been skipped, or the chapter revealed. A record of
    skipping has no answer, and one of revealing has no question either.
    """

    chapter: str
    question: str
    answer: Any
    text: str
    at: str
    how: How = "first"

    @property
    def answered(self) -> bool:
        return self.how in ("first", "after")

    @property
    def time(self) -> datetime:
        moment = datetime.fromisoformat(self.at)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def stored(self) -> dict[str, Any]:
        return ANSWER.stamp(asdict(self))


def record_from(data: Any) -> Record | None:
    """The record that `data` holds, or None if it is damaged or of a newer format."""
    try:
        data = {"answer": None} | ANSWER.read(data)  # 0.2.0's browser edition left a null out.
        record = Record(*(data[each.name] for each in fields(Record)))
        words = (record.chapter, record.question, record.text)
        parts = record.answer if isinstance(record.answer, list) else [record.answer]
        sound = all(isinstance(word, str) for word in words)
        if record.answered:
            sound = sound and all(isinstance(part, str | int | float) for part in parts)
        else:
            sound = sound and record.how in ("skipped", "revealed") and record.answer is None
        return record if sound and record.time else None
    except (KeyError, TypeError, ValueError, NewerFormat):
        return None


def _is_newer(data: Any) -> bool:
    """A record of any version names its chapter, which tells it from stray JSON."""
    try:
        ANSWER.read(data)
    except NewerFormat:
        return "chapter" in data
    except (KeyError, TypeError, ValueError):
        pass
    return False


def _objects_in(raw: bytes) -> tuple[list[Data], bool]:
    """The JSON objects in an answers file, and whether it holds anything else.

    Records are written in ASCII, so dropping zero bytes also undoes a save as UTF-16.
    """
    unmarked = raw.removeprefix(b"\xef\xbb\xbf").removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff")
    rest = unmarked.replace(b"\0", b"").decode("utf-8", "replace")
    objects, stray, at = [], False, 0
    decoder = json.JSONDecoder()
    while (start := rest.find("{", at)) >= 0:
        stray = stray or bool(rest[at:start].strip())
        try:
            data, length = decoder.raw_decode(rest[start : start + 4000])
            objects.append(data)
        except (ValueError, RecursionError):
            stray, length = True, 1
        at = start + length
    return objects, stray or bool(rest[at:].strip())


def records_in_file(raw: bytes) -> tuple[list[Record], bool]:
    """Every record that can be read from an answers file, and whether anything could not be."""
    objects, stray = _objects_in(raw)
    records = [record for record in map(record_from, objects) if record]
    return records, stray or len(records) < len(objects)


def newer_in_file(raw: bytes) -> list[Data]:
    """The records in an answers file that a later Readback wrote, as they are stored."""
    return list(filter(_is_newer, _objects_in(raw)[0]))


def payloads(cells: Any, mime: str) -> Iterator[Any]:
    """Our data among the saved outputs of some cells, in order. Damaged parts are passed over."""
    for cell in cells if isinstance(cells, list) else []:
        outputs = cell.get("outputs") if isinstance(cell, dict) else None
        for output in outputs if isinstance(outputs, list) else []:
            data = output.get("data") if isinstance(output, dict) else None
            if isinstance(data, dict) and isinstance(data.get(mime), dict):
                yield data[mime]


def _carried(cells: Any) -> Iterator[Any]:
    """Our part of each cell's metadata, which the page writes and clearing outputs leaves alone."""
    for cell in cells if isinstance(cells, list) else []:
        metadata = cell.get("metadata") if isinstance(cell, dict) else None
        if isinstance(metadata, dict) and isinstance(metadata.get(CARRIED), dict):
            yield metadata[CARRIED]


def _stored_in(cells: Any) -> Iterator[Any]:
    holders = (*payloads(cells, ANSWERS_MIME), *_carried(cells))
    lists = (holder.get("records") for holder in holders)
    return (each for some in lists if isinstance(some, list) for each in some)


def records_in_cells(cells: Any) -> list[Record]:
    """The records in the saved outputs and the metadata of a notebook's cells."""
    return [record for record in map(record_from, _stored_in(cells)) if record]


def damaged_in_cells(cells: Any) -> bool:
    """Whether a notebook's cells hold a record that no Readback could read."""
    return any(not (record_from(each) or _is_newer(each)) for each in _stored_in(cells))


def newer_in_cells(cells: Any) -> list[Data]:
    """The records in a notebook's cells that a later Readback wrote, once each, as stored."""
    newer = filter(_is_newer, _stored_in(cells))
    return list({json.dumps(each, sort_keys=True): each for each in newer}.values())


def bundle(records: Iterable[Record]) -> dict[str, Any]:
    """Mime data that keeps these records inside a notebook."""
    return {ANSWERS_MIME: {"records": [record.stored() for record in records]}}


def first_reveal(records: Iterable[Record], chapter: str) -> Record | None:
    """The record of when the whole chapter was first revealed, if it ever was."""
    reveals = (each for each in records if (each.chapter, each.how) == (chapter, "revealed"))
    return min(reveals, key=lambda record: record.time, default=None)


def earliest(records: Iterable[Record], chapter: str) -> dict[str, Record]:
    """For each question of the chapter, what counts: the first commit, or else the first skip.

    A commit later than a skip or a reveal is "after", even if its kernel knew of neither.
    """
    in_order = sorted((r for r in records if r.chapter == chapter), key=lambda record: record.time)
    reveal = first_reveal(in_order, chapter)
    first: dict[str, Record] = {}
    for record in in_order:
        before = first.get(record.question)
        if record.how == "skipped":
            first.setdefault(record.question, record)
        elif record.answered and not (before and before.answered):
            seen = any(each and each.time < record.time for each in (before, reveal))
            first[record.question] = replace(record, how="after") if seen else record
    return first
