"""The course's secret, from which students' quiz papers and their aliases in a lecture come."""

import hmac
import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from readback.course.folder import Course
from readback.errors import Problem

SECRET = ".readback-secret"


def keyed(course: Course, *parts: str) -> str:
    """A hash of `parts` that nobody can work out without the course's folder."""
    path = course.root / SECRET
    if not path.exists():
        _make(path)
    if len(secret := path.read_bytes().strip()) < 32:
        raise Problem(f"{path} is damaged. Restore it from a back-up, or delete it for a new one.")
    return hmac.new(secret, json.dumps(parts).encode(), "sha256").hexdigest()


def _make(path: Path) -> None:
    """Whole or not at all, and the first one wins."""
    with TemporaryDirectory(".partial", ".", path.parent) as folder, suppress(FileExistsError):
        with (new := Path(folder, SECRET)).open("w") as file:
            file.write(secrets.token_hex(32))
            file.flush()
            os.fsync(file.fileno())
        os.link(new, path)
