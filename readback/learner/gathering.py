"""Finding the learner's notebooks, and writing harness.py without losing their edits to it."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from lab import chapters
from lab._lesson.formats import Format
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

    file: Path | None = None
    names: list[str] = field(default_factory=list)
    statements: list[Placed] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)


def _found_in(file: Path, notebook: Notebook, chapter: Chapter) -> ChapterWork:
    code, found = code_of(notebook.cells, chapter), ChapterWork(file)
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
    """Those in the folder, and in a class's `<chapter>/` folders below it."""
    read = []
    for file in sorted([*folder.glob("[!.]*.ipynb"), *folder.glob("[0-9][0-9]-*/[!.]*.ipynb")]):
        try:
            read.append((file, read_work(file)))
        except Problem as problem:
            lines.append(f"Skipped: {problem}")
    return read


def gather(folder: Path, target: Path) -> list[str]:
    """Write the harness, and return what to tell the learner."""
    lines: list[str] = []
    notebooks = [(file, each) for file, each in _notebooks(folder, lines) if each.mark]
    if not notebooks:
        raise Problem(f"{folder} has no chapter in it. Name your work folder: readback harness DIR")
    module = Module()
    missing: list[str] = []
    for chapter in map(chapters.load, chapters.ids()):
        copies = [
            _found_in(file, notebook, chapter)
            for file, notebook in notebooks
            if notebook.mark and notebook.mark.chapter == chapter.id
        ]
        if not copies:
            absent = [each.name for each in chapter.exercises]
            copies = [ChapterWork(missing=dict.fromkeys(absent, "no notebook"))]
        best = max(copies, key=lambda c: (len(c.names), c.file and c.file.stem == chapter.id))
        if best.names:
            module.add(chapter, best.statements, best.names)
        missing += best.missing
        said = [*best.names, *(f"missing {name} ({why})" for name, why in best.missing.items())]
        source = f" [{best.file.name}]" if best.file and len(copies) > 1 else ""
        lines.append(f"{chapter.id}{source}: {', '.join(said)}")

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
