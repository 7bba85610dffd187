"""`readback chapter test`. Each step yields what there is to mend, in plain words."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

import nbformat
from nbformat import NotebookNode

from lab._lesson.records import CHECK_MIME
from lab.checking import CheckFault
from lab.quiz.trial import faults_of
from readback.authoring import known
from readback.authoring.generators import confused_beliefs, misplaced, unmarked
from readback.authoring.rerunning import unsteady
from readback.authoring.shape import misfits, unmarkable
from readback.course.folder import GENERATORS, Course
from readback.errors import Problem
from readback.grading.grader import Grader
from readback.grading.outcome import Outcome
from readback.grading.scenarios import Sessions
from readback.masters.build import convert
from readback.masters.cells import cell_name, grade_id
from readback.masters.edits import holding, solutions_in_files
from readback.masters.handout import ANSWER_TAG
from readback.masters.leaks import RefuseLeaks
from readback.masters.master import Master, masters_of
from readback.masters.running import RunAll, errors_in, run_all
from readback.quiz import bank
from readback.sandbox.allowance import for_checks
from readback.sandbox.workers import Workers
from readback.submissions.submission import Submission


@dataclass(frozen=True)
class ChapterStep:
    """Something that should be true of a chapter. It is, if there is nothing to `mend`."""

    chapter: str
    claim: str
    mend: list[str]


def tested(course: Course, chapter: str | None = None) -> Iterator[ChapterStep]:
    """Test one chapter, or all of the course's. Nothing in the course is changed."""
    names = [course.assignment(chapter)] if chapter else course.assignments()
    with Grader(course) as grader, Workers(for_checks(course)) as workers:
        for name in names:
            try:
                masters = [master for master in masters_of(course, name) if master.chapter]
            except Problem as problem:
                yield ChapterStep(name, "It loads.", [str(problem)])
                continue
            if chapter and not masters:
                raise Problem(
                    f"{name} is not a chapter, as no cell calls `lab.lesson`. "
                    "Try it with `nbgrader validate`."
                )
            for master in masters:
                yield from _steps(course, master, grader, workers)
    yield from generators_tested(course, names[0] if chapter else None)


def generators_tested(course: Course, chapter: str | None = None) -> Iterator[ChapterStep]:
    """The course's own quiz generators, for one chapter or for all."""
    try:
        every, found = bank.generators(course), bank.own_generators(course)
    except Problem as problem:
        yield ChapterStep(GENERATORS, "They load.", [str(problem)])
        return
    if empty := [*unmarked(course.root / GENERATORS, dict(found))]:
        yield ChapterStep(GENERATORS, "They load.", empty)
    for each in dict.fromkeys(each for _, each in found if chapter in (None, each.chapter)):
        mend = [*faults_of(each), *confused_beliefs(each, every.values())]
        yield ChapterStep(GENERATORS, f"{each.id} makes fair questions.", mend)


def _steps(
    course: Course, master: Master, grader: Grader, workers: Sessions
) -> Iterator[ChapterStep]:
    def step(claim: str, *finders: Callable[[], Iterable[str]]) -> ChapterStep:
        mend: list[str] = []
        try:
            for find in finders:
                mend += find()
        except (Problem, CheckFault) as error:
            mend.append(str(error))
        return ChapterStep(master.assignment, claim, list(dict.fromkeys(mend)))

    def each_answer() -> Iterator[str]:
        answers = known.known_answers(master)
        for exercise in master.exercises:
            if len({bool(a.mistake) for a in answers if a.exercise == exercise.name}) < 2:
                yield f"Add a right and a wrong answer for `{exercise.name}` to {known.KNOWN}."
        for answer in answers:
            yield from known.misjudged(workers, master, answer)

    def each_exercise(find: Callable[..., Iterator[str]]) -> Callable[[], list[str]]:
        return lambda: [text for one in master.exercises for text in find(workers, master, one)]

    yield (fit := step("The master and its module fit.", lambda: misfits(master)))
    if fit.mend:
        return
    full_marks = "The master runs, and gets full marks."
    if (solved := step(full_marks, each_exercise(known.solution_fails))).mend:
        yield solved  # Every later step takes the solutions and the checks on trust.
        return
    yield step(
        full_marks,
        lambda: marks_lost(master, grader),
        lambda: master_faults(course, master, run_master(course, master)),
    )
    yield step(
        "Each experiment gives the same result after Run All.", lambda: unsteady(course, master)
    )
    yield step(
        "The handout runs, and gets no marks.",
        lambda: handout_faults(
            master, run_all(course, master.handout.cells, master.files.handed_out)
        ),
        lambda: marks_given(master, grader),
        each_exercise(known.stub_earns),
    )
    yield step("Each known answer gets its diagnosis.", each_answer)
    yield step("An endless loop is stopped.", each_exercise(known.loop_unstopped))
    yield step("Each mark scheme makes a rubric.", lambda: unmarkable(master))
    yield step("Nothing leaks.", lambda: leaks(course, master))


def run_master(course: Course, master: Master, more: dict[str, bytes] | None = None) -> RunAll:
    """With the code in its worked answers after everything else, and `more` files beside it."""
    cells = list(master.original.cells)
    for cell in (each for each in master.original.cells if each.cell_type == "markdown"):
        if ANSWER_TAG in cell.metadata.get("tags", []):
            blocks = re.findall(r"(?s)```python\n(.*?)```", cell.source)
            cells += [nbformat.v4.new_code_cell(code, id=cell.id) for code in blocks]
    return run_all(course, cells, master.files.handed_out | (more or {}))


def card_states(run: RunAll) -> list[tuple[str, str]]:
    cards = (card for _, ran in run.cells for card in ran.payloads(CHECK_MIME))
    return [(card["check"], card["state"]) for card in cards]


def master_faults(course: Course, master: Master, run: RunAll) -> Iterator[str]:
    for error in errors_in(run, master, solved=True):
        yield f"In the master, {error}."
    beyond = {test.name for test in master.tests if test.beyond}
    for cell, ran in run.cells:
        if ran.warned and not ran.error and grade_id(cell) not in beyond:
            said = " ".join(ran.warned.split())
            yield f"In the master, {cell_name(cell, master.original.cells)} warns: {said:.300}"
    patterns = course.left_behind(master.assignment)
    for file in map(PurePath, run.written):
        if not any(map(file.match, patterns)) and "__pycache__" not in file.parts:
            yield (
                f"The master writes {file}, which would then be handed out. "
                "Add it to the chapter's `writes`."
            )


def handout_faults(master: Master, run: RunAll) -> Iterator[str]:
    for error in errors_in(run, master, solved=False):
        yield f"In the handout, {error}. Every cell must run with the stubs in place."
    for check, state in card_states(run):
        if state != "not tried yet" and master.chapter and check in master.chapter.check_by_id:
            yield f"In the handout, the check {check!r} has {state} before anything is written."


def _graded(notebook: NotebookNode, master: Master, grader: Grader) -> Outcome:
    files = {master.file: json.dumps(notebook).encode()}
    outcome = grader.grade(Submission("", files, []), master).outcome
    if outcome.trouble:
        raise Problem(" ".join(str(each.facts.get("fault", each)) for each in outcome.flags))
    return outcome


def marks_lost(master: Master, grader: Grader) -> Iterator[str]:
    outcome = _graded(master.original, master, grader)
    for test in master.tests:
        if (
            not (test.questions or test.beyond)
            and (score := outcome.scores[test.name]) != test.points
        ):
            shown = outcome.checks[test.name][0]
            where = "in its hidden part, " if shown.hidden else ""
            yield (
                f"The master's own solution gets {score:g} of {test.points:g} in cell "
                f"{test.name!r}: {where}{known.told(shown.result)}"
            )


def marks_given(master: Master, grader: Grader) -> Iterator[str]:
    for cell, score in _graded(master.handout, master, grader).scores.items():
        if score:
            yield f"The blank handout gets {score:g} in cell {cell!r}. Make that test stricter."


def leaks(course: Course, master: Master) -> Iterator[str]:
    convert(course, master.path, master.handout, [RefuseLeaks])
    yield from solutions_in_files(master)
    yield from misplaced(master.files.handed_out)
    exercises = {exercise.name: exercise for exercise in master.exercises}
    for answer in known.known_answers(master):
        if not answer.mistake and (exercise := exercises.get(answer.exercise)):
            for file in holding(answer.source, exercise, master):
                yield f"{file} is handed out, and holds {answer}. Take that out."
