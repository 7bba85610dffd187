"""What a push would change in Canvas, and for whom it would send nothing. Nothing is written."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from lab._lesson.formats import Data
from readback.canvas.link import students_by_user
from readback.canvas.pull import unpulled
from readback.canvas.records import EXCUSED, Assignment, Mark, Work
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import NO_FLAG, Flag, flag
from readback.gradebook import notes
from readback.gradebook.recorder import Recorder
from readback.grading.feedback import feedback_page
from readback.lms.canvas import upload_number
from readback.marking.questions import outcome_in
from readback.naming import some_of
from readback.submissions.origin import read_origin
from readback.submissions.submission import time_handed_in
from readback.term.standing import Standing, standings, totals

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

    before: Mark
    after: Mark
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


def plan(
    course: Course, canvas: "Canvas", chapter: str, target: Assignment, overwrite: Collection[str]
) -> Push:
    if target.unfit:
        raise Problem(f"In Canvas, {target.name} {target.unfit}.")
    parts = standings(course, chapter) if course.has_gradebook else []
    if not any(part.marks or part.earlier for part in parts):
        raise Problem(f"Nothing is graded yet. Run `readback grade {chapter}` first.")
    if not (out_of := sum(sum(part.master.points.values()) for part in parts)):
        raise Problem(f"{chapter} is worth no points, so it has no mark to send.")
    if not (students := students_by_user(course)):
        raise Problem("No student has a Canvas id yet. Run `readback canvas roster` first.")
    if unknown := set(overwrite) - {*students.values()}:
        raise Problem(f"There is no student {min(unknown)!r}. Give the id that exports show.")
    deducts, by_user = canvas.deducts_for_lateness(), canvas.works(target)
    works = {students[user]: work for user, work in by_user.items() if user in students}
    push = Push(chapter, target.name, target.points, out_of, target.anonymous)
    with Recorder(course) as recorder:
        planner = _Planner(recorder, parts, target, works, deducts, push)
        here = {s for part in parts for s in (*part.marks, *part.waiting, *part.excused)}
        for student in sorted({*here, *works} - course.excluded):
            planner.add(student, overwrite=student in overwrite)
    for members in canvas.groups(target.group_set) if target.group_set else ():
        _keep_together(push, {students.get(u, u): by_user[u] for u in members & by_user.keys()})
    push.late = [student for student in push.late if student in push.changes]
    late_here = {s for part in parts for s, marks in part.marks.items() if marks.seconds_late}
    if spared := [student for student in push.late if student not in late_here]:
        push.flags.append(flag("canvas-extension", students=some_of(spared)))
    seen = (*push.changes, *push.missing)
    if passed := sorted(student for student in seen if works[student].ends_without_files):
        push.flags.append(flag("canvas-passed-over", students=some_of(passed)))
    return push


def sent_notes(recorder: Recorder, chapter: str, target: Assignment) -> dict[str, Data]:
    """By student, the `marks` that Canvas may hold from us, and the `feedback` last sent."""
    found = recorder.patiently(lambda book: notes.read(book.db, "pushed", assignment=chapter))
    return {about.student: note for about, note in found.items() if note["to"] == target.id}


class _Planner:
    def __init__(
        self,
        recorder: Recorder,
        parts: Sequence[Standing],
        target: Assignment,
        works: dict[str, Work],
        deducts: bool,
        push: Push,
    ) -> None:
        self._recorder, self._parts, self._target = recorder, parts, target
        self._works, self._deducts, self._push = works, deducts, push
        self._totals, self._sent = totals(parts), sent_notes(recorder, push.assignment, target)
        self._dated = any(work.due for work in works.values())

    def add(self, student: str, *, overwrite: bool) -> None:
        push, work = self._push, self._works.get(student)
        excused = student in self._parts[0].excused
        if not work:
            push.held[student] = flag("canvas-unknown")
        elif not excused and (why := self._why_waiting(student, work)):
            push.held[student] = why
        elif not excused and student not in self._totals:
            if work.mark == EXCUSED and EXCUSED in self._sent.get(student, {}).get("marks", ()):
                push.held[student] = flag("canvas-unexcused")
            else:
                push.missing.append(student)
        else:
            send = self._send(student, work, excused=excused)
            if send.overwrites and not overwrite:
                marks = {"theirs": in_words(send.before), "ours": in_words(send.after)}
                push.held[student] = flag("canvas-changed", student=student, **marks)
            elif send.before != send.after or send.feedback or not (work.current or excused):
                push.changes[student] = send
            else:
                push.unchanged.append(student)

    def _why_waiting(self, student: str, work: Work) -> Flag:
        course, chapter = self._parts[0].course, self._push.assignment
        folder = course.path("submitted", chapter, student)
        if newer := unpulled(folder, work):
            origin = read_origin(folder)  # Work from Canvas's zip has no time, but has a number.
            zipped = origin and not time_handed_in(folder) and upload_number(origin.name)
            if zipped not in {file.id for file in newer[-1].files}:
                return flag("canvas-newer", chapter=chapter)
        for part in self._parts:
            if student in part.waiting:
                return part.waiting[student]
            if (marks := part.marks.get(student)) and marks.waiting:
                return flag("canvas-unmarked")
            pulled = marks and work.attempts and marks.handed_in == work.attempts[-1].time
            if marks and pulled and self._dated and (work.late or marks.seconds_late):
                deadline = self._recorder.deadline_of(chapter, student, part.deadline)
                if deadline != work.due:
                    return flag("canvas-due", chapter=chapter)
        return NO_FLAG

    def _send(self, student: str, work: Work, *, excused: bool) -> Send:
        push, sent = self._push, self._sent.get(student, {})
        after: Mark = EXCUSED
        pages = {}
        if not excused:
            total, theirs = self._totals[student], self._deducts and work.late
            push.late += [student] * theirs
            earned = total.total + total.penalty * theirs
            after = round(earned * push.points / push.out_of, 2)
            pages = self._pages(student, penalty=not theirs)
        ours = [names for names in work.attached if any(map(FEEDBACK.fullmatch, names))]
        deleted = {*pages} == {*sent.get("feedback", ())} and {*pages} not in ours
        if deleted or {*pages} in ours[-1:]:
            pages = {}
        for_missing = work.mark not in (None, EXCUSED) and not work.by_hand
        overwrites = not for_missing and work.mark not in (after, *sent.get("marks", [None]))
        visible = work.posted or not self._target.post_manually
        return Send(work.mark, after, pages, overwrites, visible, work)

    def _pages(self, student: str, *, penalty: bool) -> dict[str, bytes]:
        """A page that named its student would undo anonymous grading."""
        pages, name = {}, "you" if self._target.anonymous else student
        for part in (each for each in self._parts if student in each.marks):
            master, marks = part.master, part.marks[student]
            graded = part.course.path("autograded", master.assignment, student) / master.file
            shown = replace(marks, penalty=marks.penalty * penalty, weight=1.0)
            text = feedback_page(master, name, outcome_in(graded, master), shown)
            page = text.encode("utf-8", "replace")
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


def in_words(mark: Mark) -> str:
    return "no mark" if mark is None else mark if isinstance(mark, str) else f"{mark:g}"


def _hash(content: bytes, length: int) -> str:
    return hashlib.sha256(content).hexdigest()[:length]
