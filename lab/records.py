"""Committed answers as they are stored: in a file beside the notebook, and in its outputs."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

FORMAT = 1
ANSWERS_MIME = "application/vnd.readback.answers+json"
CHECK_MIME = "application/vnd.readback.check+json"
SUFFIX = ".answers.jsonl"
MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class Record:
    """One committed answer. `text` is that answer in words, for a reader without the question."""

    chapter: str
    question: str
    answer: Any
    text: str
    at: str

    @property
    def time(self) -> datetime:
        moment = datetime.fromisoformat(self.at)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def stored(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


def record_from(data: Any) -> Record | None:
    """The record that `data` holds, or None if it is damaged or of an unknown format."""
    try:
        record = Record(data["chapter"], data["question"], data["answer"], data["text"], data["at"])
        words = (record.chapter, record.question, record.text)
        parts = record.answer if isinstance(record.answer, list) else [record.answer]
        sound = data["format"] == FORMAT and all(isinstance(word, str) for word in words)
        sound = sound and all(isinstance(part, str | int | float) for part in parts)
        return record if sound and record.time else None
    except (KeyError, TypeError, ValueError):
        return None


def records_in_file(raw: bytes) -> tuple[list[Record], bool]:
    """Every record that can be read from an answers file, and whether anything could not be.

    Records are written in ASCII, so dropping zero bytes also undoes a save as UTF-16.
    """
    unmarked = raw.removeprefix(b"\xef\xbb\xbf").removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff")
    rest = unmarked.replace(b"\0", b"").decode("utf-8", "replace")
    records, damaged, at = [], False, 0
    decoder = json.JSONDecoder()
    while (start := rest.find("{", at)) >= 0:
        try:
            data, length = decoder.raw_decode(rest[start : start + 4000])
        except (ValueError, RecursionError):
            data, length = None, 1
        record = record_from(data)
        damaged = damaged or record is None or bool(rest[at:start].strip())
        if record:
            records.append(record)
        at = start + length
    return records, damaged or bool(rest[at:].strip())


def payloads(cells: Any, mime: str) -> Iterator[Any]:
    """Our data among the saved outputs of some cells, in order. Damaged parts are passed over."""
    for cell in cells if isinstance(cells, list) else []:
        outputs = cell.get("outputs") if isinstance(cell, dict) else None
        for output in outputs if isinstance(outputs, list) else []:
            data = output.get("data") if isinstance(output, dict) else None
            if isinstance(data, dict) and isinstance(data.get(mime), dict):
                yield data[mime]


def records_in_cells(cells: Any) -> list[Record]:
    """The records in a notebook's saved outputs."""
    lists = [payload.get("records") for payload in payloads(cells, ANSWERS_MIME)]
    found = (record_from(each) for some in lists if isinstance(some, list) for each in some)
    return [record for record in found if record]


def bundle(records: Iterable[Record]) -> dict[str, Any]:
    """Mime data that keeps these records inside a notebook."""
    return {ANSWERS_MIME: {"records": [record.stored() for record in records]}}


def earliest(records: Iterable[Record], chapter: str) -> dict[str, Record]:
    """For each question of the chapter, the commit that counts: the first."""
    first: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: record.time):
        if record.chapter == chapter:
            first.setdefault(record.question, record)
    return first
