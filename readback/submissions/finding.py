"""Which of a submission's files is the work, whatever it is called and wherever it is."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from lab._lesson.records import MAX_FILE_BYTES, Record, newer_in_file, records_in_file
from lab.chapter import versions_differ
from readback.flags import NO_FLAG, Flag, flag
from readback.masters.master import Master
from readback.naming import some_of
from readback.reading.notebook import Cell, Notebook, read_notebook
from readback.reading.pictures import paste_files
from readback.reading.statements import MAX_CELL, parse_cell
from readback.submissions.answers import MAX_ANSWER, Answers, answers_in
from readback.submissions.placing import Placed
from readback.submissions.project import Project, project_in
from readback.submissions.submission import OUR_FILES

MAX_NOTEBOOKS = 20
MAX_SIDE_FILES = 5
_DOCUMENTS = [
    ".pdf",
    ".md",
    ".txt",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".tex",
    ".jpg",
    ".jpeg",
    ".heic",
]
_SIDE_FILE = re.compile(r"\.answers\b.*\.jsonl")


@dataclass(frozen=True)
class FoundWork:
    """`file` is the notebook, if any could be graded. `records` come from all of the files.

    `unread` has a flag for each place where more records may have been lost. `documents` are
    other files in which they may have written an answer.
    """

    file: str
    answers: Answers
    records: list[Record] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    unread: list[Flag] = field(default_factory=list)
    project: Project = field(default_factory=Project)
    documents: list[str] = field(default_factory=list)

    @property
    def is_found(self) -> bool:
        return bool(self.file or self.project.found)


def find_work(files: dict[str, bytes], master: Master) -> FoundWork:
    """The notebook with the most code answered. In a tie, the one with the right name."""
    names = [
        name
        for name in files
        if re.search(r"(?i)\.ipynb(\.json|\.txt)?$", name)
        and PurePosixPath(name).name not in master.siblings
    ]
    names.sort(key=lambda name: (name != master.file, master.name not in name, name.count("/")))
    records, usable, unusable, seen = _side_records(files), {}, [], set()
    for name in names[:MAX_NOTEBOOKS]:
        if files[name] in seen:
            continue
        seen.add(files[name])
        notebook = _with_pictures(read_notebook(files[name]), name, files, master)
        answers = answers_in(notebook, master)
        if reason := _why_unusable(name, notebook, answers, master):
            unusable.append(reason)
        else:
            usable[name] = answers
            records += notebook.records
    asked = {name for test in master.tests for name in test.questions}
    complete = asked <= {record.question for record in records if record.answered}
    unread = [] if complete else _unread_records(files, usable)
    too_many = []
    if len(names) > MAX_NOTEBOOKS:
        too_many.append(flag("limit", what="The hand-in", limit="notebooks"))
    if not usable:
        project = project_in(files, master, "")
        if project.found and not master.stubs:
            reasons = [each for each in unusable if files[str(each.facts["file"])]]
        else:
            reasons = unusable or [flag("no-notebook", notebook=master.name)]
        reasons += project.flags if project.found else _something_else(files, master, unusable)
        nothing = answers_in(Notebook(), master)
        return FoundWork("", nothing, records, reasons + too_many, unread, project)

    def worth(name: str) -> tuple[int, int, bool]:
        given = usable[name].given
        return len(given.keys() & master.code_stubs), len(given), not usable[name].notebook.damage

    chosen = max(usable, key=worth)
    notebook, flags = usable[chosen].notebook, too_many + _too_long(usable[chosen])
    flags += [
        flag("picture-left-out", cell=name, file=chosen)
        for name, some in usable[chosen].pictures.items()
        if name not in master.code_stubs and not all(some.values())
    ]
    rivals = [
        name for name in usable if name != chosen and (usable[name].given or name == master.file)
    ]
    if rivals:
        flags.append(flag("several-copies", file=chosen, others=", ".join(rivals)))
    flags += [reason for reason in unusable if reason.facts["file"] == master.file]
    if notebook.damage:
        flags.append(flag("damaged", file=chosen, damage=notebook.damage))
    sources = (cell.source.strip() for cell in notebook.cells)
    if copied := next((master.withheld[text] for text in sources if text in master.withheld), ""):
        flags.append(flag("master-copy", file=chosen, cell=copied))
    theirs, ours = notebook.mark and notebook.mark.version, master.mark and master.mark.version
    if versions_differ(theirs, ours):
        flags.append(flag("other-version", file=chosen, version=theirs or 0, master=ours or 0))
    project = project_in(files, master, chosen)
    flags, documents = flags + project.flags, _documents(files, chosen, master)
    return FoundWork(chosen, usable[chosen], records, flags, unread, project, documents)


def _documents(files: dict[str, bytes], notebook: str, master: Master) -> list[str]:
    """But for an export of the notebook, and what its cells write."""
    written = master.chapter.writes if master.chapter else ()
    given = {b"", *master.files.handed_out.values()}
    return [
        name
        for name, content in files.items()
        if (path := PurePosixPath(name)).suffix.lower() in _DOCUMENTS
        and path.stem != PurePosixPath(notebook).stem
        and not (name in OUR_FILES or content in given or any(map(path.match, written)))
    ]


def _something_else(files: dict[str, bytes], master: Master, unusable: list[Flag]) -> list[Flag]:
    """A file that we cannot read, such as a PDF, may still hold the work."""
    known = {*OUR_FILES, *(each.facts["file"] for each in unusable if each.kind == "other-chapter")}
    given = {b"", *master.files.handed_out.values()}
    theirs = [
        name
        for name, content in files.items()
        if name not in known
        and content.strip()
        and content not in given
        and PurePosixPath(name).name not in master.siblings
        and not (_SIDE_FILE.search(name) or any(each.startswith(f"{name}/") for each in files))
    ]
    return [flag("unread-work", files=some_of(sorted(theirs)))] if theirs else []


def _too_long(answers: Answers) -> list[Flag]:
    cut = [f"The answer {name}" for name, text in answers.given.items() if len(text) > MAX_ANSWER]
    cells = enumerate(answers.notebook.cells, 1)
    cut += [f"Cell {n}" for n, cell in cells if cell.kind == "code" and len(cell.source) > MAX_CELL]
    return [flag("limit", what=what, limit="length") for what in cut[:5]]


def _unread_records(files: dict[str, bytes], usable: dict[str, Answers]) -> list[Flag]:
    names = [name for name in files if _SIDE_FILE.search(name)]
    damaged = [name for name, answers in usable.items() if answers.notebook.has_damaged_records]
    newer = [name for name, answers in usable.items() if answers.notebook.has_newer_records]
    flags = []
    if len(names) > MAX_SIDE_FILES:
        flags.append(flag("limit", what="The hand-in", limit="answers files"))
    for name in names[:MAX_SIDE_FILES]:
        if len(raw := files[name]) > MAX_FILE_BYTES:
            flags.append(flag("limit", what=name, limit="an answers file's size"))
        elif records_in_file(raw)[1]:
            (newer if newer_in_file(raw) else damaged).append(name)
    flags += [flag("newer-answers", file=name) for name in newer]
    return flags + [flag("damaged-answers", file=name) for name in damaged]


def _why_unusable(name: str, notebook: Notebook, answers: Answers, master: Master) -> Flag:
    if not notebook.cells:
        return flag("damaged", file=name, damage=notebook.damage)
    mark = notebook.mark
    if mark and (master.mark is None or mark.chapter != master.mark.chapter):
        return flag("other-chapter", file=name, chapter=mark.chapter)
    if mark or name == master.file or _is_made_from(answers.placed, master):
        return NO_FLAG
    return flag("other-notebook", file=name, notebook=master.name)


def _is_made_from(placed: Placed, master: Master) -> bool:
    """Whether it has one of the master's ids, most of its cells, or a name that it asks for."""
    wanted = {name for names in master.defines.values() for name in names}
    cells = [piece.cell for piece in placed.pieces]
    return (
        any(master.roles.keys() & set(cell.names) for cell in cells)
        or sum(piece.twin is not None for piece in placed.pieces) > len(master.cells) / 2
        or any(wanted & s.binds for cell in cells for s in parse_cell(cell.source).statements)
    )


def _side_records(files: dict[str, bytes]) -> list[Record]:
    names = [name for name in files if _SIDE_FILE.search(name)][:MAX_SIDE_FILES]
    return [each for name in names for each in records_in_file(files[name][:MAX_FILE_BYTES])[0]]


def _with_pictures(
    notebook: Notebook, path: str, files: Mapping[str, bytes], master: Master
) -> Notebook:
    """A written answer may show a file that was handed in beside it. Each is encoded once."""
    used: set[str] = set()

    def beside(name: str) -> bytes | None:
        place = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        if place in used:
            return None
        used.add(place)
        return files.get(place) or master.files.support.get(name)

    def pasted(cell: Cell) -> Cell:
        if cell.kind == "code" or "![" not in cell.source or master.has(cell):
            return cell
        source, pictures = paste_files(cell.source, beside)
        return replace(cell, source=source, pasted=(*cell.pasted, *pictures.items()))

    return replace(notebook, cells=[*map(pasted, notebook.cells)])
