"""Making the record, from what a gradebook and a course held before there was one.

It is one transaction. Attempts and results need nothing here: `reconcile` takes them in from the
folders, as it does any work that the record does not know.

Version 0.1.0 kept notes in the table `readback_notes`, and a list of students in `dropped.json`.
The first write moves both into the record, after copying them to `before-0.2.0.db` and
`before-0.2.0-dropped.json` among the gradebook's copies. Until then, readers make the record in
memory. Of feedback that 0.1.0 sent only the total is known, so it counts as returned while that is
the same. `autograded/.settled/` is no longer used, and may be deleted.
"""

import html
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from nbgrader.utils import notebook_hash
from sqlalchemy import Connection, MetaData, Table, func, inspect, select

from lab._lesson.formats import Data, Format, NewerFormat
from readback.course import exchange
from readback.course.deadlines import stored
from readback.course.folder import Course
from readback.errors import Problem, refusing_newer
from readback.gradebook import tables
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.hand_marks import FOR_EARLIER, is_near, share
from readback.gradebook.lateness import extra_time
from readback.gradebook.rows import add_assignment, add_students, insert
from readback.gradebook.tables import (
    ASSIGNMENT,
    CELL,
    COMMENT,
    GRADE,
    GRADE_CELL,
    NOTEBOOK,
    STUDENT,
    SUBMISSION,
    SUBMITTED_NOTEBOOK,
    TASK_CELL,
    ArrangementRow,
    DeliveryRow,
    MarkRow,
    RecordRow,
    RubricRow,
)
from readback.submissions.submission import SECRET, read_receipt

NOTES, DROPPED, PUT_AWAY = "readback_notes", "dropped.json", "before-0.2.0-dropped.json"
Notes = dict[tuple[str, str, str, str], Data]
"""By kind, assignment, cell and student."""
_PAGE = re.compile(r'(?s)Feedback for ([^<]*)</p>.{0,40}?"total\\?">(?:([\d.,]+) of )?')


def migrate(db: Connection, course: Course) -> None:
    tables.create(db)
    insert(db, [RecordRow(version=tables.VERSION, serial=0)])
    add_students(db, dropped := _dropped(course))
    students = {"", *db.scalars(select(STUDENT.c.id))}
    notes = {about: note for about, note in _take_notes(db).items() if about[3] in students}
    for name in sorted({about[1] for about in notes} - {"", "*"}):
        add_assignment(db, course, name)
    insert(db, [*_arrangements(notes), *(ArrangementRow(kind="drop", student=s) for s in dropped)])
    insert(db, [*_rubrics(notes)])
    insert(db, [*_marks(db, notes)])
    insert(db, [*_pushes(notes), *_returns(db, course)])
    _forget_copied_extensions(db, course)


def put_away_files(course: Course) -> None:
    """Once the record has what they held."""
    with suppress(OSError):
        if course.original is None:
            (course.root / DROPPED).replace(course.copies / PUT_AWAY)


def _dropped(course: Course) -> list[str]:
    """The list that was put away serves if the gradebook of that time is restored."""
    path = course.root / DROPPED if (course.root / DROPPED).exists() else course.copies / PUT_AWAY
    try:
        with refusing_newer(path):
            listed = Format("list of dropped students").read(json.loads(path.read_bytes()))
        return sorted({*map(str, listed["students"])})
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError):
        raise Problem(f"{path} is damaged. Delete it, and drop those students again.") from None


def _take_notes(db: Connection) -> Notes:
    if not inspect(db).has_table(NOTES):
        return {}
    table, form = Table(NOTES, MetaData(), autoload_with=db), Format("note in the gradebook")
    try:
        notes = {
            (row.kind, row.assignment, row.cell, row.student): form.read(json.loads(row.value))
            for row in db.execute(table.select()).all()
        }
    except NewerFormat as error:
        raise Problem(f"The gradebook cannot be used: {error}.") from None
    table.drop(db)
    return notes


def _signature(note: Data) -> dict[str, Any]:
    return (
        {"by": note["by"], "at": stored(datetime.fromisoformat(note["at"]))} if "by" in note else {}
    )


def _arrangements(notes: Notes) -> Iterator[ArrangementRow]:
    for (kind, chapter, _, student), note in notes.items():
        if kind in ("extension", "excuse", "weight", "section", "due", "terms"):
            until = note["at"] if kind == "due" else note.get("until")
            words = (note[key] for key in ("typed", "reason", "name", "shown") if key in note)
            amounts = (note[key] for key in ("seconds", "weight", "attempts") if key in note)
            unsigned = {"due": "canvas", "section": "roster"}.get(kind, "desk")
            yield ArrangementRow(
                kind=kind,
                assignment=chapter.strip("*") or None,
                student=student or None,
                text=next(words, ""),
                amount=next(amounts, None),
                until=datetime.fromisoformat(until) if until else None,
                source="desk" if "by" in note else unsigned,
                **_signature(note),
            )


def _rubrics(notes: Notes) -> Iterator[RubricRow]:
    for (kind, chapter, place, _), note in notes.items():
        if kind == "rubric":
            notebook, _, cell = place.partition("/")
            yield RubricRow(assignment=chapter, notebook=notebook, cell=cell, **note)


def _marks(db: Connection, notes: Notes) -> Iterator[MarkRow]:
    def rows(table: Any, *more: Any) -> Any:
        cells = CELL.join(NOTEBOOK).join(ASSIGNMENT).outerjoin(GRADE_CELL).outerjoin(TASK_CELL)
        return (
            select(table, CELL.c.name.label("cell"), NOTEBOOK.c.name.label("notebook"), *more)
            .add_columns(ASSIGNMENT.c.name.label("chapter"), SUBMISSION.c.student_id)
            .select_from(cells.join(table, table.c.cell_id == CELL.c.id))
            .join(SUBMITTED_NOTEBOOK, SUBMITTED_NOTEBOOK.c.id == table.c.notebook_id)
            .join(SUBMISSION, SUBMISSION.c.id == SUBMITTED_NOTEBOOK.c.assignment_id)
        )

    for row in db.execute(rows(COMMENT).where(COMMENT.c.manual_comment != "")).all():
        stale = row.auto_comment == FOR_EARLIER + row.manual_comment
        yield MarkRow(
            book=row.notebook_id,
            cell=row.cell,
            kind="comment",
            worth=0,
            comment=row.manual_comment,
            earlier_answer="" if stale else None,
        )
    worth = func.coalesce(GRADE_CELL.c.max_score, TASK_CELL.c.max_score).label("worth")
    for row in db.execute(rows(GRADE, worth).where(GRADE.c.manual_score.is_not(None))).all():
        note = notes.get(("mark", row.chapter, f"{row.notebook}/{row.cell}", row.student_id), {})
        if not (note and is_near(share(note["score"], note["worth"], row.worth), row.manual_score)):
            note = {}  # The mark was changed in the formgrader since.
        under: Data = note["before"] if note.get("reason") else {"score": None}
        if under["score"] is not None:
            stale = under["waiting"] or row.needs_manual_grade
            yield _mark(row, under["note"], under["score"], note["worth"], stale=stale)
        yield _mark(row, note, row.manual_score, row.worth, stale=row.needs_manual_grade)


def _mark(row: Any, note: Data, score: float, worth: float, *, stale: bool) -> MarkRow:
    ticks = note.get("ticks", [])
    return MarkRow(
        book=row.notebook_id,
        cell=row.cell,
        kind="override" if note.get("reason") else "mark",
        worth=note["worth"] if ticks else worth,
        points=note["adjust"] if ticks else score,
        ticks=ticks,
        reason=note.get("reason", ""),
        earlier_answer=note.get("answer", "") if stale else None,
        **_signature(note),
    )


def _pushes(notes: Notes) -> Iterator[DeliveryRow]:
    """A note had the mark that Canvas took, and after a kill also the one that was on its way."""
    for (kind, chapter, _, student), note in notes.items():
        for at, mark in enumerate(note["marks"] if kind == "pushed" else ()):
            yield DeliveryRow(
                assignment=chapter,
                student=student,
                channel="canvas",
                digest=None,
                total=None if isinstance(mark, str) else mark,  # Unless Canvas has other points.
                sent={"to": note["to"], "mark": mark, "feedback": note["feedback"]},
                done=at == 0,
            )


def _returns(db: Connection, course: Course) -> Iterator[DeliveryRow]:
    """The pages that went out say what total each student holds."""
    handed = select(ASSIGNMENT.c.name, SUBMISSION.c.student_id).join_from(SUBMISSION, ASSIGNMENT)
    everyone, totals = {*map(tuple, db.execute(handed))}, dict[tuple[str, str, str], float]()
    for chapter in sorted({chapter for chapter, _ in everyone}):
        for channel, text in _pages_sent(course, chapter):
            for name, total in _PAGE.findall(text):
                if (chapter, student := html.unescape(name)) in everyone and total:
                    key = chapter, student, channel
                    totals[key] = totals.get(key, 0) + float(total.replace(",", ""))
    for (chapter, student, channel), total in totals.items():
        yield DeliveryRow(
            assignment=chapter, student=student, channel=channel, digest=None, total=total
        )


def _pages_sent(course: Course, chapter: str) -> Iterator[tuple[str, str]]:
    released = exchange.folder(course)
    for student in course.students("feedback", chapter) if released else ():
        folder = course.path("feedback", chapter, student)
        secret = read_receipt(folder).get(SECRET, b"?").decode("utf-8", "replace")
        for page in folder.glob("*.html"):
            with suppress(OSError):
                name = notebook_hash(secret=secret, notebook_id=page.stem)
                assert released
                yield "exchange", (released / "feedback" / f"{name}.html").read_text("utf-8")
    for system in ("canvas", "moodle", "pages"):
        path = course.returned / f"{chapter}-{system}.zip"
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                yield "zip", archive.read(name).decode("utf-8", "replace")


def _forget_copied_extensions(db: Connection, course: Course) -> None:
    """nbgrader's column held a copy of each extension of ours, which would outlive the real one."""
    arranged = Arrangements(db, course)
    query = select(SUBMISSION, ASSIGNMENT.c.name).join(ASSIGNMENT)
    for row in db.execute(query.where(SUBMISSION.c.extension.is_not(None))).all():
        ours = arranged.extension(row.name, row.student_id)
        deadline = arranged.deadline_of(row.name, row.student_id)
        if ours is not None and deadline and extra_time(ours, deadline) == row.extension:
            db.execute(SUBMISSION.update().filter_by(id=row.id).values(extension=None))
