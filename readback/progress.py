"""A progress bar for long work. It draws nothing when the output is not a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")


def with_bar(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(items, label, total, console=console, disable=not console.is_terminal)
