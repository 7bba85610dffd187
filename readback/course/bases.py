"""Readback's masters as they are now, and as a course last took them."""

import zipfile
from contextlib import suppress
from pathlib import Path

from readback import shipped

TAKEN = ".shipped"
"""The course's folder of unedited copies, which is what tells an edit from a change of ours."""
FIRST_RELEASE = "first-release.zip"


def installed() -> dict[str, bytes]:
    """By their paths in `source`."""
    source = shipped.folder("source")
    found = sorted([*source.glob("*.ipynb"), *source.glob("[0-9]*/*.ipynb")])
    return {path.relative_to(source).as_posix(): path.read_bytes() for path in found}


def taken(root: Path, name: str) -> bytes | None:
    """None for a master that is new to the course. The first release kept no copies."""
    with suppress(FileNotFoundError):
        return (root / TAKEN / name).read_bytes()
    with zipfile.ZipFile(shipped.folder("source") / FIRST_RELEASE) as first, suppress(KeyError):
        return first.read(name)
    return None
