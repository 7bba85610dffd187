"""One module a chapter, found by its name: `01-no-memory` is `ch01_no_memory`."""

import pkgutil
from functools import cache
from importlib import import_module

from lab.chapter import Chapter


def ids() -> list[str]:
    """The ids of the installed chapters, in course order."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(name.removeprefix("ch").replace("_", "-") for name in names)


def module_of(chapter: str) -> str:
    return f"ch{chapter.replace('-', '_')}"


@cache
def load(chapter: str) -> Chapter:
    """An installed chapter. Raises LookupError, naming those that exist, if there is none."""
    if chapter not in ids():
        raise LookupError(f"There is no chapter {chapter!r}. The chapters are: {', '.join(ids())}.")
    found: Chapter = import_module(f"lab.chapters.{module_of(chapter)}").CHAPTER
    return found
