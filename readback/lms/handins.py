"""One person's part of a download, whichever system it came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from readback.flags import flag
from readback.limits import Room
from readback.submissions.files import MAX_DEPTH, ZIP_ERRORS, Files, Refused, unpack_zips

DATE = r"(?<!\d)20\d\d[_-](0?[1-9]|1[0-2])[_-][0-3]?\d(?=[_. -]|$)"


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

    @property
    def file_names(self) -> list[str]:
        return [each.path.name for each in self.entries.values()]

    def files(self, room: Room) -> Files:
        """Raises Refused, before reading any, if they are too large."""
        files = Files(room)
        for name, entry in self.entries.items():
            files.make_room(entry.size)
            parts = PurePosixPath(name).parts
            if len(parts) > MAX_DEPTH or any(len(part.encode()) > 250 for part in parts):
                raise Refused("it has a path that is too long")
        for name, entry in self.entries.items():
            try:
                files.contents[name] = entry.read()
            except ZIP_ERRORS:
                files.flags.append(flag("bad-download", file=name))
        unpack_zips(files)
        return files


OwnedFile = tuple[HandIn, str]
"""Whose a file is, and its name among their files."""
