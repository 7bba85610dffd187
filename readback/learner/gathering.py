"""Finding the learner's notebooks, and writing harness.py without losing their edits to it.

The first line of `harness.py` has its format and a hash of the rest, which tells whether the
learner has edited it.
"""

import os
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lab import chapters
from lab._lesson import own, trust
from lab._lesson.formats import Format
from lab._lesson.notebooks import notebooks_in
from lab.chapter import Chapter
from readback.errors import Problem, refusing_newer
from readback.files import FileUpdate, sha256
from readback.learner.module import Module
from readback.learner.work import code_of, read_work
from readback.reading.notebook import Notebook
from readback.reading.selection import Placed
from readback.text import decode

FORMAT = Format("harness")
_HEADER = re.compile(r"\A# readback harness, format ([1-9]\d{0,5}), (\w+)\r?\n")
_ABOUT = '''"""My solutions to the Readback course, gathered by `readback harness`.
{missing}"""

'''


@dataclass
class ChapterWork:
    """What one notebook has for its chapter. `missing` gives the reason for each exercise."""

    chapter: Chapter
    file: Path | None = None
    names: list[str] = field(default_factory=list)
    statements: list[Placed] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)


def _found_in(file: Path, notebook: Notebook, chapter: Chapter) -> ChapterWork:
    code, found = code_of(notebook.cells, chapter), ChapterWork(chapter, file)
    picked: set[Placed] = set()
    for exercise in chapter.exercises:
        pick = code.pick(exercise)
        if pick.syntax_error:
            found.missing[exercise.name] = "has a syntax error"
        elif pick.untouched:
            found.missing[exercise.name] = "not tried yet"
        else:
            found.names.append(exercise.name)
            picked |= set(pick.statements)
    found.statements = [placed for placed in code.statements if placed in picked]
    return found


def _notebooks(folder: Path, lines: list[str]) -> list[tuple[Path, Notebook]]:
    read = []
    for file in notebooks_in(folder):
        try:
            read.append((file, read_work(file)))
        except Problem as problem:
            lines.append(f"Skipped: {problem}")
    return read


def _by_chapter(
    notebooks: list[tuple[Path, Notebook]], lines: list[str]
) -> dict[str, list[ChapterWork]]:
    """A course's own chapter is read only if the learner has run its code: this runs it too."""
    work: dict[str, list[ChapterWork]] = {}
    for file, notebook in notebooks:
        assert notebook.mark
        try:
            opened = trust.opened(notebook.mark.chapter, file.parent, by_hand=False)
        except (LookupError, own.Unloadable) as error:
            lines.append(f"Skipped {file.name}: {error}")
            continue
        if opened:
            found = _found_in(file, notebook, opened.chapter)
            work.setdefault(opened.chapter.id, []).append(found)
        else:
            lines.append(f"Skipped {file.name}: it has code of its own. Run its first cell once.")
    for chapter in map(chapters.load, chapters.ids()):
        absent = dict.fromkeys((each.name for each in chapter.exercises), "no notebook")
        work.setdefault(chapter.id, [ChapterWork(chapter, missing=absent)])
    return work


class Gathered(NamedTuple):
    """`lines` are what to tell the learner."""

    module: Module
    missing: list[str]
    lines: list[str]


def gathered(folder: Path, target: Path) -> Gathered:
    """The best copy of each chapter in `folder`, as a module that is to be saved at `target`."""
    lines: list[str] = []
    notebooks = [(file, each) for file, each in _notebooks(folder, lines) if each.mark]
    if not notebooks:
        raise Problem(f"{folder} has no chapter in it. Name your work folder: readback harness DIR")
    work = _by_chapter(notebooks, lines)
    module = Module()
    missing: list[str] = []
    for name, copies in sorted(work.items()):
        best = max(copies, key=lambda c: (len(c.names), c.file and c.file.stem == name))
        if best.file and best.names:
            before = set(module.imports)
            module.add(best.chapter, best.statements, best.names)
            own_modules = {
                path.partition("/")[0].removesuffix(".py") for path in best.chapter.files
            }
            if own_modules & own.imports_in("\n".join(module.imports - before)):
                module.folders.add(
                    Path(os.path.relpath(best.file.parent, target.parent)).as_posix()
                )
        missing += best.missing
        said = [*best.names, *(f"missing {name} ({why})" for name, why in best.missing.items())]
        source = f" [{best.file.name}]" if best.file and len(copies) > 1 else ""
        lines.append(f"{name}{source}: {', '.join(said)}")
    return Gathered(module, missing, lines)


def gather(folder: Path, target: Path) -> list[str]:
    """Write the harness, and return what to tell the learner."""
    module, missing, lines = gathered(folder, target)
    still = "\n".join(textwrap.wrap(f"Still missing: {', '.join(missing)}.", 96))
    body = _ABOUT.format(missing=f"\n{still}\n" if missing else "") + module.source()
    header = f"# readback harness, format {FORMAT.version}, {_seal(body.encode())}\n"
    update = FileUpdate(target, (header + body).encode(), _seal_written_in(target), _seal)
    if update.edited:
        raise Problem(f"{target} has been edited, so it was left alone. Rename it, or use --to.")
    update.apply()
    total = len(module.solved) + len(missing)
    return [*lines, f"Wrote {target}, with {len(module.solved)} of {total} parts."]


def _seal(content: bytes) -> str:
    """A hash of all below the header. Another encoding or other line ends are no edit."""
    body = _HEADER.sub("", decode(content).replace("\r\n", "\n"))
    return sha256(body.encode())[:16]


def _seal_written_in(target: Path) -> str | None:
    if not target.exists() or not (header := _HEADER.match(decode(target.read_bytes()))):
        return None
    with refusing_newer(target):
        FORMAT.read({"format": int(header[1])})
    return header[2]
