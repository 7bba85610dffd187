"""One module a chapter, found by its name: `01-no-memory` is `ch01_no_memory`."""

import pkgutil
from importlib import import_module

from lab.chapter import Chapter


def ids() -> list[str]:
    """The ids of the installed chapters, in course order."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(name.removeprefix("ch").replace("_", "-") for name in names)


def load(chapter: str) -> Chapter:
    """The chapter with this id. Raises LookupError, naming those that exist, if there is none."""
    if chapter not in ids():
        raise LookupError(f"There is no chapter {chapter!r}. The chapters are: {', '.join(ids())}.")
    found: Chapter = import_module(f"lab.chapters.ch{chapter.replace('-', '_')}").CHAPTER
    return found
