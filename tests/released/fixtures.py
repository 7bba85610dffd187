"""The releases' files, and how a course's state is read to compare it with them."""

import io
import json
import lzma
import tarfile
from functools import cache
from pathlib import Path

from nbgrader.api import Gradebook

HERE = Path(__file__).parent
ONE = "01-no-memory"
SOLVER = "made-up-ada"
"""This student hands in every chapter, solved."""


@cache
def _archive(release):
    return lzma.decompress((HERE / release / "stored.tar.xz").read_bytes())


def unpack(part, into, release=""):
    """A fresh copy of the archive's `course`, `work`, `hub` or `inputs` folder."""
    with tarfile.open(fileobj=io.BytesIO(_archive(release))) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Not in 3.11.2.
        archive.extractall(into, [each for each in archive if each.name.split("/")[0] == part])
    return into / part


def recorded(name):
    return json.loads((HERE / f"{name}.json").read_bytes())


def hand_ins(course, url=None):
    """The gradebook as stock nbgrader reads it, by `<chapter> <student>`."""
    with Gradebook(url or f"sqlite:///{course / 'gradebook.db'}", course.name) as gradebook:
        return {
            f"{assignment.name} {each.student_id}": {
                "automatic": {g.name: g.auto_score for g in book.grades},
                "by hand": {
                    g.name: [g.manual_score, g.extra_credit]
                    for g in book.grades
                    if g.manual_score is not None or g.extra_credit
                },
                "comments": {c.name: c.manual_comment for c in book.comments if c.manual_comment},
                "to mark": sorted(g.name for g in book.grades if g.needs_manual_grade),
                "at": each.timestamp and each.timestamp.isoformat(),
                "extension": each.extension and each.extension.total_seconds(),
            }
            for assignment in gradebook.assignments
            for each in assignment.submissions
            for book in each.notebooks
        }


def command_line(command, typed="readback"):
    """Each command's flags and numbered arguments, with what can be given to them."""
    takes = {}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        for name in [f"#{arguments.index(each) + 1}"] if each in arguments else each.opts:
            takes[name] = {
                "values": 0 if getattr(each, "is_flag", False) else each.nargs,
                "required": each.required,
                "choices": list(getattr(each.type, "choices", [])),
            }
    found = {typed: takes}
    for name, below in getattr(command, "commands", {}).items():
        found |= command_line(below, f"{typed} {name}")
    return found
