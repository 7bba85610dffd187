"""A stored format: its version, and the one place for the steps that bring old data up to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Data = dict[str, Any]


class NewerFormat(Exception):
    """Data that a later Readback wrote. Whoever catches this says so, and leaves it as it is."""


@dataclass(frozen=True)
class Format:
    """The first of `migrations` takes version 1 to 2, the next 2 to 3, and so on."""

    name: str
    migrations: tuple[Callable[[Data], Data], ...] = ()
    key: str = "format"

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def stamp(self, data: Data) -> Data:
        return {self.key: self.version, **data}

    def read(self, data: Any) -> Data:
        """`data` in today's shape, less its version. With no version, it is a ValueError."""
        found = data.get(self.key) if isinstance(data, dict) else None
        if type(found) is not int or found < 1:
            raise ValueError(f"this {self.name} has no version")
        if found > self.version:
            raise NewerFormat(
                f"this {self.name} has version {found}, and this Readback reads up to version "
                f"{self.version}. It was left as it is. Upgrade Readback"
            )
        current = {name: value for name, value in data.items() if name != self.key}
        for migrate in self.migrations[found - 1 :]:
            current = migrate(current)
        return current
