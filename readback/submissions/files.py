"""A submission's files, read without following links and within a limit of size."""

import errno
import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from readback.errors import is_about_name
from readback.files import CLUTTER, ENVIRONMENT_SIGNS, is_clutter
from readback.flags import Flag, flag
from readback.limits import MB, Room
from readback.text import printable

MAX_DEPTH = 20
MAX_PATH = 500
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_OPEN = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Refused(Exception):
    """The submission is not read at all. The message says why."""


@dataclass
class Files:
    """Contents by relative path, and a flag for whatever was left out."""

    room: Room
    contents: dict[str, bytes] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    _size: int = 0
    _count: int = 0

    def make_room(self, size: int) -> None:
        self._size += size
        self._count += 1
        if self._size > self.room.mb * MB:
            raise Refused(f"it is over the limit of {self.room.mb} MB")
        if self._count > self.room.files:
            raise Refused(f"it has more than {self.room.files:,} files")


def read_folder(folder: Path, room: Room) -> Files:
    """Every plain file below `folder`, with zips unpacked in memory. Raises Refused, or OSError."""
    if folder.is_symlink() or not folder.is_dir():
        raise Refused("it is a link or a file, not a folder")
    if not os.access(folder, os.R_OK | os.X_OK):
        raise Refused("its folder cannot be opened")
    files = Files(room)
    for name, path, parent in _walk(folder, files):
        try:
            if not stat.S_ISREG(os.stat(path, dir_fd=parent, follow_symlinks=False).st_mode):
                files.make_room(0)
                files.flags.append(flag("link", file=name))
                continue
            with os.fdopen(os.open(path, _OPEN, dir_fd=parent), "rb") as file:
                files.make_room(size := os.fstat(file.fileno()).st_size)
                files.contents[name] = file.read(size) or b""
        except OSError as error:
            _raise_if_ours(error)
            files.flags.append(flag("unreadable", file=name, reason=str(error.strerror)))
    unpack_zips(files)
    return files


def _raise_if_ours(error: OSError) -> None:
    """A student can lock, remove or swap their own files. They cannot make a disk fail."""
    theirs = (errno.EACCES, errno.EPERM, errno.ENOENT, errno.ELOOP, errno.ENXIO, errno.EAGAIN)
    if error.errno not in theirs and not is_about_name(error):
        raise error


def unpack_zips(files: Files) -> None:
    for name in [name for name in files.contents if name.lower().endswith(".zip")]:
        _unpack(name, files)


def _walk(folder: Path, files: Files) -> Iterator[tuple[str, str, int | None]]:
    """Each entry's name, and a path and open folder to reach it by.

    Going by open folders stops a student who swaps one for a link while it is being read.
    """
    by_path = ((*each, None) for each in os.walk(folder, onerror=_raise_if_ours))
    walk = os.fwalk(folder, onerror=_raise_if_ours) if hasattr(os, "fwalk") else by_path
    for where, folders, names, parent in walk:
        inside = Path(where).relative_to(folder)
        files.make_room(0)
        if len(inside.parts) > MAX_DEPTH:
            raise Refused(f"its folders are more than {MAX_DEPTH} deep")
        if len(str(inside)) > MAX_PATH:
            raise Refused(f"it has a path of more than {MAX_PATH} characters")
        links = [name for name in {*folders} - CLUTTER if os.path.islink(Path(where) / name)]  # noqa: PTH114
        folders[:] = sorted(n for n in {*folders} - {*links} if not is_clutter(Path(where, n)))
        for name in sorted([*names, *links]):
            path = name if parent is not None else str(Path(where) / name)
            yield printable((inside / name).as_posix(), "_"), path, parent


def member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    """Where a zip's member belongs. Raises Refused if that is outside the zip's own folder."""
    path = PurePosixPath(printable(member.filename, "_").replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", str(path)):
        raise Refused(f"its zip has an entry outside its folder ({str(path)[:80]})")
    return path


def wanted_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Its plain files, but for clutter."""
    files = (
        m for m in archive.infolist() if not (m.is_dir() or stat.S_ISLNK(m.external_attr >> 16))
    )
    paths = [(member, member_path(member).parts) for member in files]
    signs = ((parts, at) for _, parts in paths for at in range(1, len(parts)))
    environments = {parts[:at] for parts, at in signs if parts[at] in ENVIRONMENT_SIGNS}
    return [
        member
        for member, parts in paths
        if CLUTTER.isdisjoint(parts[:-1])
        and environments.isdisjoint(parts[:at] for at in range(min(len(parts), MAX_DEPTH)))
    ]


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Reads no more than the member claims to hold."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unusual compression")  # Python cannot cap what the others unpack to.
    with archive.open(member) as file:
        return file.read(member.file_size)


def _unpack(name: str, files: Files) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(files.contents[name])) as archive:
            members = wanted_members(archive)
            for member in members:
                files.make_room(member.file_size)
            for member in members:
                files.contents[f"{name}/{member_path(member)}"] = read_member(archive, member)
    except ZIP_ERRORS:
        files.flags.append(flag("bad-zip", file=name))


def on_disk(contents: dict[str, bytes]) -> dict[str, bytes]:
    """The files as they were handed in, without what was unpacked from their zips."""
    zips = tuple(f"{name}/" for name in contents if name.lower().endswith(".zip"))
    return {name: content for name, content in contents.items() if not name.startswith(zips)}
