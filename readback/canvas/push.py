"""`readback canvas push`: marks and feedback to Canvas, one student at a time.

What is about to be sent is noted first. So after a kill, a mark in Canvas is still known as ours.
"""

from collections.abc import Collection
from typing import TYPE_CHECKING

from readback.canvas.dues import take_deductions
from readback.canvas.link import assignment_for, connect
from readback.canvas.plan import Plan, Push, Send, in_words, plan, sent_before
from readback.canvas.records import EXCUSED, Assignment, CanvasMark, Refusal
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import NO_FLAG, Flag, flag
from readback.gradebook.chapters import caught_up, delivery, show_penalties
from readback.gradebook.database import writing
from readback.gradebook.rows import insert
from readback.gradebook.tables import DeliveryRow
from readback.monitor import UNWATCHED, Monitor

if TYPE_CHECKING:
    from readback.canvas.client import Canvas


def canvas_preview(
    course: Course,
    chapter: str | int,
    *,
    overwrite: Collection[str] = (),
    monitor: Monitor = UNWATCHED,
) -> Push:
    """What `canvas_push` would change. Nothing is written, here or in Canvas."""
    name = course.assignment(chapter)
    with (
        course.lock(f"a preview of canvas push {name}", monitor),
        connect(course, monitor) as canvas,
    ):
        return plan(course, canvas, name, assignment_for(course, canvas, name), overwrite).push


def canvas_push(
    course: Course,
    chapter: str | int,
    *,
    overwrite: Collection[str] = (),
    key: str | None = None,
    monitor: Monitor = UNWATCHED,
) -> Push:
    """Send the marks and feedback that Canvas does not have yet, and return what was sent.

    A mark that was changed in Canvas stays, unless its student is in `overwrite`. Given a
    preview's `key`, nothing is sent unless the changes are still those.
    """
    name = course.assignment(chapter)
    with course.lock(f"canvas push {name}", monitor), connect(course, monitor) as canvas:
        target = assignment_for(course, canvas, name)
        caught_up(course, name)
        planned = plan(course, canvas, name, target, overwrite)
        if key not in (None, planned.push.key):
            raise Problem("Marks have changed since the preview, so nothing was sent. Look again.")
        _send_all(course, canvas, target, planned, monitor)
        show_penalties(course)
    return planned.push


def _send_all(
    course: Course, canvas: "Canvas", target: Assignment, planned: Plan, monitor: Monitor
) -> None:
    push, statuses = planned.push, planned.statuses

    def row(student: str, mark: CanvasMark, files: Collection[str], *, done: bool) -> DeliveryRow:
        feedback = [*files] or sent_before(statuses[student], target)[1]
        sent = {"to": target.id, "mark": mark, "feedback": feedback}
        return delivery(statuses[student], "canvas", sent=sent, done=done)

    with writing(course) as db:
        take_deductions(db, push.assignment, planned.works, planned.deductions)
        unnoted = (student for student in push.unchanged if not statuses[student].holds_the_same())
        insert(db, [row(s, planned.works[s].mark, (), done=True) for s in unnoted])
        insert(db, [row(s, send.after, (), done=False) for s, send in push.changes.items()])
    # Excuses go first, since a group's mark passes over those who are excused.
    order = sorted(push.changes.items(), key=lambda pair: pair[1].after != EXCUSED)
    for student, send in monitor.each(order, "pushing", push.assignment):
        try:
            why = _send(canvas, target, send)
        except Refusal as refusal:
            why = flag("canvas-refused", reason=str(refusal))
        if why:
            del push.changes[student]
            push.held[student] = why
        else:
            with writing(course) as db:
                insert(db, [row(student, send.after, send.feedback, done=True)])
    push.late = [student for student in push.late if student in push.changes]


def _send(canvas: "Canvas", target: Assignment, send: Send) -> Flag:
    """A large class takes minutes, so each submission is read again just before it is changed."""
    user = send.work.user
    files = [canvas.upload(target, user, name, page) for name, page in send.feedback.items()]
    now = canvas.work(target, user)
    times = [[attempt.time for attempt in work.attempts] for work in (now, send.work)]
    if now.mark not in (send.before, send.after) or times[0] != times[1]:
        return flag("canvas-meanwhile")
    has_mark = now.mark == send.after and now.current
    if files or not has_mark:
        taken = canvas.give(target, now, None if has_mark else send.after, files)
        if taken != send.after:
            return flag("canvas-misread", theirs=in_words(taken), ours=in_words(send.after))
    return NO_FLAG
