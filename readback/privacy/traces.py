"""What one file holds of a student, and what it would be without that. Zips are looked into."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from readback.gradebook.migration import DROPPED, PUT_AWAY
from readback.limits import MB
from readback.privacy import sheets
from readback.privacy.layout import HALF_TAKEN, LIVE, RELEASED, plain
from readback.privacy.rows import copy_without, has_remains, rows_in_copy
from readback.privacy.subject import Subject
from readback.term.backup import MANIFEST as BACK_UP

EXPORT = "readback-student.json"
MAX_MB, MAX_SHEET_MB, MAX_DEPTH = 2_000, 10, 3
UNSORTED = (".canvas", ".settled")
"""Folders of downloads that can be fetched again, and of notes that are no longer used."""
Read = Callable[[], bytes]
Parts = Callable[[], Iterator[tuple[str, bytes]]]
_OURS = re.compile(r"exchange/|\.earlier/|\.gradebook-copies/")
_PAGE = re.compile(rb"Feedback for ([^<\s]+)(?:</p>|\s*\n)")


@dataclass
class Trace:
    """`what` is removed: all of the file, or else as much as leaves its `rest`.

    `parts` are for their export, each with an ending for the file's name. `left` has such endings
    too, each with the reason why something there cannot be removed. A file that `grows` is changed
    where it lies, and keeps its length, so that nothing is lost that is being added to it.
    """

    what: str = ""
    rest: Read | None = None
    parts: Parts = lambda: iter(())
    left: dict[str, str] = field(default_factory=dict)
    grows: bool = False


def _one(read: Read, ending: str = "") -> Parts:
    return lambda: iter([(ending, read())])


def as_json(data: object) -> bytes:
    return json.dumps(data, indent=1, ensure_ascii=False, default=str).encode("utf-8", "replace")


def trace(subject: Subject, path: str, size: int, read: Read, depth: int = 0) -> Trace:
    """`path` is as in a course. `depth` counts the zips around it."""
    is_scrap = bool(re.search(r"\.partial(?![^/])|(?<![^/])\.earlier/|^\.gradebook-copies/", path))
    path = plain(path)
    owner, is_download = subject.layout.owner(path), subject.has_download(path)
    if owner in UNSORTED or HALF_TAKEN.match(path):
        return Trace("unfinished or unused, and may be anybody's")
    if subject.is_called(owner) if owner else is_download:
        return Trace("their work", parts=_one(read))
    if owner or subject.layout.is_teaching(path):
        return Trace()
    if size > MAX_MB * MB or depth > MAX_DEPTH:
        return Trace(left={"": "is too large to search, or lies too deep in zips"})
    try:
        found = _by_content(subject, path, read, depth)
    except OSError:
        raise
    except Exception:  # The readers of zips, workbooks and databases raise errors of many kinds.
        if is_scrap and (subject.mention.search(read()) or read().startswith(b"PK")):
            return Trace("a damaged copy")
        return Trace(left={"": "is damaged or locked, and could not be searched"})
    return Trace() if is_download is False and not found.what else found


def in_downloads(subject: Subject, files: Mapping[str, Read]) -> dict[str, Trace]:
    """What is named after them outside the course's own folders, as in a download. By path.

    A file or folder is theirs if it has something that they handed in. Any other is only listed.
    """
    layout, named = subject.layout, dict[str, str]()
    for path in files:
        inside = plain(path)
        is_ours = layout.owner(inside) or layout.is_teaching(inside) or _OURS.match(inside)
        if not is_ours and (part := subject.named_part(inside)):
            named[path] = part
    theirs = {part for path, part in named.items() if subject.handed_in(files[path]())}
    return {
        path: Trace("their work", parts=_one(files[path]))
        if part in theirs
        else Trace(left={"": "has a name like theirs, and is nothing that they handed in"})
        for path, part in named.items()
    }


def surest(by_content: Trace, by_name: Trace | None) -> Trace:
    return by_name if by_name and (by_name.what or not by_content.what) else by_content


def _by_content(subject: Subject, path: str, read: Read, depth: int) -> Trace:
    content, name = read(), PurePosixPath(path)
    suffix = name.suffix.lower()
    if content.startswith(b"SQLite format 3\0"):
        return _in_gradebook(subject, read)
    if content.startswith(b"PK") and suffix == ".zip":
        return _in_zip(subject, read, depth)
    if live := LIVE.fullmatch(path):
        aliases = "|".join(subject.aliases(live[1]))
        return _in_lines(subject, read, re.compile(f'"who": "({aliases})"'.encode()))
    if name.name in (DROPPED, PUT_AWAY) and subject.id in (held := json.loads(content))["students"]:
        held["students"] = [each for each in held["students"] if each != subject.id]
        return Trace("their line", partial(as_json, held))
    if re.search(r"\.log(\.\d+)?$", path):
        return _in_lines(subject, read, subject.mention)
    if b"<title>Class report: " in content[:1000] and subject.mention.search(content):
        return Trace("a report, which can be made again")
    if f"<title>Quiz paper: {subject.id}</title>".encode() in content[:1000]:
        return Trace("their quiz paper")  # It is not exported: they may not have sat it yet.
    page, released = _PAGE.search(content), RELEASED.fullmatch(path)
    is_page = bool(page and (released or depth or suffix == ".html"))
    if released and released[1] in subject.released:
        return Trace("their feedback", parts=_one(read))
    if page and is_page and page[1].decode("utf-8", "replace") == subject.id:
        return Trace("their feedback", parts=_one(read))
    if released or is_page or (suffix == ".ipynb" and subject.is_named_for_another(path)):
        return Trace()
    if suffix in (".csv", ".tsv", ".txt", ".xlsx") and len(content) <= MAX_SHEET_MB * MB:
        return _in_sheet(subject, content, is_workbook=suffix == ".xlsx")
    return Trace(left=_mentions(subject, content))


def _mentions(subject: Subject, text: bytes) -> dict[str, str]:
    if not (found := subject.mention.search(text)):
        return {}
    return {"": f"names them, first on line {len(text[: found.end()].splitlines())}"}


def _in_gradebook(subject: Subject, read: Read) -> Trace:
    rest = lambda: copy_without(read(), subject.id)  # noqa: E731
    if rows := rows_in_copy(read(), subject.id):
        return Trace("their rows", rest, _one(partial(as_json, rows), ".json"))
    if has_remains(read(), subject.id):
        return Trace("what is left of deleted rows", rest)
    return Trace()


def _in_lines(subject: Subject, read: Read, theirs: re.Pattern[bytes]) -> Trace:
    def rest() -> bytes:
        lines = read().split(b"\n")
        return b"\n".join(b" " * len(each) if theirs.search(each) else each for each in lines)

    def is_theirs_alone(line: bytes) -> bool:
        words = re.findall(r"\w(?:[\w.@-]*\w)?", line.decode("utf-8", "replace"))
        return theirs is not subject.mention or subject.others.isdisjoint(words)

    if not (lines := [each for each in read().splitlines(True) if theirs.search(each)]):
        return Trace()
    alone = b"".join(each for each in lines if is_theirs_alone(each))
    return Trace("their lines", rest, _one(lambda: alone), grows=True)


def _in_sheet(subject: Subject, content: bytes, *, is_workbook: bool) -> Trace:
    split = (sheets.split_xlsx if is_workbook else sheets.split_csv)(subject, content)
    found = Trace(left={"": "names them"} if subject.mention.search(split.text) else {})
    if split.theirs:
        found.parts = _one(lambda: split.theirs, ".csv" if is_workbook else "")
        if split.rest == content:
            found.left = {"": "has their rows, and formulas or charts that an edit would lose"}
        else:
            found.what, found.rest = "their rows", lambda: split.rest
    return found


def _in_zip(subject: Subject, read: Read, depth: int) -> Trace:
    """A back-up, returned feedback, a download from an LMS, or a student's export."""
    opened = _Zip(read)
    with opened as archive:
        members = {each.filename: each for each in archive.infolist()}
        if EXPORT in members:
            is_theirs = json.loads(archive.read(EXPORT))["student"] == subject.id
            return Trace("an export of theirs" if is_theirs else "")
        paths = {name: _as_in_a_course(subject, name, BACK_UP in members) for name in members}
        reads = {name: partial(opened.member, name) for name in members}
        named = in_downloads(subject, {paths[name]: reads[name] for name in members})
        inside: dict[str, Trace] = {}
        for name, path in paths.items():
            first, size, found = name.partition("/")[0], members[name].file_size, Trace()
            if BACK_UP in members or subject.others.isdisjoint({first, first.rpartition(".")[0]}):
                found = trace(subject, path.rstrip("/"), size, reads[name], depth + 1)
            inside[name] = surest(found, named.get(path))
    return _of_members(opened, inside, {name for name in members if not name.endswith("/")})


def _as_in_a_course(subject: Subject, member: str, is_back_up: bool) -> str:
    """A download's folder for a student called `source` is not the course's own."""
    if is_back_up:
        return re.sub("^(course|elsewhere)/", "", member)
    return f"./{member}" if subject.is_called(member.partition("/")[0]) else member


def _of_members(opened: "_Zip", inside: dict[str, Trace], files: set[str]) -> Trace:
    def rest() -> bytes:
        with opened as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
            for member in old.infolist():
                if not (found := inside.get(member.filename, Trace())).what:
                    new.writestr(member, old.read(member))
                elif found.rest:
                    new.writestr(member, found.rest())
        return buffer.getvalue()

    def parts() -> Iterator[tuple[str, bytes]]:
        with opened:
            for name in sorted(files & inside.keys()):
                yield from ((f"/{name}{end}", content) for end, content in inside[name].parts())

    left = {f"/{name}{end}": why for name, t in inside.items() for end, why in t.left.items()}
    if not (reached := {name: each for name, each in inside.items() if each.what}):
        return Trace(parts=parts, left=left)
    if files <= {name for name, each in reached.items() if not each.rest}:
        return Trace("theirs alone", parts=parts)
    return Trace("their part", rest, parts, left)


class _Zip:
    """It is in memory only within a `with`, so that many back-ups are not there at once."""

    def __init__(self, read: Read) -> None:
        self._read = read

    def __enter__(self) -> zipfile.ZipFile:
        self._archive = zipfile.ZipFile(io.BytesIO(self._read()))
        return self._archive

    def __exit__(self, *_: object) -> None:
        del self._archive

    def member(self, name: str) -> bytes:
        return self._archive.read(name)
