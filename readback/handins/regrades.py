"""A student's request to have one part marked again, and the staff's reply."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from readback.course.folder import Course
from readback.gradebook.chapters import class_status
from readback.gradebook.database import reading, writing
from readback.gradebook.hand_marks import is_near
from readback.gradebook.record import Place
from readback.gradebook.rows import insert, requests_in
from readback.gradebook.status import Status
from readback.gradebook.tables import RequestRow, now
from readback.grading.marks import Marks
from readback.handins.policy import NotAllowed, terms_in
from readback.marking.marks import Clash, override
from readback.marking.questions import Seen, answer_in
from readback.masters.master import Master
from readback.masters.quiz import question_title
from readback.term.feedback import return_to

MOST_CHARACTERS = 1000
MOST_REQUESTS = 5
"""From one student, about one chapter."""
REASON = "It was marked again, as you asked."
TABLE: Any = RequestRow.__table__


@dataclass(frozen=True)
class Part:
    """A cell that has a mark. `title` is the heading that it has in feedback."""

    place: Place
    title: str
    points: float
    worth: float


@dataclass(frozen=True)
class Chance:
    """What a student may ask about, and `until` when. `closed` says why they cannot now."""

    parts: list[Part]
    until: datetime | None
    left: int
    closed: str
    titles: dict[Place, str]


def regrade_requests(course: Course, **only: object) -> list[RequestRow]:
    """Oldest first. `only` narrows them by `assignment`, `student` or `id`."""
    with reading(course) as db:
        return requests_in(db, **only)


def chance(course: Course, student: str, assignment: str) -> Chance:
    """Only marks that have been returned can be asked about, so no other is shown."""
    alone = class_status(course, assignment, [student])
    theirs, days = alone.students[student], terms_in(alone.record.arranged, assignment).regrade_days
    asked = regrade_requests(course, student=student, assignment=assignment)
    given = [each.at for each in theirs.deliveries if each.done and each.channel == "exchange"]
    until, left = (
        given[-1] + timedelta(days) if given and days else None,
        MOST_REQUESTS - len(asked),
    )
    titles = {Place(m.name, name): title_of(m, name) for m in alone.masters for name in m.points}
    parts: list[Part] = []
    if not days:
        closed = "Your instructor takes no regrade requests for this."
    elif not (until and theirs.holds_the_same("exchange")):
        closed = "You can ask for a regrade once your latest mark has been returned."
    elif until < now():
        closed = "The time to ask for a regrade is over."
    elif left <= 0:
        closed = f"You have made {MOST_REQUESTS} requests about this, which is the limit."
    else:
        waiting = {Place(each.notebook, each.cell) for each in asked if each.reply is None}
        parts = [each for each in _parts(theirs, titles) if each.place not in waiting]
        closed = "" if parts else "No other part has a mark to ask about."
    return Chance(parts, until, left, closed, titles)


def _parts(theirs: Status, titles: dict[Place, str]) -> list[Part]:
    return [
        Part(at, title, marks.scores[at.cell], marks.worth[at.cell])
        for at, title in titles.items()
        if (marks := theirs.marks.get(at.notebook))
        and marks.worth.get(at.cell)
        and at.cell not in marks.unmarked
    ]


def title_of(master: Master, name: str) -> str:
    title = question_title(name) if master.generators else name
    if name in master.stubs:
        title = (
            f"Your code: {name}" if name in master.code_stubs else f"Your written answer ({name})"
        )
    elif any(test.name == name and test.questions for test in master.tests):
        title = "Your predictions"
    return f"{master.name}: {title}" if master.siblings else title


def ask_regrade(course: Course, student: str, assignment: str, place: Place, reason: str) -> None:
    """The same request again, as after a lost reply, is no new one."""
    about = {"student": student, "assignment": assignment, **place._asdict()}
    reason = _text(reason, "Say why the mark seems wrong.")
    if any(e.reply is None and e.reason == reason for e in regrade_requests(course, **about)):
        return
    with writing(course) as db:  # Which keeps a second request waiting until this one is in.
        if (found := chance(course, student, assignment)).closed:
            raise NotAllowed(found.closed)
        if not (part := next((each for each in found.parts if each.place == place), None)):
            raise NotAllowed("That part has no mark yet, or you have already asked about it.")
        insert(db, [RequestRow(**about, points=part.points, reason=reason)])


def answer_regrade(
    course: Course,
    request: int,
    reply: str,
    change: tuple[Seen, float | None] | None = None,
    by: str = "",
) -> bool:
    """`change` has the answer as the marker saw it, and its new mark or None to keep the old.

    The student's feedback is returned afresh with the reply. False says that it could not be,
    since their work is no longer the one that was returned.
    """
    reply = _text(reply, "Write a reply. The student will see it.")
    with course.lock("regrade"):
        row = next(iter(regrade_requests(course, id=request)), None)
        if row is None or row.reply is not None:
            raise Clash("Somebody has answered this request meanwhile. Reload the page.")
        if change:
            held = _mark_as_seen(course, row, change[0])
            if change[1] is not None and not is_near(change[1], held):
                override(course, *change, REASON, by)
        theirs = class_status(course, row.assignment, [row.student]).students[row.student]
        since, given = theirs.handed_in or datetime.min, None
        is_returned = not theirs.outdated and any(
            each.channel == "exchange" and each.at > since for each in theirs.deliveries
        )
        if is_returned:
            return_to(course, row.assignment, row.student)
            given = theirs.marks.get(row.notebook, Marks()).scores.get(row.cell)
        with writing(course) as db:
            facts = {"reply": reply, "given": given, "by": by, "replied_at": now()}
            db.execute(TABLE.update().filter_by(id=request).values(**facts))
    return is_returned


def _mark_as_seen(course: Course, row: RequestRow, seen: Seen) -> float | None:
    """The mark that it has, provided that the marker saw it so."""
    record = class_status(course, row.assignment, [row.student]).record
    answer = answer_in(record, record.histories[row.student], seen.question)
    if not answer or answer.seen != seen or seen.question.place != (row.notebook, row.cell):
        raise Clash(
            "This answer or its mark changed while you were looking at it. Reload the page."
        )
    return answer.held.automatic if answer.held.score is None else answer.held.score


def _text(typed: str, if_empty: str) -> str:
    text = typed.replace("\r\n", "\n").replace("\0", "").encode("utf-8", "replace").decode().strip()
    if len(text) > MOST_CHARACTERS:
        raise NotAllowed(f"That is {len(text):,} characters. The limit is {MOST_CHARACTERS:,}.")
    if not text:
        raise NotAllowed(if_empty)
    return text
