"""`readback canvas push`: marks and feedback to Canvas, one student to a request.

What is about to be sent is noted first. So after a kill, a mark in Canvas is still known as ours.
"""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from nbgrader.api import Gradebook

from lab._lesson.formats import Data
from readback.canvas.link import assignment_for, connect
from readback.canvas.plan import Push, Send, in_words, plan, sent_notes
from readback.canvas.records import EXCUSED, Assignment, Refusal
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import NO_FLAG, Flag, flag
from readback.gradebook import notes
from readback.gradebook.recorder import Recorder
from readback.monitor import UNWATCHED, Monitor
from readback.term.overview import note_returned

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
    with course.lock(f"canvas push {name} --dry-run", monitor), connect(course, monitor) as canvas:
        return plan(course, canvas, name, assignment_for(course, canvas, name), overwrite)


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
        push = plan(course, canvas, name, target, overwrite)
        if key not in (None, push.key):
            raise Problem("Marks have changed since the preview, so nothing was sent. Look again.")
        with Recorder(course) as recorder:
            _send_all(canvas, recorder, target, push, monitor)
        if not push.held:
            note_returned(course, name)
    return push


def _send_all(
    canvas: "Canvas", recorder: Recorder, target: Assignment, push: Push, monitor: Monitor
) -> None:
    def note(by_student: Mapping[str, Data]) -> None:
        def write(gradebook: Gradebook) -> None:
            abouts = {notes.About(push.assignment, student=s): n for s, n in by_student.items()}
            notes.write(gradebook.db, "pushed", abouts)
            gradebook.db.commit()

        recorder.patiently(write)

    sent = sent_notes(recorder, push.assignment, target)
    held = {
        s: sent.get(s, {"to": target.id, "marks": [None], "feedback": []}) for s in push.changes
    }
    note({s: {**n, "marks": [*{*n["marks"], push.changes[s].after}]} for s, n in held.items()})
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
            feedback = [*send.feedback] or held[student]["feedback"]
            note({student: {"to": target.id, "marks": [send.after], "feedback": feedback}})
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
