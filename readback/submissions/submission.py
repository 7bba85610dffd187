"""One student's folder in submitted/."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from nbgrader.utils import parse_utc

from readback.reading.notebook import decode
from readback.submissions.files import Refused, printable, read_folder

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
COLLECTED = ".collected.json"
"""What collection had to flag, such as a link that it left behind."""
FORMAT = 1


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, bytes]
    flags: list[str]
    refused: bool = False

    @cached_property
    def timestamp(self) -> datetime | None:
        with suppress(ValueError, OverflowError, TypeError, ArithmeticError):
            moment: datetime = parse_utc(decode(self.files.get(TIMESTAMP, b"")[:200]).strip())
            return moment
        return None

    @cached_property
    def digest(self) -> str:
        """Changes with the work, and not with the time at which it was handed in."""
        parts = [
            (name, hashlib.sha256(content).hexdigest())
            for name, content in sorted(self.files.items())
            if name not in (TIMESTAMP, SECRET)
        ]
        return hashlib.sha256(json.dumps([parts, self.flags]).encode()).hexdigest()


def stamp(moment: datetime | None) -> bytes:
    """What goes in timestamp.txt."""
    return f"{moment.isoformat(' ', 'microseconds')} UTC".encode() if moment else b""


def refusal(reason: Refused) -> str:
    return f"Not graded: {reason}."


def read_submission(folder: Path, student: str, limit_mb: int) -> Submission:
    try:
        files = read_folder(folder, limit_mb)
    except Refused as reason:
        return Submission(student, read_receipt(folder), [refusal(reason)], refused=True)
    flags, refused = files.flags, False
    with suppress(KeyError, ValueError, TypeError, RecursionError):
        collected = json.loads(files.contents.pop(COLLECTED))
        flags = [*(printable(str(flag))[:300] for flag in collected["flags"]), *flags]
        refused = collected["refused"] is True
        for name in collected.get("added", []):  # Our copy, unless the instructor has mended it.
            others = [content for each, content in files.contents.items() if each != name]
            if files.contents[name] in (b"", *others):
                del files.contents[name]
    return Submission(student, files.contents, flags[:20], refused)


def read_receipt(folder: Path) -> dict[str, bytes]:
    """The two small files that feedback needs to find its way back, even after a refusal."""
    found = {}
    for path in (folder / TIMESTAMP, folder / SECRET):
        with suppress(OSError):
            if not folder.is_symlink() and not path.is_symlink() and path.is_file():
                with path.open("rb") as file:
                    found[path.name] = file.read(200)
    return found


def time_handed_in(folder: Path) -> datetime | None:
    """A submission's time, without reading the rest of it."""
    return Submission("", read_receipt(folder), []).timestamp
