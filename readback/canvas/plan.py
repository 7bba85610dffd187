"""What a push would change in Canvas, and for whom it would send nothing. Nothing is written."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from readback.canvas.dues import deductions
from readback.canvas.link import students_by_user
from readback.canvas.pull import unpulled
from readback.canvas.records import EXCUSED, Assignment, CanvasMark, Work
from readback.course.folder import Course
from readback.errors import Problem, no_student
from readback.flags import Flag, flag
from readback.gradebook.chapters import ClassStatus, class_status
from readback.gradebook.status import Status
from readback.gradebook.tables import ArrangementRow
from readback.grading.feedback import TEMPLATES
from readback.lms.canvas import upload_number
from readback.naming import some_of
from readback.remedies import advice
from readback.submissions.origin import read_origin
from readback.submissions.submission import time_handed_in
from readback.term.pages import page_for
from readback.term.quiz_times import refuse_open_quiz

if TYPE_CHECKING:
    from readback.canvas.client import Canvas

FEEDBACK = re.compile(r".+-feedback-[0-9a-f]{8}\.html")
"""A page's name has its hash, so that Canvas itself shows what has been sent."""


@dataclass(frozen=True)
class Send:
    """One student's mark in Canvas, `before` and `after`, and the `feedback` that is new to them.

    `overwrites` says that somebody set the earlier mark in Canvas. If `visible`, the student sees
    this at once.
    """

    before: CanvasMark
    after: CanvasMark
    feedback: dict[str, bytes] = field(repr=False)
    overwrites: bool
    visible: bool
    work: Work = field(repr=False)


@dataclass
class Push:
    """By student: what `changes`, who is `unchanged` or `missing`, and why anyone is `held` back.

    `name` and `points` are the assignment's in Canvas, and `out_of` is the chapter's points.
    `late` lose points by Canvas's late policy, and so are sent without our penalty.
    """

    assignment: str
    name: str
    points: float
    out_of: float
    anonymous: bool
    changes: dict[str, Send] = field(default_factory=dict)
    unchanged: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    held: dict[str, Flag] = field(default_factory=dict)
    late: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The same for two previews only if they would make the same changes."""
        facts = [
            (who, s.before, s.after, [*s.feedback], s.visible) for who, s in self.changes.items()
        ]
        return _hash(ascii([self.name, facts]).encode(), 32)


@dataclass(frozen=True)
class Plan:
    """A push, with what the record must hear of it."""

    push: Push
    statuses: dict[str, Status]
    works: dict[str, Work]
    deductions: list[ArrangementRow]


def plan(
    course: Course, canvas: "Canvas", chapter: str, target: Assignment, overwrite: Collection[str]
) -> Plan:
    if target.unfit:
        raise Problem(f"In Canvas, {target.name} {target.unfit}.")
    everyone = class_status(course, chapter)
    if not any(each.marks or each.missing_mark for each in everyone.students.values()):
        raise Problem(advice("Nothing is graded yet.", "grade", chapter=chapter))
    refuse_open_quiz(everyone)
    if not everyone.points:
        raise Problem(f"{chapter} is worth no points, so it has no mark to send.")
    if not (students := students_by_user(course)):
        raise Problem(advice("No student has a Canvas id yet.", "canvas-roster"))
    if unknown := set(overwrite) - {*students.values()}:
        raise no_student(min(unknown))
    policy, by_user = canvas.late_deduction(), canvas.works(target)
    works = {students[user]: work for user, work in by_user.items() if user in students}
    taken = deductions(chapter, works, policy)
    everyone = everyone.supposing(taken, [("floor", None), *(("deduction", s) for s in works)])
    push = Push(chapter, target.name, target.points, everyone.points, target.anonymous)
    planner = _Planner(everyone, target, works, push)
    for student, status in everyone.students.items():
        if not status.left_out and (student in works or not _is_blank(status)):
            planner.add(status, overwrite=student in overwrite)
    for members in canvas.groups(target.group_set) if target.group_set else ():
        _keep_together(push, {students.get(u, u): by_user[u] for u in members & by_user.keys()})
    late = [everyone.students[s] for s in push.changes if push.changes[s].after != EXCUSED]
    push.late = [each.student for each in late if each.by_canvas]
    if spared := [s for s in push.late if not everyone.students[s].seconds_late]:
        push.flags.append(flag("canvas-extension", students=some_of(spared)))
    seen = (*push.changes, *push.missing)
    if passed := sorted(student for student in seen if works[student].ends_without_files):
        push.flags.append(flag("canvas-passed-over", students=some_of(passed)))
    return Plan(push, everyone.students, works, taken)


def _is_blank(status: Status) -> bool:
    return status.state == "missing" and not status.missing_mark


def sent_before(status: Status, target: Assignment) -> tuple[list[CanvasMark], list[str]]:
    """The marks that Canvas may hold from us, and the names of the feedback that it last took."""
    marks: list[CanvasMark] = [None]
    feedback: list[str] = []
    for row in (each for each in status.deliveries if each.sent.get("to") == target.id):
        marks = [row.sent["mark"]] if row.done else [*marks, row.sent["mark"]]
        feedback = row.sent["feedback"] if row.done else feedback
    return marks, feedback


class _Planner:
    def __init__(
        self, everyone: ClassStatus, target: Assignment, works: dict[str, Work], push: Push
    ) -> None:
        self._everyone, self._target, self._works, self._push = everyone, target, works, push
        self._course, self._dated = everyone.record.course, any(w.due for w in works.values())

    def add(self, status: Status, *, overwrite: bool) -> None:
        push, student = self._push, status.student
        if not (work := self._works.get(student)):
            push.held[student] = flag("canvas-unknown")
        elif not status.excused and (why := self._why_waiting(status, work)):
            push.held[student] = why
        elif _is_blank(status):
            is_ours = work.mark is not None and work.mark in sent_before(status, self._target)[0]
            if is_ours:
                kind = "canvas-unexcused" if work.mark == EXCUSED else "canvas-ungiven"
                push.held[student] = flag(kind)
            else:
                push.missing.append(student)
        else:
            send = self._send(status, work)
            if send.overwrites and not overwrite:
                marks = {"theirs": in_words(send.before), "ours": in_words(send.after)}
                push.held[student] = flag("canvas-changed", student=student, **marks)
            elif send.before != send.after or send.feedback or not (work.current or status.excused):
                push.changes[student] = send
            else:
                push.unchanged.append(student)

    def _why_waiting(self, status: Status, work: Work) -> Flag:
        chapter = status.assignment
        folder = self._course.path("submitted", chapter, status.student)
        pulled = work.attempts and status.handed_in == work.attempts[-1].time
        if (newer := unpulled(folder, work)) and (folder.exists() or not pulled):
            origin = read_origin(folder)  # Work from Canvas's zip has no time, but has a number.
            zipped = origin and not time_handed_in(folder) and upload_number(origin.name)
            if zipped not in {file.id for file in newer[-1].files}:
                return flag("canvas-newer", chapter=chapter)
        if status.state == "to mark":
            return flag("canvas-unmarked")
        if (
            status.final is not None
            and pulled
            and self._dated
            and (work.late or status.seconds_late)
        ):
            deadline = self._everyone.record.arranged.deadline_of(chapter, status.student)
            if deadline != work.due:
                return flag("canvas-due", chapter=chapter)
        return status.ungraded

    def _send(self, status: Status, work: Work) -> Send:
        push, (marks, feedback) = self._push, sent_before(status, self._target)
        after: CanvasMark = EXCUSED
        pages = {}
        if status.final is not None:
            earned = status.final + status.penalty if status.by_canvas else status.final
            after, pages = round(earned * push.points / push.out_of, 2), self._pages(status)
        ours = [names for names in work.attached if any(map(FEEDBACK.fullmatch, names))]
        deleted = {*pages} == {*feedback} and {*pages} not in ours
        if deleted or {*pages} in ours[-1:]:
            pages = {}
        for_missing = work.mark not in (None, EXCUSED) and not work.by_hand
        overwrites = not for_missing and work.mark not in (after, *marks)
        visible = work.posted or not self._target.post_manually
        return Send(work.mark, after, pages, overwrites, visible, work)

    def _pages(self, status: Status) -> dict[str, bytes]:
        """A page that named its student would undo anonymous grading. Canvas has no weights."""
        pages, name = {}, "you" if self._target.anonymous else status.student
        if given := status.missing_mark:
            template = TEMPLATES.get_template("missing.html")
            page = template.render(status=status, given=given).encode("utf-8", "replace")
            return {f"{status.assignment}-feedback-{_hash(page, 8)}.html": page}
        shown = replace(status, marks={n: replace(m, weight=1.0) for n, m in status.marks.items()})
        for master in self._everyone.masters:
            page = page_for(self._course, master, shown, name=name).encode("utf-8", "replace")
            pages[f"{master.name}-feedback-{_hash(page, 8)}.html"] = page
        return pages


def _keep_together(push: Push, members: dict[str, Work]) -> None:
    """Canvas gives one member's mark to all who are not excused, so it must be right for all."""
    sends = {student: push.changes[student] for student in members.keys() & push.changes.keys()}
    wanted = {
        student: sends[student].after if student in sends else work.mark
        for student, work in members.items()
    }
    sharing = {student for student, mark in wanted.items() if mark != EXCUSED}
    if len({wanted[each] for each in sharing}) > 1 or sharing - {*sends, *push.unchanged}:
        for student in sharing & sends.keys():
            del push.changes[student]
            push.held[student] = flag("canvas-group", others=some_of(sorted(sharing - {student})))


def in_words(mark: CanvasMark) -> str:
    return "no mark" if mark is None else mark if isinstance(mark, str) else f"{mark:g}"


def _hash(content: bytes, length: int) -> str:
    return hashlib.sha256(content).hexdigest()[:length]
