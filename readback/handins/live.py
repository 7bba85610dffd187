"""The class's predictions as they are committed, for a lecture. They earn no marks here.

Each line has `who` (an alias), when it `came`, and the `record`. Lines that cannot be read are
passed over. Deleting the file only empties the projector's counts.
"""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock

from lab._lesson.answers import counted
from lab._lesson.formats import Format, NewerFormat
from lab._lesson.records import Record, record_from
from readback.course.folder import Course
from readback.course.secret import keyed
from readback.files import replace_file, sha256
from readback.handins.inbox import Inbox
from readback.masters.master import recent_masters
from readback.report.beliefs import Tally, tally_records

FORMAT = Format("live prediction", (dict,))
"""In version 1, `who` is a hash with no secret in it, which a roster would undo."""
MOST_EACH = 100
"""The records that are kept from one student in one chapter."""
MOST_BYTES = 1000


def _file(inbox: Inbox, assignment: str) -> Path:
    return inbox.folder / "live" / f"{assignment}.jsonl"


def alias(course: Course, assignment: str, student: str) -> str:
    return _hidden(course, plain_alias(assignment, student))


def plain_alias(assignment: str, student: str) -> str:
    """As version 1 has it."""
    return sha256(f"{assignment} {student}".encode())[:16]


def _hidden(course: Course, plain_hash: str) -> str:
    return keyed(course, "live", plain_hash)[:16]


def hide_earlier(course: Course, inbox: Inbox) -> None:
    """Give each line of version 1 today's alias. Nothing may be adding lines meanwhile."""
    for path in _file(inbox, "*").parent.glob("*.jsonl"):
        lines = path.read_bytes().split(b"\n")
        for at, line in enumerate(lines):
            with suppress(ValueError, KeyError, TypeError):
                if (held := json.loads(line))["format"] == 1:
                    new = {"who": _hidden(course, held["who"]), "format": FORMAT.version}
                    lines[at] = json.dumps(held | new).encode()
        replace_file(path, b"\n".join(lines))


class Ballot:
    """Takes each student's commit or skip once. It is kept under an alias, in place of their id."""

    def __init__(self, course: Course, inbox: Inbox) -> None:
        self._course, self._inbox, self._lock = course, inbox, Lock()
        self._seen: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
        hide_earlier(course, inbox)

    def add(self, student: str, assignment: str, sent: list[object]) -> None:
        who = alias(self._course, assignment, student)
        now, lines = datetime.now(UTC).isoformat(timespec="milliseconds"), []
        with self._lock:
            seen = self._seen[assignment, who]
            for record in filter(None, map(record_from, sent)):
                kept = replace(record, text="").stored()
                line = json.dumps(FORMAT.stamp({"who": who, "came": now, "record": kept}))
                key = record.question, record.how
                if key not in seen and len(seen) < MOST_EACH and len(line) <= MOST_BYTES:
                    seen.add(key)
                    lines.append(f"\n{line}")
            (path := _file(self._inbox, assignment)).parent.mkdir(exist_ok=True)
            with path.open("a", encoding="ascii") as file:
                file.write("".join(lines))


def live(course: Course, chapter: str | int, since: str = "") -> list[Tally]:
    """Each question's first beliefs so far, in the chapter's order.

    With `since`, a time in UTC as ISO 8601, only those count that came later.
    """
    assignment = course.assignment(chapter)
    records: dict[str, list[Record]] = defaultdict(list)
    came: dict[tuple[str, str], str] = {}
    path = _file(Inbox(course), assignment)
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, KeyError, NewerFormat):
            held = FORMAT.read(json.loads(line))
            if record := record_from(held["record"]):
                records[held["who"]].append(record)
                came.setdefault((held["who"], record.question), held["came"])
    tallies = []
    for ours in filter(None, (master.chapter for master in recent_masters(course, assignment))):
        first = {who: counted(some, ours.id, ours.question_by_id) for who, some in records.items()}
        for question in ours.questions:
            new = [who for who in first if came.get((who, question.id), "") > since]
            given = [first[who][question.id] for who in new if question.id in first[who]]
            tallies.append(tally_records(question, given))
    return tallies
