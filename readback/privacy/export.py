"""`readback student export`: all that a course holds on one student, as a zip.

`readback-student.json` has the `student`, when it was `made`, their `chapters` with totals, their
`rows` by table, and `names` for nbgrader's ids. `files/` has their files and their part of shared
ones, under the paths that they have in the course.
"""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from lab._lesson.formats import Format
from readback.course.folder import Course
from readback.errors import Problem
from readback.files import sha256
from readback.gradebook.chapters import chapters_with_work, class_status
from readback.gradebook.database import reading
from readback.gradebook.tables import ASSIGNMENT, CELL, NOTEBOOK, now
from readback.privacy.holdings import Holdings, search, summary
from readback.privacy.subject import Subject
from readback.privacy.traces import EXPORT, as_json
from readback.term.quiz_times import refuse_open_papers

FORMAT = Format("student's export")


@dataclass(frozen=True)
class StudentExport:
    path: Path
    files: int
    holdings: Holdings


def export_student(course: Course, student: str, to: Path | str) -> StudentExport:
    """Their totals, their rows, their files, and their part of each shared file.

    What a back-up or a copy of the gradebook has is left out where it only repeats something.
    """
    path = Path(to).expanduser().absolute()
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise Problem(f"{path} is not the name of a zip. End it with .zip")
    if path.exists():
        raise Problem(f"{path} exists already. Give another name.")
    subject = Subject(course, student)
    refuse_open_papers(course, subject.id)
    held = summary(subject, found := [*search(subject)])
    if not held.places:
        raise Problem(f"This course holds nothing on {student!r}. Give the id that exports show.")
    about = {"student": student, "made": now().isoformat(), "chapters": dict(_chapters(subject))}
    about |= {"names": _names(course), "rows": subject.rows}
    seen = {sha256(as_json(subject.rows))}
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", ".", path.parent) as scratch:
        (partial := Path(scratch, path.name)).touch(0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(EXPORT, as_json(FORMAT.stamp(about)))
            for each in sorted(found, key=lambda each: not each.is_own):
                for ending, content in each.trace.parts():
                    if each.is_own or sha256(content) not in seen:
                        name = f"files/{each.path}{ending}".replace("/../", "/_/")
                        archive.writestr(name.encode("utf-8", "replace").decode(), content)
                    seen.add(sha256(content))
            count = len(archive.namelist())
        partial.replace(path)
    return StudentExport(path, count, held)


def _chapters(subject: Subject) -> Iterator[tuple[str, dict[str, object]]]:
    for name in chapters_with_work(subject.course) if subject.rows else ():
        status = class_status(subject.course, name, [subject.id]).students[subject.id]
        marks = {
            notebook: {"scores": each.scores, "out_of": each.worth, "comments": each.comments}
            for notebook, each in status.marks.items()
        }
        facts = {"state": status.state, "total": status.total, "late_penalty": status.penalty}
        yield name, {**facts, "notebooks": marks}


def _names(course: Course) -> dict[str, str]:
    """Of the chapters, notebooks and cells that nbgrader's rows know only by an id."""
    with reading(course) as db:
        found = [db.execute(select(t.c.id, t.c.name)).all() for t in (ASSIGNMENT, NOTEBOOK, CELL)]
    return {id: name for rows in found for id, name in rows}
