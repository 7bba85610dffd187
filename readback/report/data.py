"""What the report says about one notebook, gathered from the gradebook and the graded work."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice

from lab._lesson.records import Record
from lab._ui.view import View
from lab.checking import Mistake
from lab.checking.evidence import UNRECOGNISED
from readback.course.deadlines import in_words
from readback.flags import Flag
from readback.gradebook.chapters import ClassStatus
from readback.gradebook.status import MissingMark
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome
from readback.grading.papers import Paper, paper_from
from readback.masters.master import Master
from readback.monitor import UNWATCHED, Monitor
from readback.report.beliefs import Tally, tally_records
from readback.report.quizzes import QuestionFigures, question_figures
from readback.term.pages import outcome_of

MAX_BINS = 15
NOT_TRIED = Mistake("not-tried", "Not tried.", "")


@dataclass(frozen=True)
class Slip:
    exercise: str
    mistake: Mistake
    students: list[str]


@dataclass
class ReportData:
    """Students are given by id. `deadline` and `late` are as the page shows them.

    `marks` has the seconds late and the penalty as numbers. `ungraded` have no marks yet.
    `figures` has what a check measured for each student who has any, with no names.
    """

    master: Master
    deadline: str
    marks: dict[str, Marks]
    missing: list[str]
    tallies: list[Tally] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    late: dict[str, str] = field(default_factory=dict)
    flags: dict[str, list[Flag]] = field(default_factory=dict)
    ungraded: dict[str, Flag] = field(default_factory=dict)
    figures: list[dict[str, float]] = field(default_factory=list)
    missing_marks: dict[str, MissingMark] = field(default_factory=dict)
    papers: dict[str, Paper] = field(default_factory=dict)

    @property
    def questions(self) -> list[QuestionFigures]:
        """A quiz's."""
        return question_figures(self.master, self.papers)

    @property
    def title(self) -> str:
        return self.master.title

    @property
    def picture(self) -> View | None:
        draw = self.master.chapter.class_picture if self.master.chapter else None
        return draw(self.figures) if draw and self.figures else None

    @property
    def points(self) -> float:
        return sum(self.master.points.values())

    @property
    def median(self) -> float:
        return statistics.median([each.total for each in self.marks.values()] or [0])

    @property
    def waiting(self) -> dict[str, list[str]]:
        """The cells that each student waits to have marked by hand."""
        return {
            student: sorted(each.waiting) for student, each in self.marks.items() if each.waiting
        }

    @property
    def histogram(self) -> list[tuple[int, int]]:
        """The lowest score of each band, and how many are in it. Extra credit is in the last."""
        step = math.ceil((self.points + 1) / MAX_BINS)
        totals = (min(max(each.total, 0), self.points) for each in self.marks.values())
        counts = Counter(int(round(total, 2) // step) * step for total in totals)
        return [(low, counts[low]) for low in range(0, int(self.points) + 1, step)]

    @property
    def cell_means(self) -> dict[str, float]:
        """Each graded cell's mean, over those who have a mark for it."""
        means = {}
        for name in (name for name, points in self.master.points.items() if points):
            marked = [m for m in self.marks.values() if name not in m.unmarked]
            if marked:
                means[name] = statistics.mean(each.scores.get(name, 0) for each in marked)
        return means


def gather(everyone: ClassStatus, master: Master, monitor: Monitor = UNWATCHED) -> ReportData:
    course, due = everyone.record.course, everyone.record.arranged.deadlines.get(master.assignment)
    counted = {s: everyone.students[s] for s in everyone.having("to mark", "marked")}
    facts = ReportData(
        master,
        in_words(due, course.settings.timezone) if due else "",
        {student: each.marks[master.name] for student, each in counted.items()},
        everyone.having("missing"),
        ungraded={s: everyone.students[s].ungraded for s in everyone.having("ungraded")},
    )
    facts.missing_marks = {
        s: each.missing_mark for s, each in everyone.students.items() if each.missing_mark
    }
    facts.flags = {student: [why] for student, why in facts.ungraded.items()}
    records: dict[str, list[Record]] = defaultdict(list)
    slips: dict[tuple[str, Mistake], list[str]] = defaultdict(list)
    for student, status in monitor.each(counted.items(), "reading", master.name):
        outcome = outcome_of(course, master, student, status.results[master.name])
        if outcome.paper:
            facts.papers[student] = paper_from(outcome.paper)
        for record in outcome.records:
            records[record.question].append(record)
        measured = (each.result.figures for some in outcome.checks.values() for each in some)
        facts.figures += islice(filter(None, measured), 1)
        for made in _mistakes(master, outcome):
            slips[made].append(student)
        if status.flags:
            facts.flags[student] = status.flags
        if status.is_late:
            penalty, length = (
                facts.marks[student].penalty,
                _length(status.seconds_late) or "says Canvas",
            )
            if status.late_days:
                length += f", late days used: {status.late_days}"
            facts.late[student] = f"{length}, {penalty:g} points off" if penalty else length
    facts.figures.sort(key=lambda each: [*each.values()])
    asked = {name for test in master.tests for name in test.questions}
    questions = [q for q in master.chapter.questions if q.id in asked] if master.chapter else []
    tallies = (tally_records(question, records[question.id]) for question in questions)
    facts.tallies = sorted(tallies, key=lambda each: -each.share_wrong)
    found = (Slip(exercise, mistake, who) for (exercise, mistake), who in slips.items())
    facts.slips = sorted(found, key=lambda each: (-len(each.students), each.exercise))
    return facts


def _mistakes(master: Master, outcome: Outcome) -> list[tuple[str, Mistake]]:
    """Each once, however many checks it fails. A file that could not be read shows none.

    A failure with no diagnosis counts only if nothing else in that exercise has one.
    """
    found = []
    for name, some in outcome.checks.items() if outcome.file else ():
        for result in (each.result for each in some if each.result.state != "passed"):
            ours = master.chapter and result.check in master.chapter.check_by_id
            where = (
                master.chapter.exercise_of(result.check).name if master.chapter and ours else name
            )
            found.append((where, result.failure.mistake if result.failure else NOT_TRIED))
    named = {where for where, mistake in found if mistake != UNRECOGNISED}
    return [
        (at, each) for at, each in dict.fromkeys(found) if each != UNRECOGNISED or at not in named
    ]


def _length(seconds: float) -> str:
    days, minutes = divmod(math.ceil(seconds / 60), 24 * 60)
    parts = zip((days, *divmod(minutes, 60)), ("d", "h", "min"), strict=True)
    return " ".join(f"{count} {unit}" for count, unit in parts if count)
