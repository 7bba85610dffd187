"""Functions that an earlier release offered, which return sentences. New code uses `readback.api`.

They are imported under their old names, through `readback.moved`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from readback import api, words
from readback.cli.progress import bars
from readback.course import Course
from readback.flags import flag
from readback.gradebook import enrolling
from readback.gradebook.people import Person
from readback.lms.systems import SYSTEMS
from readback.term.report import usual_place

Item = TypeVar("Item")
GIVEN_CELLS = ("setup", "given")
NO_TIME = flag("no-time")
HOW = {name: system.HOW_TO_RETURN for name, system in SYSTEMS.items()}


class Summary(api.Summary):
    def __str__(self) -> str:
        return "\n".join(words.graded(self)).replace(", at `readback desk`:", " in the formgrader:")


def with_bar(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    with bars() as monitor:
        yield from monitor.each(items, "", label, total or 0)


def enrol(course: Course, people: Sequence[Person]) -> list[str]:
    return words.enrolled(enrolling.enrol(course, people))


def import_roster(
    course: Course, path: Path, id_column: str | None = None, encoding: str | None = None
) -> list[str]:
    return words.enrolled(api.roster(course, path, id_column=id_column, encoding=encoding))


def release(course: Course, assignment: str, due: str | None = None) -> list[str]:
    with bars() as monitor:
        return words.released(api.release(course, assignment, due, monitor=monitor))


def grade_class(
    course: Course,
    assignment: str,
    *,
    force: bool = False,
    download: Path | None = None,
    worksheet: Path | None = None,
) -> Summary:
    with bars() as monitor:
        done = api.grade(
            course, assignment, force=force, download=download, worksheet=worksheet, monitor=monitor
        )
    return Summary(**vars(done))


def return_feedback(course: Course, assignment: str) -> list[str]:
    with bars() as monitor:
        return words.returned(api.return_feedback(course, assignment, monitor=monitor))


def write_report(
    course: Course, chapter: str | None = None, to: Path | None = None, *, names: bool = True
) -> Path:
    to = to or usual_place(course, chapter, names=names)
    with bars() as monitor:
        api.report(course, chapter, to=to, names=names, monitor=monitor)
    return to


def export(
    course: Course, form: str, to: Path, chapters: Sequence[str] = (), *, zeros: bool = False
) -> list[str]:
    with bars() as monitor:
        done = api.export(course, chapters, to=to, form=form, zeros=zeros, monitor=monitor)
    flags = [each for each in done.flags if each.kind != "not-scaled"]
    return words.exported(replace(done, flags=flags))
