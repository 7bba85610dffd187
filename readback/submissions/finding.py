"""Which of a submission's files is the work, whatever it is called and wherever it is."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lab.chapter import versions_differ
from lab.records import MAX_FILE_BYTES, Record, records_in_file
from readback.flags import NO_FLAG, Flag, flag
from readback.masters.master import Master
from readback.reading.notebook import Notebook, read_notebook
from readback.submissions.answers import Answers, answers_in

MAX_NOTEBOOKS = 20
OTHER_CHAPTER = "is the notebook of another chapter"
"""Offered by an earlier release. The flag's kind, `other-chapter`, says the same."""


@dataclass(frozen=True)
class Work:
    """`file` is empty when nothing could be graded. `records` come from all of the files."""

    file: str
    answers: Answers
    records: list[Record] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)


def find_work(files: dict[str, bytes], master: Master) -> Work:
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
        notebook = read_notebook(files[name])
        answers = answers_in(notebook, master)
        if reason := _why_unusable(name, notebook, answers, master):
            unusable.append(reason)
        else:
            usable[name] = answers
            records += notebook.records
    if not usable:
        reasons = unusable or [flag("no-notebook", notebook=master.name)]
        return Work("", answers_in(Notebook(), master), records, reasons)

    def worth(name: str) -> tuple[int, int, bool]:
        given = usable[name].given
        return len(given.keys() & master.code_stubs), len(given), not usable[name].notebook.damage

    chosen = max(usable, key=worth)
    notebook, flags = usable[chosen].notebook, []
    rivals = [
        name for name in usable if name != chosen and (usable[name].given or name == master.file)
    ]
    if rivals:
        flags.append(flag("several-copies", file=chosen, others=", ".join(rivals)))
    flags += [reason for reason in unusable if reason.facts["file"] == master.file]
    if notebook.damage:
        flags.append(flag("damaged", file=chosen, damage=notebook.damage))
    theirs, ours = notebook.mark and notebook.mark.version, master.mark and master.mark.version
    if versions_differ(theirs, ours):
        flags.append(flag("other-version", file=chosen, version=theirs or 0, master=ours or 0))
    return Work(chosen, usable[chosen], records, flags)


def _why_unusable(name: str, notebook: Notebook, answers: Answers, master: Master) -> Flag:
    if not notebook.cells:
        return flag("damaged", file=name, damage=notebook.damage)
    mark = notebook.mark
    if mark and (master.mark is None or mark.chapter != master.mark.chapter):
        return flag("other-chapter", file=name, chapter=mark.chapter)
    if mark or answers.given or name == master.file:
        return NO_FLAG
    shared = any(master.roles.keys() & set(cell.names) for cell in notebook.cells)
    return NO_FLAG if shared else flag("other-notebook", file=name, notebook=master.name)


def _side_records(files: dict[str, bytes]) -> list[Record]:
    names = [name for name in files if re.search(r"\.answers\b.*\.jsonl", name)][:5]
    return [each for name in names for each in records_in_file(files[name][:MAX_FILE_BYTES])[0]]
