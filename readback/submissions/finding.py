"""Which of a submission's files is the work, whatever it is called and wherever it is."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lab.records import MAX_FILE_BYTES, Record, records_in_file
from readback.grading.master import Master
from readback.reading.notebook import Notebook, read_notebook
from readback.submissions.answers import Answers, answers_in

MAX_NOTEBOOKS = 20
OTHER_CHAPTER = "is the notebook of another chapter"


@dataclass(frozen=True)
class Work:
    """`file` is empty when nothing could be graded. `records` come from all of the files."""

    file: str
    answers: Answers
    records: list[Record] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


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
            unusable.append(f"{name} {reason}.")
        else:
            usable[name] = answers
            records += notebook.records
    if not usable:
        reasons = unusable or [f"There is no notebook for {master.name}."]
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
        flags.append(f"There is more than one copy. Graded {chosen}, and not {', '.join(rivals)}.")
    flags += [reason for reason in unusable if reason.startswith(f"{master.file} ")]
    if notebook.damage:
        flags.append(f"{chosen} {notebook.damage}.")
    if master.mark and notebook.mark and notebook.mark != master.mark:
        flags.append(
            f"{chosen} is for version {notebook.mark.version} of the chapter, "
            f"and the master for version {master.mark.version}."
        )
    return Work(chosen, usable[chosen], records, flags)


def _why_unusable(name: str, notebook: Notebook, answers: Answers, master: Master) -> str:
    if not notebook.cells:
        return notebook.damage
    mark = notebook.mark
    if mark and (master.mark is None or mark.chapter != master.mark.chapter):
        return f"{OTHER_CHAPTER}, {mark.chapter}"
    if mark or answers.given or name == master.file:
        return ""
    shared = any(master.roles.keys() & set(cell.names) for cell in notebook.cells)
    return "" if shared else f"has nothing of {master.name} in it"


def _side_records(files: dict[str, bytes]) -> list[Record]:
    names = [name for name in files if re.search(r"\.answers\b.*\.jsonl", name)][:5]
    return [each for name in names for each in records_in_file(files[name][:MAX_FILE_BYTES])[0]]
