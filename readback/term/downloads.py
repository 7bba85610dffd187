"""A download of everyone's work, as a zip or a folder, sorted by who handed in each file."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from readback.errors import Problem
from readback.submissions.files import (
    CLUTTER,
    MAX_DEPTH,
    ZIP_ERRORS,
    Files,
    Refused,
    is_wanted,
    member_path,
    printable,
    read_member,
    unpack_zips,
)

MAX_ENTRIES = 100_000
_MOODLE = re.compile(r"(?P<who>.*?)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?P<who>[\w-]*?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
_DATE = r"(?<!\d)20\d\d[_-](0?[1-9]|1[0-2])[_-][0-3]?\d(?=[_. -]|$)"
_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<key>anon_[A-Za-z0-9]+)_\d+_(?P<file>.+)")
Knows = Callable[[str], bool]
_LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


@dataclass
class HandIn:
    """One person's files. `who` and `key` are the name and the number that `system` gave them."""

    system: str
    who: str
    key: str = ""
    late: bool = False
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.who} ({self.key})" if self.key else self.who

    def files(self, limit_mb: int) -> Files:
        """Raises Refused, before reading any, if they are too large."""
        files = Files(limit_mb)
        for name, entry in self.entries.items():
            files.make_room(entry.size)
            parts = PurePosixPath(name).parts
            if len(parts) > MAX_DEPTH or any(len(part.encode()) > 250 for part in parts):
                raise Refused("it has a path that is too long")
        for name, entry in self.entries.items():
            try:
                files.contents[name] = entry.read()
            except ZIP_ERRORS:
                files.flags.append(f"{name} is damaged in the download, and could not be read.")
        unpack_zips(files)
        return files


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


def _on_disk(folder: Path) -> Iterator[Entry]:
    for where, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - CLUTTER - {".earlier"})
        for file in (Path(where, name) for name in sorted(names)):
            if file.is_file() and not file.is_symlink():
                inside = PurePosixPath(printable(file.relative_to(folder).as_posix()))
                yield Entry(inside, file.stat().st_size, file.read_bytes)


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in filter(is_wanted, archive.infolist()):
        if not member.flag_bits & 0x800:  # Some programs write UTF-8 names without saying so.
            raw = member.filename.encode("cp437", "replace")
            if "\ufffd" not in (name := raw.decode("utf-8", "replace")):
                member.filename = name
        yield Entry(member_path(member), member.file_size, partial(read_member, archive, member))


def upload_number(name: str) -> int:
    """Canvas numbers files in the order that they were uploaded. Any other name gives 0."""
    found = _from_canvas(name)
    return int(found["upload"] or 0) if found else 0


def _from_canvas(name: str) -> re.Match[str] | None:
    """`ada_2027_12_01.ipynb` has the shape of one of Canvas's names, but is not one."""
    found = _CANVAS.fullmatch(name)
    return None if found is None or re.match(_DATE, name[found.start("key") :]) else found


def by_person(entries: list[Entry], is_student: Knows, assignment: str) -> list[HandIn]:
    depth = _wrappers(entries, is_student, assignment)
    found: dict[tuple[str, str, str], HandIn] = {}
    for entry in sorted(entries, key=lambda each: -upload_number(each.path.name)):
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
        if is_student(top) or _MOODLE.fullmatch(top) or not all(below):
            break
        owners = [placed[0] for each in below if (placed := _placed(each, assignment))]
        named = any(each.key or is_student(each.who) for each in owners)
        works = {p[0] for p in below if p[1:] or p[0].lower().endswith((".ipynb", ".zip"))}
        alone = works == {assignment} or (len(works) == 1 and max(map(len, below)) == 1)
        if alone and not named and top != assignment:
            break
        depth += 1
    return depth


def _placed(parts: list[str], assignment: str) -> tuple[HandIn, str] | None:
    """Whose a file is, and its name among their files. None if it is for another assignment."""
    first, *rest = parts
    if found := _MOODLE.fullmatch(first):
        name = "/".join(filter(None, [found["file"], *rest]))
        return HandIn("moodle", found["who"], found["key"]), name
    if rest:
        if rest[0] == assignment and rest[1:]:
            rest = rest[1:]
        elif rest[1:] and re.fullmatch(r"\d\d-[a-z-]+", rest[0]):
            return None
        return HandIn("folder", first), "/".join(rest)
    if found := _ANONYMOUS.fullmatch(first):
        return HandIn("canvas", "Anonymous", found["key"]), found["file"]
    if found := _from_canvas(first):
        hand_in = HandIn("canvas", found["who"], found["key"], bool(found["late"]))
        return hand_in, found["file"] or first
    stem = re.sub(r"(\.answers)?\.\w+$", "", first)
    who = re.sub(_DATE, "", stem.replace(assignment, "")).strip(" _-")
    return HandIn("folder", who or stem), first
