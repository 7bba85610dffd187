"""A download of everyone's work, as a zip or a folder, sorted by who handed in each file."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from readback.errors import Problem
from readback.files import is_clutter
from readback.lms import canvas, folder, moodle
from readback.lms.handins import Entry, HandIn, OwnedFile
from readback.submissions.files import Refused, member_path, read_member, wanted_members
from readback.text import printable

MAX_ENTRIES = 100_000
Knows = Callable[[str], bool]
_LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")


@contextmanager
def opened(path: Path) -> Iterator[list[Entry]]:
    """The plain files in a zip or below a folder. Links are left out, and nothing is read yet."""
    if path.is_dir():
        yield _limited(path, _on_disk(path))
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Problem(f"{path} is not a folder or a whole zip file. Download it again.") from None
    with archive:
        try:
            entries = _limited(path, _in_zip(archive))
        except Refused as reason:
            raise Problem(f"{path} was refused: {reason}. Nothing was imported.") from None
        yield entries


def _limited(path: Path, entries: Iterator[Entry]) -> list[Entry]:
    found = list(islice(entries, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise Problem(f"{path} has more than {MAX_ENTRIES:,} files. Is it the right one?")
    return [each for each in found if not _LITTER.fullmatch(each.path.name)]


def _on_disk(top: Path) -> Iterator[Entry]:
    for where, folders, names in os.walk(top):
        folders[:] = sorted(n for n in {*folders} - {".earlier"} if not is_clutter(Path(where, n)))
        for file in (Path(where, name) for name in sorted(names)):
            if file.is_file() and not file.is_symlink():
                inside = PurePosixPath(printable(file.relative_to(top).as_posix(), "_"))
                yield Entry(inside, file.stat().st_size, file.read_bytes)


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in wanted_members(archive):
        if not member.flag_bits & 0x800:  # Some programs write UTF-8 names without saying so.
            raw = member.filename.encode("cp437", "replace")
            if "\ufffd" not in (name := raw.decode("utf-8", "replace")):
                member.filename = name
        yield Entry(member_path(member), member.file_size, partial(read_member, archive, member))


def by_person(entries: list[Entry], is_student: Knows, assignment: str) -> list[HandIn]:
    depth = _wrappers(entries, is_student, assignment)
    found: dict[tuple[str, str, str], HandIn] = {}
    for entry in sorted(entries, key=lambda each: -canvas.upload_number(each.path.name)):
        parts = [unicodedata.normalize("NFC", part) for part in entry.path.parts[depth:]]
        if placed := _placed(parts, assignment):
            new, name = placed
            theirs = found.setdefault((new.system, new.key, new.who.casefold()), new)
            while name in theirs.entries or name.strip(".") == "":
                name = f"another {name}"
            theirs.entries[name] = entry
    return list(found.values())


def _wrappers(entries: list[Entry], is_student: Knows, assignment: str) -> int:
    """How many outer folders hold everybody, and not one student."""
    depth = 0
    while len(tops := {each.path.parts[depth] for each in entries}) == 1:
        (top,) = tops
        below = [list(each.path.parts[depth + 1 :]) for each in entries]
        if is_student(top) or moodle.placed([top]) or not all(below):
            break
        owners = [placed[0] for each in below if (placed := _placed(each, assignment))]
        named = any(each.key or is_student(each.who) for each in owners)
        works = {p[0] for p in below if p[1:] or p[0].lower().endswith((".ipynb", ".zip"))}
        alone = works == {assignment} or (len(works) == 1 and max(map(len, below)) == 1)
        if alone and not named and top != assignment:
            break
        depth += 1
    return depth


def _placed(parts: list[str], assignment: str) -> OwnedFile | None:
    """None if the file is for another assignment."""
    return moodle.placed(parts) or canvas.placed(parts) or folder.placed(parts, assignment)
