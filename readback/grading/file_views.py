"""A student's files as a page shows them: highlighted, with their difference from the starter."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound

from readback.masters.master import Master
from readback.submissions.project import Project
from readback.text import decode

MAX_FILES, MAX_TEXT = 30, 100_000
MAX_HIGHLIGHTED = 50_000


@dataclass(frozen=True)
class Line:
    """`change` is same, added or removed. A removed line has no `number`."""

    change: str
    number: int | None
    code: Markup | str


@dataclass(frozen=True)
class FileView:
    name: str
    is_new: bool
    lines: list[Line]

    def count(self, change: str) -> int:
        return sum(line.change == change for line in self.lines)


def texts_of(project: Project, master: Master) -> dict[str, str]:
    """The student's starter files and then their other text files, if there is a starter."""
    starter, files = master.files.starter, project.files
    others = (
        n for n in sorted(files.keys() - master.files.handed_out.keys()) if "/." not in f"/{n}"
    )
    renamed = {files[name] for name in project.found}
    by_content = {files[n]: n for n in others if not n.lower().endswith(".ipynb")}
    own = (name for content, name in by_content.items() if content not in renamed)
    texts = ((name, _text(files[name])) for name in (*project.found, *own) if starter)
    return dict([(name, text) for name, text in texts if text is not None][:MAX_FILES])


def _text(content: bytes) -> str | None:
    """None for a file that is not text."""
    text = "\n".join(decode(content[: 4 * MAX_TEXT]).splitlines())
    return None if "\0" in text else text[:MAX_TEXT] + ("\n… [cut]" if text[MAX_TEXT:] else "")


def views_of(texts: Mapping[str, str], master: Master) -> Iterator[FileView]:
    starter = master.files.starter
    for name, text in texts.items():
        before = (_text(starter[name]) or "") if name in starter else text
        yield FileView(name, name not in starter, [*_lines(name, before, text)])


def _lines(name: str, before: str, after: str) -> Iterator[Line]:
    from rapidfuzz.distance import Indel

    old, new = (_highlighted(name, each) for each in (before, after))
    changes = Indel.opcodes(before.splitlines(), after.splitlines())
    removed: list[Line] = []
    added: list[Line] = []
    for kind, i, j, k, m in [*changes.as_list(), ("equal", 0, 0, 0, 0)]:
        if kind == "equal":
            yield from (*removed, *added, *(Line("same", at + 1, new[at]) for at in range(k, m)))
            removed, added = [], []
        else:
            removed += [Line("removed", None, each) for each in old[i:j]]
            added += [Line("added", at + 1, new[at]) for at in range(k, m)]


def _highlighted(name: str, text: str) -> list[Markup | str]:
    lines: list[Markup | str] = [*text.splitlines()]
    with suppress(ClassNotFound):
        if len(text) <= MAX_HIGHLIGHTED:
            lexer = get_lexer_for_filename(name, stripnl=False)
            coloured = highlight(text, lexer, HtmlFormatter(nowrap=True)).split("\n")[: len(lines)]
            return [*map(Markup, coloured)] if len(coloured) == len(lines) else lines
    return lines
