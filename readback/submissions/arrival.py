"""Telling one hand-in from another: by its digest, or more quickly by how its folder looks."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from time import time_ns

from readback.files import CLUTTER
from readback.limits import FILES
from readback.submissions.origin import ORIGIN, origin_in
from readback.submissions.submission import SECRET, Submission

SECOND = 10**9


@dataclass(frozen=True)
class Arrival:
    """`former_digest` is the one in an outcome from before the record."""

    digest: str
    time: datetime | None
    source: str = "submitted"
    late: bool = False
    former_digest: str = ""


def arrival_of(submission: Submission) -> Arrival:
    origin = origin_in(submission.files.get(ORIGIN, b""))
    put_there = "exchange" if submission.files.get(SECRET) else "submitted"
    return Arrival(
        submission.digest,
        submission.timestamp,
        origin.system if origin else put_there,
        bool(origin and origin.late),
        submission.digest_with_origin,
    )


def looks_of(folder: str) -> str:
    """A hash of the name, size and times of everything in a folder.

    A second change within one tick of the disk's clock would not show. So a folder that has only
    just changed has no looks, nor has one that cannot be listed.
    """
    now = time_ns()
    found: list[str] = []
    try:
        for name, about in _entries(folder):
            changed = about.st_mtime_ns if os.name == "nt" else about.st_ctime_ns
            tick = SECOND // 20 if changed % (SECOND // 100) else 2 * SECOND
            if len(found) > FILES or now - changed < tick:
                return ""
            found.append(f"{name} {about.st_ino} {about.st_size} {about.st_mtime_ns} {changed}")
    except OSError:
        return ""
    return hashlib.sha256(ascii(sorted(found)).encode()).hexdigest()[:32]


def _entries(top: str) -> Iterator[tuple[str, os.stat_result]]:
    yield top, os.lstat(top)
    folders = [top]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry.path, entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False) and entry.name not in CLUTTER:
                    folders.append(entry.path)
