"""The notes that an assistant keeps in `readback chat`. An exported project has the same file.

The file has `notes`, a list of dicts of the learner's design. Up to 20 MB is read.
"""

import json
from pathlib import Path
from typing import Any

from lab._lesson.formats import Format
from readback.errors import Problem, refusing_newer
from readback.files import replace_file
from readback.limits import MB
from readback.text import decode

FILE = "assistant-notes.json"
FORMAT = Format("file of notes")
MAX_MB = 20


def load(path: Path) -> list[dict[str, Any]]:
    if not path.exists():
        return []
    if path.stat().st_size > MAX_MB * MB:
        raise Problem(f"{path} is over the limit of {MAX_MB} MB. Move it away.")
    try:
        with refusing_newer(path):
            notes = FORMAT.read(json.loads(decode(path.read_bytes()))).get("notes")
    except (ValueError, RecursionError):
        notes = None
    if not isinstance(notes, list) or not all(isinstance(each, dict) for each in notes):
        raise Problem(f"{path} is not a file of notes. Mend it, or move it away.")
    return notes


def save(notes: list[dict[str, Any]], path: Path) -> None:
    try:
        text = json.dumps(FORMAT.stamp({"notes": notes}), indent=1)
    except (TypeError, ValueError) as error:
        raise Problem(f"The notes hold something that JSON cannot ({error}).") from None
    if not all(isinstance(each, dict) for each in notes):
        raise Problem("The notes were not saved, as one of them is not a dict.")
    replace_file(path, text.encode())
