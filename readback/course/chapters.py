"""Which chapter a notebook is, and that chapter as a master's folder has it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lab._lesson import own
from lab.chapter import Chapter
from readback.errors import Problem

_LESSON = re.compile(
    r"""(?m)^\w+ ?= ?(?:lab\.)?lesson\(\s*["'](\d\d-[\w-]+)["'](?:, ?version ?= ?(\d{1,6}))?"""
)


class ChapterMark(NamedTuple):
    """Which chapter a notebook is, and the version of its questions and checks."""

    chapter: str
    version: int | None


def chapter_mark(sources: Iterable[str]) -> ChapterMark | None:
    """From the line `lesson = lab.lesson("01-no-memory", version=1)`, which outlives metadata."""
    found = next(filter(None, map(_LESSON.search, sources)), None)
    return ChapterMark(found[1], int(found[2]) if found[2] else None) if found else None


def chapter_in(folder: Path, chapter: str) -> Chapter:
    """This runs the folder's own module for that chapter, so never give it a hand-in's."""
    try:
        return own.load(chapter, folder)
    except (own.Unloadable, LookupError) as error:
        raise Problem(str(error)) from None


def chapters_of(masters: Iterable[Path]) -> list[Chapter]:
    """A master that cannot be read is passed over, for whatever reads it next to report."""
    found = []
    for path in masters:
        with suppress(ValueError, LookupError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            if mark := chapter_mark("".join(cell["source"]) for cell in cells):
                found.append(chapter_in(path.parent, mark.chapter))
    return found
