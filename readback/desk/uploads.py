"""Uploads, and copies of the files that jobs made, kept until newer ones come or the desk stops."""

import re
import secrets
import shutil
from pathlib import Path

from readback.api import Problem
from readback.course.scratch import new_scratch
from readback.lms.tables import MAX_MB

LIMITS_MB = {"roster": MAX_MB, "marks": MAX_MB, "worksheet": MAX_MB, "download": 1_000}
KEPT, JOBS_KEPT = 8, 20


class Uploads:
    def __init__(self, root: Path) -> None:
        self._folder = new_scratch(root)
        self._files: dict[str, Path] = {}
        self._made: list[Path] = []

    def new(self, name: str) -> Path:
        while len(self._files) >= KEPT:
            shutil.rmtree(self._files.pop(next(iter(self._files))).parent, ignore_errors=True)
        folder = self._new_folder()
        self._files[folder.name] = folder / (
            re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ") or "file"
        )
        return self._files[folder.name]

    def as_made(self, *files: Path) -> list[Path]:
        """Copies of one job's files, which a later job that writes the same ones leaves alone."""
        while len(self._made) >= JOBS_KEPT:
            shutil.rmtree(self._made.pop(0), ignore_errors=True)
        self._made.append(folder := self._new_folder())
        return [shutil.copyfile(each, folder / each.name) for each in files]

    def _new_folder(self) -> Path:
        """Private by itself, since the system may have cleared away the one around it."""
        (folder := Path(self._folder.name, secrets.token_hex(8))).mkdir(0o700, parents=True)
        return folder

    def find(self, token: str) -> Path:
        if token not in self._files or not self._files[token].exists():
            raise Problem("Choose a file first. One that was uploaded earlier is no longer kept.")
        return self._files[token]

    def named(self, text: str) -> str:
        """Text in which an upload goes by its own name, and not by where it is kept."""
        return re.sub(re.escape(self._folder.name) + r"[/\\]\w+[/\\]", "", text)
