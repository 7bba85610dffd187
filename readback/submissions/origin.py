"""Where a submission came from, if not the exchange, so that feedback can go back that way."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

ORIGIN = ".origin.json"
FORMAT = 1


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
        return json.dumps({"format": FORMAT, **asdict(self)}).encode()


def read_origin(folder: Path) -> Origin | None:
    try:
        with (folder / ORIGIN).open("rb") as file:
            data = json.loads(file.read(10_000))
        origin = Origin(data["system"], str(data["name"]), bool(data["late"]), data["imported"])
        sound = data["format"] == FORMAT and origin.system in ("canvas", "moodle", "folder")
        return origin if sound and origin.time.tzinfo is None else None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
