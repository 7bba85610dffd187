"""Which code beside a notebook may run unasked: only what this user has already run by hand.

Such code has an empty file, named by its hash, in `readback/trusted/` of the user's Jupyter data
folder. Deleting those files is safe.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lab import chapters
from lab._lesson import own
from lab.chapter import Chapter

_run_here: set[str] = set()


class Opened(NamedTuple):
    """`cells` has the fingerprints of the cells that its own handout lets be replayed."""

    chapter: Chapter
    cells: frozenset[str] = frozenset()


def cells_file(chapter: str) -> str:
    """The name of the list that a release puts beside a course's own chapter."""
    return f"{chapters.module_of(chapter)}.cells.txt"


def opened(chapter: str, folder: Path, *, by_hand: bool) -> Opened | None:
    """The chapter of a notebook in `folder`; or None, if its code must be run by hand first."""
    if not (files := own.files_in(folder, chapters.module_of(chapter))):
        return Opened(own.load(chapter, folder, files))
    digest = _digest(files, listed := _listed(chapter, folder))
    if by_hand:
        _remember(digest)
    elif not _is_remembered(digest):
        return None
    return Opened(own.load(chapter, folder, files), frozenset(listed.decode("latin-1").split()))


def digest_in(chapter: str, folder: Path) -> str:
    """The name that a folder's own code for a chapter is remembered by. Empty if it has none."""
    files = own.files_in(folder, chapters.module_of(chapter))
    return _digest(files, _listed(chapter, folder)) if files else ""


def _listed(chapter: str, folder: Path) -> bytes:
    if not (path := folder / cells_file(chapter)).is_file():
        return b""
    with path.open("rb") as file:
        return file.read(own.MAX_BYTES)


def _digest(files: own.Files, listed: bytes) -> str:
    return hashlib.sha256(repr((files, listed)).encode()).hexdigest()


def _record(digest: str) -> Path:
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir()) / "readback" / "trusted" / digest


def _remember(digest: str) -> None:
    _run_here.add(digest)
    if not os.environ.get("NBGRADER_EXECUTION"):  # Grading runs what nobody has chosen to.
        with suppress(OSError, ImportError):
            _record(digest).parent.mkdir(parents=True, exist_ok=True)
            _record(digest).touch()


def _is_remembered(digest: str) -> bool:
    with suppress(OSError, ImportError):
        return digest in _run_here or _record(digest).exists()
    return False
