"""Finding the learner's notebooks, and writing harness.py without losing their edits to it."""

import hashlib
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from lab import chapters
from lab._lesson.formats import Format
from lab.chapter import Chapter
from readback.errors import Problem, refusing_newer
from readback.files import replace_file
from readback.learner.module import Module
from readback.learner.work import code_of, read_work
from readback.reading.notebook import Notebook
from readback.reading.selection import Placed
from readback.text import decode

FORMAT = Format("harness")
_SEAL = re.compile(r"# readback harness, format ([1-9]\d{0,5}), (\w+)\n")
_ABOUT = '''"""My solutions to the Readback course, gathered by `readback harness`.
{missing}"""

'''


@dataclass
class Found:
    """What one notebook has for its chapter. `missing` gives the reason for each exercise."""

    file: Path | None = None
    names: list[str] = field(default_factory=list)
    statements: list[Placed] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)


def _found_in(file: Path, notebook: Notebook, chapter: Chapter) -> Found:
    code, found = code_of(notebook.cells, chapter), Found(file)
    picked: set[Placed] = set()
    for exercise in chapter.exercises:
        pick = code.pick(exercise)
        if pick.syntax_error or pick.untouched:
            found.missing[exercise.name] = (
                "has a syntax error" if pick.syntax_error else "not tried yet"
            )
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
    if target.exists() and not _is_as_we_left_it(target):
        raise Problem(f"{target} has been edited, so it was left alone. Rename it, or use --to.")
    module = Module()
    missing: list[str] = []
    for chapter in map(chapters.load, chapters.ids()):
        copies = [
            _found_in(file, notebook, chapter)
            for file, notebook in notebooks
            if notebook.mark and notebook.mark.chapter == chapter.id
        ]
        absent = Found(
            missing=dict.fromkeys((each.name for each in chapter.exercises), "no notebook")
        )
        best = max(
            copies,
            key=lambda c: (len(c.names), c.file and c.file.stem == chapter.id),
            default=absent,
        )
        if best.names:
            module.add(chapter, best.statements, best.names)
        missing += best.missing
        said = [*best.names, *(f"missing {name} ({why})" for name, why in best.missing.items())]
        source = f" [{best.file.name}]" if best.file and len(copies) > 1 else ""
        lines.append(f"{chapter.id}{source}: {', '.join(said)}")

    still = "\n".join(textwrap.wrap(f"Still missing: {', '.join(missing)}.", 96))
    body = _ABOUT.format(missing=f"\n{still}\n" if missing else "") + module.source()
    replace_file(
        target, f"# readback harness, format {FORMAT.version}, {_seal(body)}\n{body}".encode()
    )
    total = len(module.solved) + len(missing)
    return [*lines, f"Wrote {target}, with {len(module.solved)} of {total} parts."]


def _seal(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def _is_as_we_left_it(target: Path) -> bool:
    text = decode(target.read_bytes()).replace("\r\n", "\n")
    seal = _SEAL.match(text)
    if seal:
        with refusing_newer(target):
            FORMAT.read({"format": int(seal[1])})
    return seal is not None and seal[2] == _seal(text[seal.end() :])
