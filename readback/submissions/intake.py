"""Putting a submission into submitted/: no links, the right name, and the earlier one kept."""

import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from readback.errors import Problem, is_about_name
from readback.files import replace_file, replace_folder
from readback.flags import Flag, flag, stored_flags
from readback.limits import Room
from readback.masters.master import Master
from readback.naming import suits_windows
from readback.submissions.files import Files, Refused, on_disk
from readback.submissions.finding import find_work
from readback.submissions.origin import ORIGIN, origin_in, read_origin
from readback.submissions.submission import (
    COLLECTED,
    FORMAT,
    SECRET,
    TIMESTAMP,
    awaits_copy,
    from_later_readback,
    refusal,
)


class NotTakenIn(Problem):
    """Some work could not be copied. Everybody else's was."""

    def __init__(self, reasons: dict[str, Flag]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        return " ".join(f"{student}: {why}" for student, why in self.reasons.items())


def earlier_place(folder: Path) -> Path:
    """A free folder for an earlier version, out of nbgrader's sight."""
    shelf = folder.parent / ".earlier" / folder.name
    shelf.mkdir(parents=True, exist_ok=True)
    return next(path for number in count(1) if not (path := shelf / str(number)).exists())


def keep_earlier(path: Path, content: bytes) -> Path | None:
    """Before `content` goes to `path`: copy a different file that is there, and say where to."""
    if not path.is_file() or path.read_bytes() == content:
        return None
    replace_file(kept := earlier_place(path) / path.name, path.read_bytes())
    return kept


def note_failed_copy(
    error: OSError, receipt: dict[str, bytes], folder: Path, masters: Sequence[Master]
) -> Flag:
    """If that much can be written, leave a note in the work's place, so that it is waited for."""
    why = flag("not-copied", reason=error.strerror or str(error))
    with suppress(OSError):
        take_in(Files(Room(), flags=[why]), receipt, folder, masters)
    return why


def take_in(
    handed: Files | Refused, receipt: dict[str, bytes], folder: Path, masters: Sequence[Master]
) -> None:
    """Write a submission to `folder`. `receipt` is our own timestamp.txt, and the like.

    The same hand-in, taken again, keeps the time that it has. Restoring an exchange from a
    back-up would otherwise make everybody late. What a later Readback took in is left as it is.
    """
    if from_later_readback(folder):
        return
    refused = isinstance(handed, Refused)
    contents = {} if isinstance(handed, Refused) else handed.contents
    flags = [refusal(handed)] if isinstance(handed, Refused) else list(handed.flags)
    files = on_disk(contents)
    added = [master.file for master in masters if master.file not in files]
    for master in (each for each in masters if each.file in added):  # nbgrader needs this name.
        files[master.file] = contents.get(find_work(contents, master).file, b"")
    ours = (*receipt, COLLECTED, ORIGIN)
    reserved = tuple(f"{name}/" for name in (*ours, *(master.file for master in masters)))
    files = {n: data for n, data in files.items() if n not in ours and not n.startswith(reserved)}
    exact = {master.file: files[master.file] for master in masters if master.file not in added}
    files = receipt | exact | files  # Where case is ignored, the first of two names is kept.

    if folder.exists() and _is_same(files, folder) and not awaits_copy(folder):
        return

    staged = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    try:
        flags += _write(files, staged)
        if flags or added:
            note = FORMAT.stamp({"flags": stored_flags(flags), "refused": refused, "added": added})
            (staged / COLLECTED).write_text(json.dumps(note))
        if (written := _names(staged)) != files.keys() and folder.exists():
            held = {name: (staged / name).read_bytes() for name in written}
            if _is_same(held, folder):
                return
        if awaits_copy(folder):
            replace_folder(folder, staged)
            return
        if folder.exists():
            folder.rename(earlier_place(folder))
        staged.rename(folder)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _write(files: dict[str, bytes], folder: Path) -> list[Flag]:
    """Flags the files whose names cannot be used. Any other failure is raised."""
    flags = []
    for name, content in files.items():
        path = folder / name
        try:
            if os.name == "nt" and not suits_windows(name):
                flags.append(flag("bad-name", file=name[:80]))
            elif path.is_dir():
                flags.append(flag("name-clash", file=name))
            elif not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            elif path.read_bytes() != content:  # Its name differs from another's only by case.
                flags.append(flag("bad-name", file=name[:80]))
        except (NotADirectoryError, FileExistsError):
            flags.append(flag("name-clash", file=name))
        except OSError as error:
            if not is_about_name(error):
                raise
            flags.append(flag("bad-name", file=name[:80]))
    return flags


def _is_same(new: dict[str, bytes], held: Path) -> bool:
    """Whether a folder holds this hand-in: the same files, and the same secret or origin."""
    if new.keys() != _names(held) or not (ORIGIN in new or new.get(SECRET)):
        return False
    origins = (origin_in(new.get(ORIGIN, b"")), read_origin(held))
    first, second = (origin and replace(origin, imported="") for origin in origins)
    compared = new.keys() - {TIMESTAMP, ORIGIN}
    return first == second and all(new[name] == (held / name).read_bytes() for name in compared)


def _names(folder: Path) -> set[str]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix() for path in files} - {COLLECTED}
