"""From one submission to its outcome. `readback grade` and `nbgrader autograde` both use this."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Self

from lab._lesson.answers import counted
from lab._lesson.questions import taking_part
from lab._ui.cards import check_text
from lab.checking import CheckFault, Exercise
from lab.checking.evidence import ENDLESS, RAISED, UNRECOGNISED
from readback.course.folder import Course
from readback.errors import CannotConfine, Problem, Trouble, in_words
from readback.flags import NO_FLAG, UNREAD, Flag, flag
from readback.grading.doubts import note_doubts
from readback.grading.file_views import texts_of
from readback.grading.in_order import Retrial, WorkFolder
from readback.grading.outcome import Outcome, for_student
from readback.grading.quiz import mark_paper
from readback.grading.scenarios import STOPS, Results, Sessions, Trial
from readback.masters.master import Master
from readback.monitor import Monitor
from readback.reading.notebook import Notebook, cell_from
from readback.sandbox import allowance
from readback.sandbox.workers import Workers
from readback.submissions.answers import answer_in_order, answers_in
from readback.submissions.finding import FoundWork, find_work
from readback.submissions.origin import ORIGIN
from readback.submissions.submission import SECRET, TIMESTAMP, Submission

if TYPE_CHECKING:
    from readback.grading.own_tests import OwnTests

TRIES = 2


@dataclass
class Graded:
    """`outputs` are for the instructor's copy, by cell id. They may show hidden values."""

    outcome: Outcome
    outputs: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    extra_cells: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


class Grader:
    """Safe to use from several threads at once."""

    def __init__(self, course: Course) -> None:
        self._course, self.settings = course, course.settings
        self._workers = Workers(allowance.for_checks(course))
        self._kernel_policy = allowance.for_kernels(course)
        self._controls: dict[tuple[Master, str], Results] = {}
        self._own_tests: dict[Master, OwnTests] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.__exit__(*error)

    def prepare(self, monitor: Monitor) -> None:
        self._workers.prepare(monitor)

    def confinement_warning(self) -> Flag:
        """Empty unless some code may run unconfined. Raises Trouble if confinement is broken."""
        self._workers.verify()
        is_open = self._workers.policy.trusted and not self._workers.is_native
        return flag("unconfined") if is_open else NO_FLAG

    def grade(self, submission: Submission, master: Master) -> Graded:
        """Whatever is in the submission, this returns. An outcome with `trouble` is no mark."""
        why = next((each for each in submission.flags if each.kind == "not-copied"), NO_FLAG)
        for _ in range(0 if why else TRIES):
            try:
                if master.generators:
                    return Graded(mark_paper(self._course, submission, master))
                if submission.refused:
                    work = FoundWork("", answers_in(Notebook(), master))
                else:
                    work = find_work(submission.files, master)
                return self._grade(submission, master, work)
            except CannotConfine as trouble:
                why = flag("cannot-confine", reason=trouble.reason)
                break
            except Trouble as trouble:
                why = flag("interrupted" if trouble.by_code else "trouble", reason=trouble.reason)
            except CheckFault as fault:
                why = flag("check-fault", fault=f"{fault!s:.300}")
            except Problem:
                raise
            except OSError as error:
                why = flag("trouble", reason=in_words(error))
            except Exception as error:
                why = flag("grader-failed", error=f"{error!r:.200}")
        return Graded(Outcome(flags=[why]))

    def _grade(self, submission: Submission, master: Master, work: FoundWork) -> Graded:
        answers = work.answers
        outcome = Outcome(
            basis=master.basis,
            work=submission.digest,
            file=work.file or next(iter(work.project.found.values()), ""),
            files=texts_of(work.project, master),
            answers=dict(answers.given),
            pictures=answers.pictures,
            notes=list(answers.notes),
            flags=[*submission.flags, *work.flags],
        )
        tests = {test.name for test in master.tests}
        is_unread = any(each.kind in UNREAD for each in outcome.flags)
        for name in master.points:
            is_blank = not work.is_found or (name in master.stubs and name not in answers.given)
            outcome.scores[name] = 0.0 if name in tests or (is_blank and not is_unread) else None
        note_doubts(master, work, outcome)
        graded = Graded(outcome)
        stopped = self._run_checks(submission, master, work, graded) if master.chapter else set()
        _mark_predictions(master, work, graded)
        if work.is_found and (not master.chapter or any(test.own for test in master.tests)):
            self.own_tests(master).run(submission.files, work, stopped, graded)
        return graded

    def own_tests(self, master: Master) -> "OwnTests":
        from readback.grading.own_tests import OwnTests

        if master not in self._own_tests:
            self._own_tests.setdefault(master, OwnTests(self._course, master))
        return self._own_tests[master]

    def _run_checks(
        self, submission: Submission, master: Master, work: FoundWork, graded: Graded
    ) -> set[str]:
        """Returns the exercises that had to be stopped."""
        answers, outcome, stopped = work.answers, graded.outcome, set()
        assert master.chapter and answers.code
        results: Results = {}
        sessions: Sessions = self._workers
        if self.settings.use_kernel:
            from readback.grading.kernel_sessions import Kernels

            sessions = Kernels(replace(self._kernel_policy, seconds=self.settings.seconds))
        files = partial(_files_beside, work.file, submission, master)
        chapter = master.chapter.as_of(mark.version if (mark := answers.notebook.mark) else None)
        trial = Retrial(Trial(sessions, chapter), self._workers, answers.code, files)
        notes: list[str] = []
        for exercise in master.exercises:
            pick = answers.picks[exercise.name]
            verdict = trial.run(exercise, pick, master.cases_of(exercise), partial(_worth, master))
            found = verdict.results
            self._rule_out_our_fault(sessions, master, exercise, found)
            results |= found
            notes += [note for note in verdict.notes if note not in notes]
            for limit in sorted(verdict.limits):
                outcome.flags.append(flag("limit", what=exercise.name, limit=limit))
            # An exception's own words may quote a hidden value.
            faults = {r.failure.fault.partition(": ")[0] for r in found.values() if r.failure}
            outcome.flags += [
                flag("diagnosis-fault", fault=each) for each in sorted(faults) if each
            ]
            mistakes = {r.failure.mistake for r in found.values() if r.failure}
            for stop in mistakes & {*STOPS.values(), ENDLESS}:
                stopped.add(exercise.name)
                outcome.flags.append(flag("stopped", exercise=exercise.name, why=stop.title))
            if verdict.stop is not None:
                outcome.notes = [note for note in outcome.notes if note not in answers.notes]
                outcome.notes.append(verdict.how(exercise))
                outcome.answers[exercise.name] = answer_in_order(
                    exercise.name, answers.code, verdict.stop, submission.files, master
                )
            elif pick.overridden:
                outcome.flags.append(flag("overridden", exercise=exercise.name))
        outcome.notes += notes
        errors = [result.failure.error for result in results.values() if result.failure]
        if notes and any(error.startswith("NameError") for error in errors):
            outcome.flags.append(flag("skipped-line", note=notes[0]))
        for test in (test for test in master.tests if test.cases):
            failing = [case for case in test.cases if results[case].state != "passed"]
            outcome.scores[test.name] = 0.0 if failing else test.points
            telling = min(failing or test.cases, key=lambda case: (case.secret, case.hidden))
            # What the last call measured counts: in a test with a hidden part, that is hidden.
            told = replace(results[telling], figures=results[test.cases[-1]].figures)
            outcome.checks[test.name] = [for_student(told, hidden=telling.secret)]
            texts = {check_text(results[case]): case in failing for case in test.cases}
            graded.outputs[test.name] = [
                stream(text + "\n", "stderr" if bad else "stdout") for text, bad in texts.items()
            ]
        return stopped

    def _rule_out_our_fault(
        self, sessions: Sessions, master: Master, exercise: Exercise, found: Results
    ) -> None:
        """An unexplained failure is the check's own if the master's solution fails just so."""
        assert master.chapter
        for case, result in found.items():
            if not result.failure or result.failure.mistake not in (RAISED, UNRECOGNISED):
                continue
            if (key := (master, exercise.name)) not in self._controls:
                solved = Notebook([*map(cell_from, master.original.cells)])
                pick = answers_in(solved, master).picks[exercise.name]
                self._controls[key] = Trial(sessions, master.chapter).run(exercise, pick, [*found])
            if self._controls[key][case].failure == result.failure:
                raise Trouble(
                    f"the check {case.check.id} fails in the same way on the master's own "
                    "solution, so mend one of the two"
                )
            bad = [c for c in master.passable(exercise) if self._controls[key][c].failure]
            if case.generated and bad:
                raise Trouble(
                    f"the master's own solution fails the check {bad[0].check.id}, so it cannot "
                    "say what generated cases should give. Mend one of the two"
                )


def _worth(master: Master, results: Results) -> float:
    """The points of the tests that these results do not fail."""
    failing = {case for case, result in results.items() if result.state != "passed"}
    return sum(test.points for test in master.tests if failing.isdisjoint(test.cases))


def _files_beside(notebook: str, submission: Submission, master: Master) -> WorkFolder:
    """What was handed in, and the master's files, which no student's can replace."""
    place = PurePosixPath(notebook)
    ours = {notebook, TIMESTAMP, SECRET, ORIGIN, *map(str, place.parents)}  # A parent may be a zip.
    theirs = {path: content for path, content in submission.files.items() if path not in ours}
    starter, given = (
        {str(place.parent / path): content for path, content in each.items()}
        for each in (master.files.starter, master.files.support)
    )
    return WorkFolder(starter | theirs | given, str(place.parent))


def stream(text: str, name: str = "stdout") -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text}


def _mark_predictions(master: Master, work: FoundWork, graded: Graded) -> None:
    for test in (test for test in master.tests if test.questions):
        assert master.chapter
        first = counted(work.records, master.chapter.id, master.chapter.question_by_id)
        records = [first[name] for name in test.questions if name in first]
        committed = sum(record.answered for record in records)
        skipped = f" {len(records) - committed} skipped." if committed < len(records) else ""
        score = taking_part(committed, len(test.questions), test.points)
        if committed < len(test.questions):
            graded.outcome.flags += [f for f in work.unread if f not in graded.outcome.flags]
        graded.outcome.records += records
        graded.outcome.scores[test.name] = score
        graded.outputs[test.name] = [
            stream(f"{committed} of {len(test.questions)} predictions committed.{skipped}\n"),
            {
                "output_type": "execute_result",
                "execution_count": None,
                "data": {"text/plain": str(score)},
                "metadata": {},
            },
        ]
