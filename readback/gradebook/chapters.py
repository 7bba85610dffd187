"""Reading a chapter's statuses, and changing its record. The rest of Readback comes in here."""

import fnmatch
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select, union

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import maybe_late
from readback.gradebook.database import reading, writing
from readback.gradebook.mirror import save
from readback.gradebook.reconcile import reconcile
from readback.gradebook.record import ChapterRecord, History, Place
from readback.gradebook.rows import add_assignment, insert
from readback.gradebook.status import Status, status
from readback.gradebook.tables import (
    ASSIGNMENT,
    NOTEBOOK,
    SUBMISSION,
    SUBMITTED_NOTEBOOK,
    ArrangementRow,
    AttemptRow,
    DeliveryRow,
)
from readback.masters.master import Master, recent_masters
from readback.naming import some_of
from readback.submissions.spelling import misspelt

BATCH = 200


@dataclass(frozen=True)
class ClassStatus:
    """Everyone's status in one chapter, by id. `masters` is empty if it has left source/."""

    record: ChapterRecord
    students: dict[str, Status]
    uncollected: Collection[str] = ()

    @property
    def masters(self) -> list[Master]:
        return [*self.record.masters.values()]

    @property
    def points(self) -> float:
        return self.record.points

    def supposing(
        self, rows: Iterable[ArrangementRow], instead_of: Iterable[tuple[str, str | None]]
    ) -> "ClassStatus":
        """With other arrangements in place of those of some kinds and students. None is stored."""
        arranged = self.record.arranged.rows
        for kind, student in instead_of:
            arranged.pop((kind, self.record.assignment, student), None)
        arranged |= {(row.kind, row.assignment, row.student): row for row in rows}
        return _statuses(self.record, self.uncollected)

    def refuse_open_quiz(self, at_work: Sequence[str] = ()) -> None:
        """Before its feedback goes out. Somebody who may sit it on a later day holds up nobody.

        Those `at_work` on their papers do, whatever the record says of them.
        """
        arranged, quiz = self.record.arranged, self.record.assignment
        sitting = [
            student
            for student in (self.having("missing") if arranged.get("quiz", quiz) else ())
            if not (self.students[student].score or arranged.extension(quiz, student))
        ]
        if sitting := sitting or [*at_work]:
            raise Problem(
                f"{quiz} is still open for {some_of(sitting)}, and its feedback has the answers. "
                "Wait until it closes, or move its closing time to now."
            )

    def having(self, *states: str) -> list[str]:
        return [student for student, each in self.students.items() if each.state in states]


def read_record(
    course: Course, assignment: str, only: Collection[str] | None = None, place: Place | None = None
) -> ChapterRecord:
    """As it is stored. `reconcile` adds what has changed outside it."""
    masters = recent_masters(course, assignment)
    with reading(course) as db:
        return ChapterRecord(db, course, assignment, masters, only, place)


def class_status(
    course: Course, assignment: str, only: Collection[str] | None = None
) -> ClassStatus:
    """Nothing is written. Whoever has handed in is there, even if they are not on the roster."""
    record = read_record(course, assignment, only)
    strays = misspelt(course, assignment, record.enrolled)
    waiting = exchange.uncollected(course, assignment, only)
    new = {*waiting, *strays.values()}
    if only is None:
        others = {*course.students("submitted", assignment), *new} - record.enrolled - strays.keys()
        record.histories |= {student: History(student) for student in others}
    reconcile(record)
    graded = {
        s
        for s, h in record.histories.items()
        if s in waiting and _was_graded(record, h, waiting[s])
    }
    return _statuses(record, new - graded)


def _was_graded(record: ChapterRecord, history: History, handed_in: datetime) -> bool:
    """Whether a hand-in in the exchange is just one whose folder has gone from submitted/."""
    results = [history.sound_results(notebook)[-1:] for notebook in record.masters]
    is_last = bool(history.attempts) and history.attempts[-1].time == handed_in
    return is_last and not history.has_files and all(r and record.is_current(*r) for r in results)


def _statuses(record: ChapterRecord, new: Collection[str]) -> ClassStatus:
    everyone = sorted(record.histories.items())
    return ClassStatus(
        record, {s: status(record, h, uncollected=s in new) for s, h in everyone}, new
    )


@dataclass
class Update:
    """A chapter's record within a transaction. `statuses` is filled in once that is over."""

    db: Connection
    record: ChapterRecord
    statuses: dict[str, Status] = field(default_factory=dict)


@contextmanager
def updating(
    course: Course, assignment: str, only: Collection[str] | None, masters: Sequence[Master] = ()
) -> Iterator[Update]:
    """One transaction that takes in outside changes, and stores them with the block's own."""
    masters = masters or recent_masters(course, assignment)
    with writing(course) as db, updating_within(db, course, assignment, only, masters) as update:
        yield update
    if update.record.arranged.has_bank:  # New work may take or free another chapter's late days.
        new = {row.student for _, row in update.record.added if isinstance(row, AttemptRow)}
        if new := new & update.record.enrolled & update.record.arranged.late_hand_ins.keys():
            show_penalties(course, new, but=assignment)


@contextmanager
def updating_within(
    db: Connection,
    course: Course,
    assignment: str,
    only: Collection[str] | None,
    masters: Sequence[Master],
) -> Iterator[Update]:
    add_assignment(db, course, assignment)
    update = Update(db, ChapterRecord(db, course, assignment, masters, only))
    reconcile(update.record)
    yield update
    update.statuses = save(db, update.record)


def catch_up(
    course: Course, assignment: str, students: Collection[str], masters: Sequence[Master] = ()
) -> dict[str, Status]:
    """Store what has changed outside the record. A few at a time, so that markers need not wait."""
    ids, statuses = sorted(students), dict[str, Status]()
    for start in range(0, len(ids), BATCH):
        with updating(course, assignment, ids[start : start + BATCH], masters) as update:
            pass
        statuses |= update.statuses
    return statuses


def show_penalties(course: Course, only: Collection[str] | None = None, but: str = "") -> None:
    """Bring the late penalties that the formgrader shows up to date. Nothing else reads them."""
    shown = select(ASSIGNMENT.c.name, SUBMISSION.c.student_id).select_from(
        ASSIGNMENT.join(SUBMISSION).join(SUBMITTED_NOTEBOOK)
    )
    with reading(course) as db:
        pairs = {(name, student) for student, late in maybe_late(db, only).items() for name in late}
        penalised = shown.where(SUBMITTED_NOTEBOOK.c.late_submission_penalty > 0)
        pairs |= {(name, student) for name, student in db.execute(penalised)}
    for name in sorted({name for name, _ in pairs} - {but}):
        with suppress(Problem):  # A chapter's fault is told by whatever shows its marks.
            catch_up(
                course, name, [s for n, s in pairs if n == name and (only is None or s in only)]
            )


def caught_up(course: Course, assignment: str, pattern: str = "*") -> ClassStatus:
    """For an act that sends marks out: the status of all whose ids fit, once that is stored."""
    with reading(course) as db:
        known = db.scalars(
            select(SUBMISSION.c.student_id).join(ASSIGNMENT).where(ASSIGNMENT.c.name == assignment)
        )
        students = fnmatch.filter(known, pattern or "*")
    catch_up(course, assignment, students)
    return class_status(course, assignment, None if pattern in ("", "*") else students)


def chapters_with_work(course: Course) -> list[str]:
    """Those in which the record has work or a mark, even if they have left source/."""
    given = select(ArrangementRow.assignment).filter_by(kind="missing")
    marked = select(ASSIGNMENT.c.name).join(SUBMISSION)
    with reading(course) as db:
        return sorted(db.scalars(union(marked, given, select(AttemptRow.assignment))))


def registered(course: Course) -> set[str]:
    """The chapters whose cells the gradebook knows."""
    with reading(course) as db:
        return {*db.scalars(select(ASSIGNMENT.c.name).join(NOTEBOOK))}


def delivery(given: Status, channel: str, **more: Any) -> DeliveryRow:
    return DeliveryRow(
        assignment=given.assignment,
        student=given.student,
        channel=channel,
        digest=given.digest,
        total=given.total,
        **more,
    )


def note_delivered(course: Course, channel: str, statuses: Iterable[Status]) -> None:
    """These students have been given feedback that says what these statuses do."""
    with writing(course) as db:
        fresh = (s for s in statuses if not (s.holds_the_same(channel) and s.holds_the_same()))
        insert(db, [delivery(each, channel, sent={"out_of": each.out_of}) for each in fresh])
