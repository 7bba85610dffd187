"""A student's status in a chapter. Every page, file, panel and push shows this, and no other."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from readback.flags import NO_FLAG, OUR_TROUBLE, Flag, flag, flag_from
from readback.gradebook.hand_marks import Held
from readback.gradebook.late_days import late_cost
from readback.gradebook.lateness import Due, late_penalty
from readback.gradebook.record import ChapterRecord, History, Place
from readback.gradebook.results import digest_of
from readback.gradebook.tables import AttemptRow, DeliveryRow, ResultRow
from readback.gradebook.totals import Score
from readback.grading.marks import Marks
from readback.naming import some_of
from readback.text import printable

State = Literal["left out", "excused", "missing", "ungraded", "to mark", "marked"]


@dataclass(frozen=True)
class MissingMark:
    """What staff gave in place of work that never came. The student is shown the `reason`."""

    points: float
    reason: str
    by: str = ""


@dataclass
class Status:
    """`marks` and `results` are by notebook, as last graded. They count only if there is a `total`.

    `outdated` says why each notebook has no result for the `attempt` that counts, on today's
    basis. `by_canvas` says that the late penalty is the one that Canvas takes. `late_days` are
    those that this work spent. There is a `missing_mark` only for as long as the work is missing.

    `state` is missing, ungraded, to mark, marked, excused or left out. `total` is the points so
    far, less the late `penalty`, and `final` is None while an answer waits for a marker. `ungraded`
    is the flag that says why the work waits to be graded. `handed_in` is in UTC. `returned` says
    that the student holds feedback that says all this, and `to_return` that there is newer feedback
    to send.
    """

    student: str
    assignment: str
    attempt: AttemptRow | None = None
    handed_in: datetime | None = None
    due: Due | None = None
    dropped: bool = False
    left_out: bool = False
    excused: bool = False
    weight: float = 1.0
    out_of: float = 0.0
    late_days: int = 0
    missing_mark: MissingMark | None = None
    by_canvas: bool = False
    can_be_run: bool = False
    outdated: dict[str, Flag] = field(default_factory=dict)
    results: dict[str, ResultRow] = field(default_factory=dict)
    cells: dict[Place, Held] = field(default_factory=dict)
    marks: dict[str, Marks] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    deliveries: list[DeliveryRow] = field(default_factory=list)

    @cached_property
    def state(self) -> State:
        if self.dropped or (self.left_out and (self.outdated or not self.marks)):
            return "left out"
        if self.excused:
            return "excused"
        if self.outdated:
            return "ungraded"
        if not self.marks:
            return "missing"
        return "to mark" if any(each.waiting for each in self.marks.values()) else "marked"

    @property
    def ungraded(self) -> Flag:
        """Why their work waits to be graded. Empty if it does not."""
        return next(iter(self.outdated.values())) if self.state == "ungraded" else NO_FLAG

    @property
    def total(self) -> float | None:
        """The points so far, less the late penalty. Answers that wait for a marker add nothing."""
        if self.missing_mark:
            return self.missing_mark.points
        counts = self.state in ("to mark", "marked")
        return sum(each.total for each in self.marks.values()) if counts else None

    @property
    def final(self) -> float | None:
        """The total, once nothing waits for a marker. Only this may go to an LMS."""
        return None if self.state == "to mark" else self.total

    @property
    def score(self) -> Score | None:
        """What it adds to the term's total. Missing work adds 0, unless it is not due yet."""
        points = None if self.state == "to mark" and self.is_unscored else self.total
        if points is None and self.state == "missing" and (not self.due or self.due.is_past):
            points = 0.0
        return None if points is None else Score(points, self.out_of, self.weight)

    @property
    def is_unscored(self) -> bool:
        """Whether all of it waits for a marker, as work that was refused does."""
        return all(each.unmarked == each.scores.keys() for each in self.marks.values())

    @property
    def penalty(self) -> float:
        return sum(each.penalty for each in self.marks.values())

    @property
    def seconds_late(self) -> float:
        return self.due.seconds_late(self.handed_in) if self.due else 0.0

    @property
    def is_late(self) -> bool:
        """By our own clock, or on the word of an LMS."""
        return bool(self.seconds_late or self.by_canvas or (self.attempt and self.attempt.late))

    @property
    def is_imported(self) -> bool:
        return bool(self.attempt and self.attempt.source in ("canvas", "moodle", "folder"))

    @cached_property
    def digest(self) -> str:
        """Changes with whatever a student is told of their marks."""
        work = self.attempt and (self.attempt.digest, self.handed_in)
        told = {notebook: marks.told() for notebook, marks in sorted(self.marks.items())}
        facts: list[object] = [work, bool(self.outdated), self.excused, self.weight, told]
        if given := self.missing_mark:
            facts += [f"{given.points:.4f}", given.reason]
        return digest_of(facts)[:32]

    def score_as_given(self, given: DeliveryRow) -> Score | None:
        """What an earlier delivery said, at today's weight."""
        out_of = given.sent.get("out_of", self.out_of)
        return None if given.total is None else Score(given.total, out_of, self.weight)

    def holds_the_same(self, channel: str | None = None) -> bool | None:
        """Whether the last delivery, or that of one channel, says this. None if there is none."""
        given = [e for e in self.deliveries if e.done and channel in (None, e.channel)]
        if not given:
            return None
        if given[-1].digest is not None:
            return given[-1].digest == self.digest
        points = sum(round(each.total, 2) for each in self.marks.values())
        return not self.outdated and abs(points - (given[-1].total or 0)) < 0.005

    @property
    def returned(self) -> bool:
        """A page in the exchange is always in a student's view, so it too must say the same."""
        return bool(self.holds_the_same()) and self.holds_the_same("exchange") is not False

    @property
    def to_return(self) -> bool:
        return bool(self.marks) and not (self.left_out or self.outdated or self.returned)


def status(
    record: ChapterRecord, history: History, *, uncollected: bool = False, by_hand: bool = True
) -> Status:
    """`uncollected` says that newer work waits elsewhere. Without `by_hand`, no marker is heard."""
    student, chapter, arranged = history.student, record.assignment, record.arranged
    found = Status(
        student,
        chapter,
        attempt=_counting(history),
        due=arranged.due(chapter, student),
        dropped=student in arranged.dropped,
        left_out=student in arranged.left_out,
        excused=bool(arranged.get("excuse", chapter, student)),
        weight=arranged.weight(chapter),
        out_of=record.points,
        can_be_run=history.has_files and not history.unreadable,
        deliveries=history.deliveries,
    )
    found.handed_in = found.attempt.time if found.attempt else None
    if not (found.handed_in or found.is_imported) and history.submission:
        found.handed_in = history.submission.timestamp
    for notebook in record.masters or record.notebooks:
        if uncollected:
            found.outdated[notebook] = flag("new-work")
        elif why := history.unreadable or _why_outdated(record, history, found.attempt, notebook):
            found.outdated[notebook] = why
        if results := history.sound_results(notebook):
            found.results[notebook] = results[-1]
        if results and notebook in history.books:
            for place in (each for each in record.columns if each.notebook == notebook):
                held = record.held(history, place, results)
                found.cells[place] = held if by_hand else Held(held.key, student, held.automatic)
            found.marks[notebook] = _marks(record, found, notebook)
    for marks in found.marks.values():
        marks.ungraded = next(iter(found.outdated.values()), NO_FLAG)
    _penalise(record, found)
    found.flags = [*dict.fromkeys(_flags(history, found))]
    if given := arranged.get("missing", chapter, student):
        points = round((given.amount or 0) * found.out_of, 4)
        if found.state == "missing":
            found.missing_mark = MissingMark(points, given.text, given.by)
        elif found.attempt or found.outdated:
            found.flags.append(flag("no-longer-missing", points=points))
    return found


def _counting(history: History) -> AttemptRow | None:
    """The last attempt. If its files are gone, the last that was graded stands."""
    if history.has_files:
        return history.attempts[-1] if history.attempts else None
    graded = {
        r.work for notebook in [*history.results] for r in history.sound_results(notebook)[-1:]
    }
    return next((each for each in reversed(history.attempts) if each.digest in graded), None)


def _why_outdated(
    record: ChapterRecord, history: History, attempt: AttemptRow | None, notebook: str
) -> Flag:
    if attempt is None:
        return NO_FLAG
    if not (results := history.results[notebook]):
        return flag("not-graded")
    result, master = results[-1], record.masters.get(notebook)
    if not history.has_files:  # What was found stands, once its points are the master's.
        known = {
            at.cell: c.worth for at, c in record.columns.items() if at[0] == notebook and c.graded
        }
        return flag("new-master") if master and known != master.points else NO_FLAG
    if result.work != attempt.digest:
        return flag("new-work")
    for trouble in (each for each in result.flags if each["kind"] in OUR_TROUBLE):
        return flag_from(trouble)
    if not record.is_current(result):
        return flag("new-master")
    if master is None:
        return NO_FLAG
    worth = {at.cell: record.columns[at].worth for at in history.grades if at.notebook == notebook}
    if worth != master.points or notebook not in history.books:
        return flag("not-graded")
    is_stocks_zero = result.grader == "nbgrader" and not any(result.scores.values())
    return NO_FLAG if notebook in history.graded_notebooks or is_stocks_zero else flag("not-graded")


def _marks(record: ChapterRecord, found: Status, notebook: str) -> Marks:
    marks = Marks(
        seconds_late=found.seconds_late,
        handed_in=found.handed_in,
        excused=found.excused,
        weight=found.weight,
    )
    for (book, name), held in found.cells.items():
        column = record.columns[Place(book, name)]
        if book == notebook and held.key:
            given = held.automatic if held.score is None else held.score
            marks.scores[name] = 0.0 if given is None else given + held.extra_credit
            marks.worth[name] = column.worth
            if held.waiting:
                marks.waiting.add(name)
            if held.score is not None:
                marks.by_hand.add(name)
            if held.ticks and (rubric := record.rubrics.get(Place(book, name))):
                marks.ticks[name] = [(i.words, i.points) for i in rubric.ticked(held.ticks)]
            if held.reason:
                marks.reasons[name] = held.reason
        if book == notebook and held.comment:
            marks.comments[name] = held.comment
            if held.stale_comment:
                marks.stale_comments.add(name)
    return marks


def _penalise(record: ChapterRecord, found: Status) -> None:
    course, parts = record.course, found.marks.values()
    percent = record.arranged.canvas_deduction(found.assignment, found.student)
    if percent is None:
        if not found.seconds_late:
            return
        cost = late_cost(record.arranged, found.assignment, found.student, found.handed_in)
        found.late_days = cost.late_days
        for marks in parts:
            marks.late_days = cost.late_days
            if cost.percent is None:
                marks.penalty = late_penalty(course, found.student, marks.total, cost.seconds)
            else:
                score = max(marks.total, 0)
                marks.penalty = min(round(score * cost.percent / 100, 2), score)
        return
    found.by_canvas, floor = True, record.arranged.amount("floor", found.assignment) or 0
    points, earned = sum(sum(m.worth.values()) for m in parts), sum(m.total for m in parts)
    taken = max(min(points * percent / 100, earned - points * floor / 100), 0)
    for marks in parts if taken else ():
        marks.penalty = round(taken * marks.total / earned, 4)


def _flags(history: History, found: Status) -> Iterable[Flag]:
    if found.attempt and not history.has_files:
        yield flag("files-gone")
    for notebook, result in found.results.items():
        by_hand = found.marks[notebook].by_hand if notebook in found.marks else set()
        for each in map(flag_from, result.flags):
            if each.kind != "unsure" or each.facts["cell"] not in by_hand:
                yield each
    if found.attempt and found.due and not (found.handed_in or found.is_imported):
        yield flag("no-time")
    for (notebook, name), held in sorted(found.cells.items()):
        if held.score is not None and held.waiting:
            yield flag("stale-mark", cell=name)
        elif held.stale_comment:
            yield flag("stale-comment", cell=name)
        if (held.score or 0) > (worth := found.marks[notebook].worth.get(name, 0)):
            yield flag("over-maximum", cell=name, points=worth)


def remarks_on(assignment: str, statuses: Collection[Status]) -> list[Flag]:
    """What the instructor should know before these marks go anywhere."""

    def flagged(*kinds: str) -> list[Status]:
        counted = (each for each in statuses if each.total is not None)
        return [each for each in counted if any(f.kind in kinds for f in each.flags)]

    about = {
        "ungraded": [each for each in statuses if each.ungraded],
        "earlier-answer": flagged("stale-mark", "stale-comment"),
        "over-points": flagged("over-maximum"),
        "work-gone": flagged("files-gone"),
        "work-came": flagged("no-longer-missing"),
    }
    return [
        flag(kind, chapter=assignment, students=some_of([printable(e.student) for e in some]))
        for kind, some in about.items()
        if some
    ]
