"""Writing files so that an interrupted run never leaves half of one, and no edit is lost."""

import ctypes
import hashlib
import io
import json
import os
import shutil
import sys
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

CLUTTER = frozenset(
    {
        *(".ipynb_checkpoints", "__pycache__", "__MACOSX", "feedback", ".virtual_documents"),
        *(".git", ".hg", ".svn", ".idea", ".vscode", "node_modules"),
        *(".venv", ".conda", ".tox", ".nox", "site-packages", "__pypackages__"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"),
    }
)
"""Folders that tools leave among a student's work. They are never read."""
ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
"""A folder of any name that holds one of these is a Python environment."""


def is_clutter(folder: Path) -> bool:
    return folder.name in CLUTTER or any(os.path.lexists(folder / n) for n in ENVIRONMENT_SIGNS)


def files_below(folder: Path, ignore: Collection[str]) -> list[Path]:
    """But for what has a name that fits a pattern. nbgrader's own fails on a path with [ in it."""

    def wanted(names: list[str]) -> list[str]:
        return [name for name in names if not any(fnmatch(name, each) for each in ignore)]

    found = []
    for where, folders, names in os.walk(folder):
        folders[:] = wanted(folders)
        found += [Path(where, name) for name in wanted(names)]
    return sorted(found)


def replace_file(path: Path, content: bytes) -> bool:
    """Put `content` at `path` in one step. Returns False if it was there already."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        partial.write_bytes(content)
        if os.name == "nt" and path.exists():
            path.chmod(0o644)  # nbgrader makes its output read-only, and Windows then refuses.
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        error.filename = str(path)
        raise
    return True


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class FileUpdate:
    """New content for a file of ours, which stays as it is if its user has edited it.

    `last` is the `digest` of what was offered before. Store this update's for the next one.
    `hashed` makes a digest, and may leave out whatever does not count as an edit.
    """

    def __init__(
        self, path: Path, content: bytes, last: str | None, hashed: Callable[[bytes], str] = sha256
    ) -> None:
        self.path, self.content, self.digest = path, content, hashed(content)
        self.held = path.read_bytes() if os.path.lexists(path) else None
        self.edited = self.held is not None and hashed(self.held) not in (last, self.digest)
        self.is_new = self.digest != last

    def apply(self) -> bool:
        """Returns whether the file was written."""
        return not self.edited and replace_file(self.path, self.content)


def replace_folder(folder: Path, staged: Path) -> None:
    """Put a finished folder in another's place: in one step on Linux, and elsewhere in two."""
    old = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(old, ignore_errors=True)
    if _swap(folder, staged):
        old = staged
    else:
        with suppress(FileNotFoundError):
            folder.rename(old)
        try:
            staged.rename(folder)
        except OSError:
            old.rename(folder)
            raise
    shutil.rmtree(old, ignore_errors=True)


def _swap(first: Path, second: Path) -> bool:
    """False where the system or the file system cannot, or one of the two is missing."""
    rename = sys.platform == "linux" and getattr(ctypes.CDLL(None), "renameat2", None)
    here, exchange = -100, 2
    return bool(rename and rename(here, bytes(first), here, bytes(second), exchange) == 0)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A free path to make a folder at. It replaces `folder` only if the block succeeds."""
    staged = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    try:
        yield staged
        replace_folder(folder, staged)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def notebook_bytes(notebook: Any) -> bytes:
    """A notebook as Jupyter would save it, with one line of source to a line of the file."""
    cells = [{**cell, "source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps({**notebook, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return (text + "\n").encode()


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    return buffer.getvalue()
