"""`readback grade`: a whole class, executed in parallel and recorded from one thread.

Marks are committed before the graded notebook is written, and only that notebook marks a
submission as done. So a run can be killed anywhere, and the next one finishes the job.
Trouble with one student's work leaves that work waiting, and the run goes on.
"""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Cancelled, Problem, in_words
from readback.files import replace_file
from readback.flags import OUR_TROUBLE, Flag, flag
from readback.gradebook.enrolling import enrolled
from readback.gradebook.people import MAX_FIELD
from readback.gradebook.recorder import Entry, Recorder
from readback.grading.graded_notebook import graded_notebook, with_outcome
from readback.grading.grader import Graded, Grader
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master, masters_of, version_warning
from readback.monitor import UNWATCHED, Monitor
from readback.submissions.intake import NotTakenIn
from readback.submissions.origin import ORIGIN, read_origin
from readback.submissions.spelling import respell, twins
from readback.submissions.submission import (
    SECRET,
    TIMESTAMP,
    from_later_readback,
    read_receipt,
    read_submission,
    stamp,
)
from readback.term.collect import import_download
from readback.term.pages import write_feedback
from readback.term.regrading import compare, shelve
from readback.term.settled import Settled
from readback.term.standing import missing
from readback.term.summary import Summary
from readback.text import printable

BATCH = 50
LONG_AGO = datetime(1970, 1, 1)
"""The time on a result that is no mark. nbgrader redoes whatever is older than its submission."""
Item = TypeVar("Item")


@dataclass(frozen=True)
class Done:
    """One notebook of one student. `notebook` is None when the earlier result still holds.

    `looks` is how the work looked before it was read.
    """

    entry: Entry
    notebook: str | None
    secret: bytes | None
    replaces_work: bool = False
    looks: str = ""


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
        raise Problem("--worksheet explains a download. Give that with --from.")
    assignment = course.assignment(chapter)
    summary = Summary(assignment)
    lock = course.lock(f"grade {assignment}", monitor)
    with lock, Grader(course) as grader, Recorder(course) as recorder:
        with ThreadPoolExecutor(1) as meanwhile:  # The first worker takes a moment to start.
            unconfined = meanwhile.submit(grader.confinement_warning)
            masters = masters_of(course, assignment)
        summary.warnings += filter(None, [unconfined.result(), *map(version_warning, masters)])
        for master in masters:
            recorder.register(master)
        extended = recorder.extensions(assignment)
        if exchange.in_use(course):
            _collect(course, masters, summary, only)
        if download:
            sheet = Path(worksheet).expanduser() if worksheet else None
            import_download(course, masters, Path(download).expanduser(), sheet, summary, monitor)
        known = {each.id for each in recorder.patiently(enrolled)}
        respell(course, assignment, known)
        summary.warnings += twins(known - course.excluded)
        students = _students(course, assignment, known, summary, only)
        summary.missing = missing(
            course, assignment, known - summary.ungraded.keys(), recorder.excused(assignment)
        )
        for nobody in sorted(extended.keys() - {each.casefold() for each in (*known, *students)}):
            summary.warnings.append(flag("stray-extension", student=nobody))
        summary.has_deadline = bool(recorder.deadline(assignment))
        if not students and not summary.flags and only is None:
            place = course.path("submitted", assignment, "<student>")
            raise Problem(f"Nobody has handed in {assignment} yet. Work goes in {place}.")
        for master in masters:
            summary.expect(master)
            settled = Settled(course, master, grader.basis(master))
            run = _Run(course, master, grader, force, settled)
            rest = run.pass_over_settled(students, recorder, summary) if only is None else students
            with closing(_in_parallel(run.grade, rest, course.settings.workers)) as finished:
                run.record_all(
                    monitor.each(finished, "grading", master.name, len(rest)), recorder, summary
                )
            if only is None:
                settled.save()
        summary.totals = dict(sorted(summary.totals.items()))
    return summary


def _collect(
    course: Course, masters: list[Master], summary: Summary, only: Collection[str] | None
) -> None:
    try:
        step = exchange.step(course, "collect", summary.assignment, update=True)
        step.masters, step.only = masters, only
        exchange.run(step, "Collecting")
    except NotTakenIn as failed:
        for student, why in failed.reasons.items():
            summary.hold(student, why)


def _students(
    course: Course, assignment: str, known: set[str], summary: Summary, only: Collection[str] | None
) -> list[str]:
    """Those whose work is to be graded. Whoever is left out without being excluded is flagged."""
    anybody = course.config.Autograde.get("create_student", True)
    students, handed = [], set(course.students("submitted", assignment)) - course.excluded
    for student in sorted(handed if only is None else handed.intersection(only)):
        if student != printable(student) or len(student) > MAX_FIELD:
            summary.flag(printable(student)[:MAX_FIELD], flag("bad-id"))
        elif not anybody and student not in known:
            summary.flag(student, flag("not-enrolled"))
        elif later := from_later_readback(course.path("submitted", assignment, student)):
            summary.hold(student, later)
        else:
            students.append(student)
    return students


def _in_parallel(
    work: Callable[[str], Item], students: Iterable[str], workers: int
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


@dataclass(frozen=True)
class _Run:
    course: Course
    master: Master
    grader: Grader
    force: bool
    settled: Settled

    def _folder(self, step: str, student: str) -> Path:
        return self.course.path(step, self.master.assignment, student)

    def pass_over_settled(
        self, students: list[str], recorder: Recorder, summary: Summary
    ) -> list[str]:
        """Returns the others."""
        everyone = recorder.settle(self.master) if self.settled and not self.force else {}
        rest = []
        for student in students:
            if (marks := everyone.get(student)) and self.settled.holds(student, marks):
                entry = Entry(student, marks.handed_in, Outcome())
                origin = read_origin(self._folder("submitted", student))
                summary.add(self.master, entry, marks, origin, fresh=False)
            else:
                rest.append(student)
        return rest

    def grade(self, student: str) -> Done:
        looks = self.settled.work_of(student)
        return replace(self._grade(student), looks=looks)

    def _grade(self, student: str) -> Done:
        limit = self.course.settings.submission_mb
        try:
            submission = read_submission(self._folder("submitted", student), student, limit)
        except OSError as error:
            outcome = Outcome(flags=[flag("trouble", reason=in_words(error))])
            return Done(Entry(student, None, outcome), None, None)
        earlier = read_outcome(path := self._folder("autograded", student) / self.master.file)
        secret, imported = submission.files.get(SECRET), ORIGIN in submission.files
        if earlier and not self.force and earlier.key == self.grader.key(submission, self.master):
            return Done(
                Entry(student, submission.timestamp, earlier, imported=imported), None, secret
            )
        graded = self.grader.grade(submission, self.master)
        entry = Entry(student, submission.timestamp, graded.outcome, imported=imported)
        if graded.outcome.trouble:
            return Done(entry, None, secret)
        other = not earlier or earlier.work != graded.outcome.work
        entry = replace(entry, changed=compare(path, graded.outcome, self.master))
        return Done(entry, graded_notebook(self.master, graded), secret, other)

    def record_all(self, finished: Iterable[Done], recorder: Recorder, summary: Summary) -> None:
        """Many in one transaction. If the run is cancelled, what is finished is still recorded."""
        batch: list[Done] = []
        try:
            for done in finished:
                batch.append(done)
                if len(batch) == BATCH:
                    self._record(batch, recorder, summary)
                    batch = []
        except Cancelled:
            self._record(batch, recorder, summary)
            raise
        self._record(batch, recorder, summary)

    def _record(self, batch: list[Done], recorder: Recorder, summary: Summary) -> None:
        for entry in (done.entry for done in batch if done.entry.outcome.trouble):
            summary.hold(entry.student, entry.outcome.trouble)
            recorder.add_student(entry.student)
            with suppress(OSError):
                self._hold(entry.student, entry.outcome.trouble)
        batch = [done for done in batch if not done.entry.outcome.trouble]
        everyone = recorder.record(self.master, [done.entry for done in batch])
        for done, marks in zip(batch, everyone, strict=True):
            try:
                self._write(done, marks)
            except OSError as error:
                summary.hold(done.entry.student, flag("trouble", reason=in_words(error)))
            else:
                # What `pass_over_settled` takes for granted.
                if not done.entry.outcome.flags and done.entry.timestamp == marks.handed_in:
                    self.settled.add(done.entry.student, done.looks, marks)
            origin = read_origin(self._folder("submitted", done.entry.student))
            summary.add(self.master, done.entry, marks, origin, fresh=done.notebook is not None)

    def _hold(self, student: str, why: Flag) -> None:
        """Say that this work waits. An earlier result stays, to compare the next one with."""
        path = self._folder("autograded", student) / self.master.file
        if earlier := read_outcome(path):
            others = [each for each in earlier.flags if each.kind not in OUR_TROUBLE]
            outcome = replace(earlier, key="", flags=[why, *others])
            notebook = with_outcome(path.read_bytes(), outcome)
        else:
            outcome = Outcome(flags=[why])
            notebook = graded_notebook(self.master, Graded(outcome))
        replace_file(path, notebook.encode())
        receipt = read_receipt(self._folder("submitted", student)) | {TIMESTAMP: stamp(LONG_AGO)}
        write_feedback(self.course, self.master, student, outcome, Marks(), receipt)

    def _write(self, done: Done, marks: Marks) -> None:
        entry, master = done.entry, self.master
        receipt = {TIMESTAMP: stamp(entry.timestamp), SECRET: done.secret or b""}
        write_feedback(self.course, master, entry.student, entry.outcome, marks, receipt)
        graded = self._folder("autograded", entry.student)
        if done.replaces_work:
            shelve(graded / master.file, entry.outcome)
        if done.notebook is not None:
            replace_file(graded / master.file, done.notebook.encode())
