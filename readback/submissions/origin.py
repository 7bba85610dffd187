"""Where a submission came from, if not the exchange, so that feedback can go back that way.

`.origin.json` has the `system` (canvas, moodle or folder), the `name` that feedback must have to go
back, Canvas's `late` mark, and when it was `imported`, in UTC.
"""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from lab._lesson.formats import Format, NewerFormat

ORIGIN = ".origin.json"
FORMAT = Format("origin")


@dataclass(frozen=True)
class Origin:
    """`system` is canvas, moodle or folder. `name` is what that system called the work."""

    system: str
    name: str
    late: bool
    imported: str

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.imported)

    def stored(self) -> bytes:
        return json.dumps(FORMAT.stamp(asdict(self))).encode()


def read_origin(folder: Path) -> Origin | None:
    """None for work from the exchange. `from_later_readback` tells of a newer format."""
    try:
        with open(f"{folder}/{ORIGIN}", "rb") as file:  # noqa: PTH123
            return origin_in(file.read(10_000))
    except OSError:
        return None


def origin_in(raw: bytes) -> Origin | None:
    try:
        data = FORMAT.read(json.loads(raw))
        origin = Origin(data["system"], str(data["name"]), bool(data["late"]), data["imported"])
        sound = origin.system in ("canvas", "moodle", "folder")
        return origin if sound and origin.time.tzinfo is None else None
    except (ValueError, KeyError, TypeError, RecursionError, NewerFormat):
        return None
