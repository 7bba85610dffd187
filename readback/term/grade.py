"""`readback grade`: a whole class, executed in parallel and recorded from one thread.

A graded notebook is written before its result is committed, and the next run takes in any that the
record lacks. So a run can be killed anywhere. Trouble with one student's work leaves that work
waiting, and the run goes on.
"""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from readback.course.folder import Course
from readback.errors import Cancelled, Problem, in_words
from readback.files import replace_file
from readback.flags import NO_FLAG, Flag, flag
from readback.gradebook import database
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.chapters import catch_up, updating
from readback.gradebook.enrolling import enrolled
from readback.gradebook.people import MAX_FIELD
from readback.gradebook.registering import register
from readback.gradebook.results import add_result, flag_if_worse
from readback.gradebook.rows import add_students
from readback.gradebook.status import Status
from readback.grading.graded_notebook import graded_notebook
from readback.grading.grader import Grader
from readback.grading.outcome import Outcome
from readback.masters.master import Master, masters_of, version_warning
from readback.monitor import UNWATCHED, Monitor
from readback.remedies import advice
from readback.submissions.arrival import Arrival, arrival_of
from readback.submissions.intake import earlier_place
from readback.submissions.spelling import respell, twins
from readback.submissions.submission import read_submission
from readback.term.collect import collect, import_download
from readback.term.pages import is_up_to_date, write_pages
from readback.term.summary import Summary
from readback.text import printable

BATCH, SMALL_BATCH = 50, 10
Item = TypeVar("Item")


@dataclass
class Ran:
    """One student's work, and the `outcomes` and graded `notebooks` of those that were run."""

    before: Status
    work: Arrival | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    notebooks: dict[str, bytes] = field(default_factory=dict)
    unreadable: Flag = NO_FLAG


def grade(
    course: Course,
    chapter: str | int,
    *,
    force: bool = False,
    download: Path | str | None = None,
    worksheet: Path | str | None = None,
    only: Collection[str] | None = None,
    monitor: Monitor = UNWATCHED,
) -> Summary:
    """Collect what is new, grade what has changed, and write everyone's feedback.

    `force` also regrades unchanged work. `download` is an LMS's zip of submissions, or a folder,
    and `worksheet` is Moodle's grading worksheet for it. `only` names the students to look at, if
    not all. Hand marks are kept.
    """
    if worksheet and not download:
        raise Problem(advice("A worksheet only explains a download.", "download"))
    assignment = course.assignment(chapter)
    with course.lock(f"grade {assignment}", monitor), Grader(course) as grader:
        grader.prepare(monitor)
        with ThreadPoolExecutor(1) as meanwhile:  # The first worker takes a moment to start.
            unconfined = meanwhile.submit(grader.confinement_warning)
            masters = masters_of(course, assignment)
        summary = Summary(assignment, sum(sum(each.points.values()) for each in masters))
        summary.warnings += filter(None, [unconfined.result(), *map(version_warning, masters)])
        register(course, masters)
        collect(course, masters, summary, only)
        if download:
            sheet = Path(worksheet).expanduser() if worksheet else None
            import_download(course, masters, Path(download).expanduser(), sheet, summary, monitor)
        statuses = catch_up(course, assignment, _class(course, summary, only), masters)
        if (
            only is None
            and not summary.flags
            and not any(s.attempt or s.outdated for s in statuses.values())
        ):
            place = str(course.path("submitted", assignment, "<student>"))
            raise Problem(advice(f"Nobody has handed in {assignment} yet.", "hand-in", place=place))
        run = _Run(course, masters, grader, force, summary, statuses)
        run.grade_all(monitor)
    summary.warnings += database.marks_elsewhere(course)
    for student, status in sorted(statuses.items()):
        summary.add(status, fresh=student in run.graded)
    return summary


def _class(course: Course, summary: Summary, only: Collection[str] | None) -> set[str]:
    """Those to look at. Whoever has handed in is enrolled, or else flagged."""
    assignment, anybody = summary.assignment, course.config.Autograde.get("create_student", True)
    with database.writing(course) as db:
        known, arranged = {each.id for each in enrolled(db)}, Arrangements(db, course)
        respell(course, assignment, known)
        summary.warnings += twins(known - arranged.left_out)
        strangers = {*course.students("submitted", assignment), *summary.ungraded} - known
        for student in sorted(strangers if only is None else strangers.intersection(only)):
            if student in arranged.left_out:
                continue
            if student != printable(student) or len(student) > MAX_FIELD:
                summary.flag(printable(student)[:MAX_FIELD], flag("bad-id"))
            elif anybody:
                known.add(student)
            else:
                summary.flag(student, flag("not-enrolled"))
        add_students(db, known)
    for nobody in sorted(
        arranged.configured(assignment).keys() - {*map(str.casefold, known | strangers)}
    ):
        summary.warnings.append(flag("stray-extension", student=nobody))
    summary.has_deadline = bool(arranged.deadlines.get(assignment))
    return (known if only is None else known.intersection(only)) - arranged.left_out


def _in_parallel(
    work: Callable[[Status], Item], students: Iterable[Status], workers: int
) -> Generator[Item, None, None]:
    """Results in order. Only so many are under way, so memory does not grow with the class."""
    pool = ThreadPoolExecutor(workers)
    under_way: deque[Future[Item]] = deque()
    try:
        for student in students:
            under_way.append(pool.submit(work, student))
            if len(under_way) > 2 * BATCH:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@dataclass
class _Run:
    course: Course
    masters: list[Master]
    grader: Grader
    force: bool
    summary: Summary
    statuses: dict[str, Status]
    graded: set[str] = field(default_factory=set)

    def grade_all(self, monitor: Monitor) -> None:
        """Many in one transaction. If the run is cancelled, what is finished is still recorded."""
        to_run, batch = [], list[Ran]()
        for status in self.statuses.values():
            if self._to_run(status):
                to_run.append(status)
            elif status.marks and not all(
                is_up_to_date(self.course, m, status) for m in self.masters
            ):
                self._write_pages(status, {})
        left = len(to_run)
        with closing(_in_parallel(self._run, to_run, self.course.settings.workers)) as finished:
            try:
                for ran in monitor.each(finished, "grading", self.summary.assignment, len(to_run)):
                    batch.append(ran)
                    left -= 1
                    # Batches shrink, so that few pages are left to write when the workers finish.
                    if len(batch) == BATCH or len(batch) >= max(left, SMALL_BATCH):
                        self._record(batch)
                        batch = []
            except Cancelled:
                self._record(batch)
                raise
        self._record(batch)

    def _to_run(self, status: Status) -> list[Master]:
        """A result from another grader is run once more, since its basis is only a guess."""
        return [
            master
            for master in (self.masters if status.can_be_run else ())
            if self.force
            or master.name in status.outdated
            or status.results[master.name].grader != "readback"
        ]

    def _run(self, status: Status) -> Ran:
        folder = self.course.path("submitted", status.assignment, status.student)
        try:
            submission = read_submission(folder, status.student, self.masters[0].room)
        except OSError as error:
            return Ran(status, unreadable=flag("trouble", reason=in_words(error)))
        ran = Ran(status, arrival_of(submission))
        for master in self._to_run(status):
            graded = self.grader.grade(submission, master)
            ran.outcomes[master.name] = graded.outcome
            if not graded.outcome.trouble:
                flag_if_worse(graded.outcome, status.results.get(master.name))
                ran.notebooks[master.name] = graded_notebook(master, graded).encode()
        return ran

    def _record(self, batch: list[Ran]) -> None:
        if not batch:
            return
        students = [ran.before.student for ran in batch]
        with updating(self.course, self.summary.assignment, students, self.masters) as update:
            for student, ran in zip(students, batch, strict=True):
                if ran.work is None:
                    self.summary.hold(student, ran.unreadable)
                    continue
                for name in ran.outcomes:
                    file = self._write_notebook(ran, name)
                    history = update.record.histories[student]
                    add_result(update.record, history, name, ran.work, ran.outcomes[name], file)
        self.statuses |= update.statuses
        self.graded.update(students)
        for student, ran in zip(students, batch, strict=True):
            if ran.work:
                self._write_pages(update.statuses[student], ran.outcomes)

    def _write_notebook(self, ran: Ran, name: str) -> bytes:
        """Returns what it wrote. One that was for other work is kept in .earlier/."""
        content, earlier = ran.notebooks.get(name, b""), ran.before.results.get(name)
        folder = self.course.path("autograded", self.summary.assignment, ran.before.student)
        path = folder / f"{name}.ipynb"
        try:
            if content and earlier and earlier.work != ran.outcomes[name].work and path.exists():
                replace_file(earlier_place(folder) / path.name, path.read_bytes())
            if content:
                replace_file(path, content)
        except OSError as error:
            ran.outcomes[name] = Outcome(flags=[flag("trouble", reason=in_words(error))])
            return b""
        return content

    def _write_pages(self, status: Status, outcomes: dict[str, Outcome]) -> None:
        try:
            write_pages(self.course, self.masters, status, outcomes)
        except OSError as error:
            self.summary.flag(status.student, flag("no-page", reason=in_words(error)))
