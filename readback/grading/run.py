"""`readback grade`: a whole class, executed in parallel and recorded from one thread.

Marks are committed before the graded notebook is written, and only that notebook marks a
submission as done. So a run can be killed anywhere, and the next one finishes the job.
"""

import secrets
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from readback.course import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.grading.feedback import feedback_page
from readback.grading.gradebook import Entry, Marks, Recorder
from readback.grading.graded_notebook import graded_notebook
from readback.grading.grader import Grader
from readback.grading.master import Master, masters_of
from readback.grading.outcome import Outcome, read_outcome
from readback.grading.summary import Summary
from readback.progress import with_bar
from readback.roster.enrolling import enrolled
from readback.submissions.files import printable
from readback.submissions.intake import earlier_place
from readback.submissions.origin import ORIGIN, read_origin
from readback.submissions.submission import SECRET, TIMESTAMP, read_submission, stamp
from readback.term import exchange
from readback.term.importing import import_download

BATCH = 50
Item = TypeVar("Item")


@dataclass(frozen=True)
class Done:
    """One notebook of one student. `notebook` is None when the earlier result still holds."""

    entry: Entry
    notebook: str | None
    secret: bytes | None
    replaces_work: bool = False


def grade_class(
    course: Course,
    assignment: str,
    *,
    force: bool = False,
    download: Path | None = None,
    worksheet: Path | None = None,
) -> Summary:
    """Collect what is new, grade what has changed, and write everyone's feedback."""
    masters = masters_of(course, assignment)
    summary = Summary(assignment)
    with course.lock(), Grader(course) as grader, Recorder(course) as recorder:
        summary.warnings += filter(
            None, [grader.confinement_warning(), *map(version_warning, masters)]
        )
        for master in masters:
            recorder.register(master)
        extended = recorder.extensions(assignment)
        if exchange.in_use(course):
            exchange.run(exchange.step(course, "collect", assignment, update=True), "Collecting")
        if download:
            import_download(course, masters, download, worksheet, summary)
        students = _students(course, assignment, recorder, summary)
        known = {each.id for each in recorder.patiently(enrolled)}
        summary.missing = sorted(known - set(students))
        for nobody in sorted(extended.keys() - {each.casefold() for each in (*known, *students)}):
            summary.warnings.append(f"There is an extension for {nobody}, who is not in the class.")
        summary.has_deadline = bool(recorder.deadline(assignment))
        if not students and not summary.flags:
            place = course.path("submitted", assignment, "<student>")
            raise Problem(f"Nobody has handed in {assignment} yet. Work goes in {place}.")
        for master in masters:
            run = _Run(course, master, grader, force)
            finished = _in_parallel(run.grade, students, course.settings.workers)
            stream = iter(with_bar(finished, f"Grading {master.name}", len(students)))
            while batch := list(islice(stream, BATCH)):
                marks = recorder.record(master, [done.entry for done in batch])
                for done, theirs in zip(batch, marks, strict=True):
                    run.write(done, theirs)
                    origin = read_origin(course.path("submitted", assignment, done.entry.student))
                    summary.add(master, done.entry, theirs, origin, fresh=done.notebook is not None)
    return summary


def version_warning(master: Master) -> str:
    if not (master.mark and master.chapter) or master.mark.version in (
        None,
        master.chapter.version,
    ):
        return ""
    return (
        f"{master.file} was written for version {master.mark.version} of its questions and checks, "
        f"but version {master.chapter.version} is installed and was used. Look over the marks."
    )


def _students(course: Course, assignment: str, recorder: Recorder, summary: Summary) -> list[str]:
    excluded = course.directory.student_id_exclude.split(",")
    roster = None
    if not course.config.Autograde.get("create_student", True):
        roster = recorder.patiently(lambda gradebook: {each.id for each in gradebook.students})
    students = []
    for student in course.students("submitted", assignment):
        if student != printable(student) or len(student) > 128:
            summary.flag(
                printable(student)[:128], "Not graded: rename the folder to a student's id."
            )
        elif roster is not None and student not in roster:
            summary.flag(student, "Not graded: this id is not in the gradebook.")
        elif student not in excluded:
            students.append(student)
    return students


def _in_parallel(
    work: Callable[[str], Item], students: Iterable[str], workers: int
) -> Iterator[Item]:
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

    def _folder(self, step: str, student: str) -> Path:
        return self.course.path(step, self.master.assignment, student)

    def grade(self, student: str) -> Done:
        limit = self.course.settings.submission_mb
        submission = read_submission(self._folder("submitted", student), student, limit)
        earlier = read_outcome(self._folder("autograded", student) / self.master.file)
        secret, imported = submission.files.get(SECRET), ORIGIN in submission.files
        if earlier and not self.force and earlier.key == self.grader.key(submission, self.master):
            return Done(
                Entry(student, submission.timestamp, earlier, imported=imported), None, secret
            )
        graded = self.grader.grade(submission, self.master)
        entry = Entry(student, submission.timestamp, graded.outcome, imported=imported)
        resubmitted = earlier is not None and earlier.work != graded.outcome.work
        if earlier and resubmitted:
            entry = replace(entry, changed=_compare(earlier, graded.outcome, self.master))
        return Done(entry, graded_notebook(self.master, graded), secret, resubmitted)

    def write(self, done: Done, marks: Marks) -> None:
        student, master = done.entry.student, self.master
        graded, feedback = self._folder("autograded", student), self._folder("feedback", student)
        page = feedback_page(master, student, done.entry.outcome, marks)
        replace_file(feedback / f"{master.name}.html", page.encode("utf-8", "replace"))
        # nbgrader's release_feedback cannot do without either of these files.
        receipt = {TIMESTAMP: stamp(done.entry.timestamp)}
        if done.secret and done.secret.isascii():
            receipt[SECRET] = done.secret[:200]
        elif not (feedback / SECRET).exists():
            receipt[SECRET] = secrets.token_hex(32).encode()
        for name, content in receipt.items():
            replace_file(feedback / name, content)
            replace_file(graded / name, content)
        if done.replaces_work:
            (shelf := earlier_place(graded)).mkdir()
            shutil.copyfile(graded / master.file, shelf / master.file)
        if done.notebook is not None:
            replace_file(graded / master.file, done.notebook.encode())


def _compare(earlier: Outcome, now: Outcome, master: Master) -> frozenset[str]:
    """Flags a resubmission that is worse. Returns the cells whose hand marks need another look."""
    if now.automatic < earlier.automatic or (earlier.file and not now.file):
        now.flags.append(
            f"This resubmission earns {now.automatic:g} automatic points, and the one before it "
            f"earned {earlier.automatic:g}. The earlier work is kept."
        )
    differing = {
        name for name in master.stubs if earlier.answers.get(name) != now.answers.get(name)
    }
    if differing & master.code_stubs:
        differing |= {test.name for test in master.tests if not test.questions}
    return frozenset(differing)
