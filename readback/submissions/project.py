"""A student's own versions of an assignment's starter files, wherever in the hand-in they are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from readback.flags import Flag, flag
from readback.masters.master import Master
from readback.submissions.files import on_disk
from readback.submissions.submission import OUR_FILES

_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))+(?=\.\w+$|$)")
"""What Canvas or a browser adds to a name that it has seen before, as in app-1.py."""


@dataclass(frozen=True)
class Project:
    """`files` are the student's, by their paths from the folder that they worked in.

    `found` has the name in the hand-in of each starter file that came back. `doubts` are flags for
    when a test falls short.
    """

    files: dict[str, bytes] = field(default_factory=dict)
    found: dict[str, str] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    doubts: list[Flag] = field(default_factory=list)


def project_in(handed: Mapping[str, bytes], master: Master, notebook: str) -> Project:
    """`notebook` is the path of the student's notebook, if they handed one in."""
    starter = master.files.starter
    handed = {name: content for name, content in handed.items() if name not in OUR_FILES}
    tops = {
        name.removesuffix(s) for s in starter for name in handed if f"/{name}".endswith(f"/{s}")
    }
    beside = notebook.removesuffix(PurePosixPath(notebook).name)

    def worked_on(top: str) -> int:
        return sum(handed.get(top + name, old) != old for name, old in starter.items())

    def rank(top: str) -> tuple[int, int, bool, int]:
        return worked_on(top), sum(top + n in handed for n in starter), top == beside, -len(top)

    top = max(sorted({beside, *tops}), key=rank)
    inside = {n.removeprefix(top): content for n, content in handed.items() if n.startswith(top)}
    project = Project(on_disk(inside), {name: top + name for name in starter if name in inside})
    for name, old in starter.items():
        if project.files.get(name, old) == old:
            _look_further(name, handed, master, project)
    for name in sorted(starter):
        if name not in project.found and starter[name].strip():
            project.flags.append(flag("no-file", file=name))
        if others := ", ".join(_namesakes(name, handed, master, project)[:5]):
            graded = project.found.get(name, f"the starter's {name}")
            project.doubts.append(flag("several-copies", file=graded, others=others))
    if rivals := sorted(each for each in tops - {top} if _is_other_work(each, top, handed, master)):
        others = ", ".join(each or "./" for each in rivals[:5])
        project.flags.append(flag("several-copies", file=top or "./", others=others))
    return project


def _namesakes(
    name: str, handed: Mapping[str, bytes], master: Master, project: Project
) -> list[str]:
    """Other files that may be a later version of this one, such as app_final.py or App.py.txt."""
    wanted = PurePosixPath(name.lower())
    alike = re.compile(rf"{re.escape(wanted.stem)}.*{re.escape(wanted.suffix)}(\.txt)?")
    known = {*master.files.handed_out.values(), *(project.files[each] for each in project.found)}
    return sorted(
        other
        for other, content in handed.items()
        if alike.fullmatch(PurePosixPath(other.lower()).name) and content not in known
    )


def _is_other_work(rival: str, top: str, handed: Mapping[str, bytes], master: Master) -> bool:
    return any(
        handed.get(rival + name, old) not in (old, handed.get(top + name, old))
        and top + name in handed
        for name, old in master.files.starter.items()
    )


def _look_further(name: str, handed: Mapping[str, bytes], master: Master, project: Project) -> None:
    """For a starter file that is missing or untouched. An LMS drops folders, and numbers copies."""
    given, wanted = master.files.handed_out, PurePosixPath(name)
    taken = {*project.found.values()}
    theirs = [n for n in handed if n not in taken and handed[n] not in given.values()]
    fitting = [n for n in theirs if _COPY_NUMBER.sub("", PurePosixPath(n).name) == wanted.name]
    is_alone = [PurePosixPath(each).name for each in given].count(wanted.name) == 1
    if not (fitting or project.found) and len(master.files.starter) == 1:
        fitting = [n for n in theirs if PurePosixPath(n).suffix == wanted.suffix]
    if is_alone and len(fitting) == 1:
        project.files[name], project.found[name] = handed[fitting[0]], fitting[0]
        for other in map(PurePosixPath, theirs):  # Its helpers have lost their folder too.
            if other.parent == PurePosixPath(fitting[0]).parent and other.suffix == ".py":
                project.files.setdefault(str(wanted.with_name(other.name)), handed[str(other)])
    elif fitting:
        project.flags.append(flag("which-file", file=name, others=", ".join(sorted(fitting)[:5])))
