"""Putting a submission into submitted/: no links, the right name, and the earlier one kept."""

import json
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from readback.grading.master import Master
from readback.submissions.files import Files, Refused, on_disk
from readback.submissions.finding import find_work
from readback.submissions.submission import COLLECTED, FORMAT, refusal


def earlier_place(folder: Path) -> Path:
    """A free folder for an earlier version, out of nbgrader's sight."""
    shelf = folder.parent / ".earlier" / folder.name
    shelf.mkdir(parents=True, exist_ok=True)
    return next(path for number in count(1) if not (path := shelf / str(number)).exists())


def take_in(
    handed: Files | Refused, receipt: dict[str, bytes], folder: Path, masters: Sequence[Master]
) -> None:
    """Write a submission to `folder`. `receipt` is our own timestamp.txt, and the like."""
    refused = isinstance(handed, Refused)
    contents = {} if isinstance(handed, Refused) else handed.contents
    flags = [refusal(handed)] if isinstance(handed, Refused) else list(handed.flags)
    files = on_disk(contents)
    for master in masters:
        if master.file not in files:  # nbgrader looks under no other name.
            work = find_work(contents, master)
            files[master.file] = contents.get(work.file, b"")
            flags += [] if work.file or refused else work.flags
    reserved = tuple(f"{name}/" for name in (*receipt, COLLECTED, *(m.file for m in masters)))
    files = {name: data for name, data in files.items() if not name.startswith(reserved)} | receipt

    staged = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    files.pop(COLLECTED, None)
    for name, content in files.items():
        try:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(content)
        except (NotADirectoryError, FileExistsError, IsADirectoryError):
            flags.append(f"{name} is the name of both a file and a folder.")
    if flags:
        note = {"format": FORMAT, "flags": flags, "refused": refused}
        (staged / COLLECTED).write_text(json.dumps(note))
    if folder.exists():
        folder.rename(earlier_place(folder))
    staged.rename(folder)
