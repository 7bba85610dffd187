"""One student's folder in submitted/.

`.collected.json` has collection's `flags`, whether the submission was `refused`, and the copies
that were `added` under the names that nbgrader needs. It is written only if there is any of these.
"""

import hashlib
import json
import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from nbgrader.utils import parse_utc

from lab._lesson.formats import Format, NewerFormat
from readback.flags import NO_FLAG, OUR_TROUBLE, Flag, flag, flag_from, with_kinds
from readback.limits import Room
from readback.submissions import origin
from readback.submissions.files import Refused, read_folder
from readback.text import decode

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
COLLECTED = ".collected.json"
"""What collection had to flag, such as a link that it left behind."""
OUR_FILES = frozenset({TIMESTAMP, SECRET, COLLECTED, origin.ORIGIN})
FORMAT = Format("note of collection", (with_kinds,))


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, bytes]
    flags: list[Flag]
    refused: bool = False

    @cached_property
    def timestamp(self) -> datetime | None:
        with suppress(ValueError, OverflowError, TypeError, ArithmeticError):
            return parse_stamp(decode(self.files.get(TIMESTAMP, b"")[:200]).strip())
        return None

    @cached_property
    def digest(self) -> str:
        """Changes with the work, and not with when or how it was handed in."""
        return self._digest_without(TIMESTAMP, SECRET, origin.ORIGIN)

    @property
    def digest_with_origin(self) -> str:
        return self._digest_without(TIMESTAMP, SECRET)

    @cached_property
    def _hashes(self) -> list[tuple[str, str]]:
        return [(name, hashlib.sha256(self.files[name]).hexdigest()) for name in sorted(self.files)]

    def _digest_without(self, *names: str) -> str:
        parts = [each for each in self._hashes if each[0] not in names]
        return hashlib.sha256(json.dumps([parts, self.flags]).encode()).hexdigest()


def stamp(moment: datetime | None) -> bytes:
    """What goes in timestamp.txt."""
    return f"{moment.isoformat(' ', 'microseconds')} UTC".encode() if moment else b""


def parse_stamp(text: str) -> datetime:
    """As nbgrader reads a time, but quickly if it is in the usual form."""
    usual = re.fullmatch(r"(2\d{3}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}) UTC", text)
    with suppress(ValueError):
        if usual:
            return datetime.fromisoformat(usual[1])
    return parse_utc(text)


def refusal(reason: Refused) -> Flag:
    return flag("refused", reason=str(reason))


def read_submission(folder: Path, student: str, room: Room) -> Submission:
    try:
        files = read_folder(folder, room)
    except Refused as reason:
        return Submission(student, read_receipt(folder), [refusal(reason)], refused=True)
    flags, refused = files.flags, False
    with suppress(KeyError, ValueError, TypeError, RecursionError, NewerFormat):
        collected = FORMAT.read(json.loads(files.contents.pop(COLLECTED)))
        flags = [*(flag_from(each, 300) for each in collected["flags"]), *flags]
        refused = collected["refused"] is True
        for name in collected.get("added", []):  # Our copy, unless the instructor has mended it.
            others = [content for each, content in files.contents.items() if each != name]
            if files.contents[name] in (b"", *others):
                del files.contents[name]
    failed = next(filter(None, map(_failed_copy, flags)), NO_FLAG)
    flags = [each for each in flags if each.kind not in OUR_TROUBLE]
    if failed and files.contents.keys() <= {TIMESTAMP, SECRET, origin.ORIGIN}:
        flags = [failed]
    return Submission(student, files.contents, flags[:20], refused)


def _failed_copy(noted: Flag) -> Flag:
    """The first release noted a failed copy as a refusal."""
    if match := re.fullmatch(r"Not graded: it could not be copied \((.*)\)\.", noted):
        return flag("not-copied", reason=match[1])
    return noted if noted.kind == "not-copied" else NO_FLAG


def awaits_copy(folder: Path) -> bool:
    """Whether this folder holds, in place of the work, a note that copying it failed."""
    with suppress(OSError, KeyError, ValueError, TypeError, RecursionError, NewerFormat):
        noted = FORMAT.read(json.loads(_start_of(folder / COLLECTED, 100_000)))["flags"]
        return any(_failed_copy(flag_from(each)) for each in noted)
    return False


def own_notebooks(folder: Path) -> set[str]:
    """The names of those at a submission's top, less the copies that collection added."""
    names = {each.name for each in folder.glob("*.ipynb")}
    with suppress(OSError, KeyError, ValueError, TypeError, RecursionError, NewerFormat):
        names -= {*FORMAT.read(json.loads(_start_of(folder / COLLECTED, 100_000)))["added"]}
    return names


def from_later_readback(folder: Path) -> Flag:
    """Empty unless a later Readback took this work in. If one did, the work is left as it is."""
    for name, form in ((COLLECTED, FORMAT), (origin.ORIGIN, origin.FORMAT)):
        try:
            if os.access(f"{folder}/{name}", os.F_OK):  # Most have neither, and this is quick.
                form.read(json.loads(_start_of(folder / name, 100_000)))
        except NewerFormat:
            return flag("newer-format", file=name)
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            continue
    return NO_FLAG


def _start_of(path: Path, size: int) -> bytes:
    """The first bytes of a plain file. Anything else is an OSError."""
    if not stat.S_ISREG(path.lstat().st_mode) or path.parent.is_symlink():
        raise FileNotFoundError(path)
    with path.open("rb") as file:
        return file.read(size)


def read_receipt(folder: Path) -> dict[str, bytes]:
    """The two small files that feedback needs to find its way back, even after a refusal."""
    found = {}
    for path in (folder / TIMESTAMP, folder / SECRET):
        with suppress(OSError):
            found[path.name] = _start_of(path, 200)
    return found


def time_handed_in(folder: Path) -> datetime | None:
    """A submission's time, without reading the rest of it."""
    return Submission("", read_receipt(folder), []).timestamp
