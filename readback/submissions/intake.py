"""Putting a submission into submitted/: no links, the right name, and the earlier one kept."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from readback.flags import flag, stored_flags
from readback.masters.master import Master
from readback.submissions.files import Files, Refused, on_disk
from readback.submissions.finding import find_work
from readback.submissions.origin import ORIGIN, read_origin
from readback.submissions.submission import (
    COLLECTED,
    FORMAT,
    SECRET,
    TIMESTAMP,
    from_later_readback,
    refusal,
)


def earlier_place(folder: Path) -> Path:
    """A free folder for an earlier version, out of nbgrader's sight."""
    shelf = folder.parent / ".earlier" / folder.name
    shelf.mkdir(parents=True, exist_ok=True)
    return next(path for number in count(1) if not (path := shelf / str(number)).exists())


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
    files |= receipt

    staged = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    for name, content in files.items():
        try:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(content)
        except (NotADirectoryError, FileExistsError, IsADirectoryError):
            flags.append(flag("name-clash", file=name))
    if flags or added:
        note = FORMAT.stamp({"flags": stored_flags(flags), "refused": refused, "added": added})
        (staged / COLLECTED).write_text(json.dumps(note))
    if folder.exists() and _is_same(staged, folder):
        shutil.rmtree(staged)
        return
    if folder.exists():
        folder.rename(earlier_place(folder))
    staged.rename(folder)


def _is_same(new: Path, held: Path) -> bool:
    """Whether two folders hold one hand-in: the same files, and the same secret or origin."""
    names = _names(new)
    if names != _names(held) or not (ORIGIN in names or (new / SECRET).stat().st_size):
        return False
    first, second = (
        origin and replace(origin, imported="") for origin in map(read_origin, (new, held))
    )
    compared = names - {TIMESTAMP, ORIGIN}
    return first == second and all(
        (new / n).read_bytes() == (held / n).read_bytes() for n in compared
    )


def _names(folder: Path) -> set[str]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix() for path in files} - {COLLECTED}
