"""Chapters as people type them."""

from collections.abc import Sequence
from pathlib import PurePath

from readback.errors import Problem


def chapter_named(typed: str, known: Sequence[str]) -> str:
    """The id meant by `1`, `01`, `01-no-memory` or a path that ends in it."""
    name = PurePath(typed).name.removesuffix(".ipynb")
    matches = [each for each in known if each == name] or [
        each for each in known if name.isdigit() and each.startswith(f"{name.zfill(2)}-")
    ]
    if len(matches) != 1:
        raise Problem(f"There is no chapter {typed!r}. Choose from: {', '.join(known) or 'none'}.")
    return matches[0]
