"""Where a course's desks keep uploads: outside the course, which may be read-only or synced."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from readback.files import sha256


def new_scratch(root: Path) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=_prefix(root))


def in_scratch(root: Path) -> Iterator[Path]:
    """What desks hold now, or left when they were killed. Another account's is passed over."""
    for folder in sorted(Path(tempfile.gettempdir()).glob(f"{_prefix(root)}*")):
        with suppress(OSError):
            if folder.lstat().st_uid == root.stat().st_uid and not folder.is_symlink():
                yield from sorted(folder.iterdir())


def _prefix(root: Path) -> str:
    return f"readback-desk-{sha256(os.fsencode(root.resolve()))[:12]}-"
