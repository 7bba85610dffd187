"""An instructor's own test cells, run in a confined kernel on a rebuilt notebook."""

import ast
import importlib.util
import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from lab.checking import Failure, Mistake, Result
from lab.records import CHECK_MIME, payloads
from readback.flags import flag
from readback.grading.grader import Graded, stream
from readback.grading.outcome import Shown
from readback.grading.scenarios import LIMITS, STOPS
from readback.masters.master import Master, Test, grade_id
from readback.reading.notebook import Cell
from readback.reading.statements import parse_cell
from readback.sandbox.kernels import OWN_PYTHON, Ran, confined_kernel
from readback.sandbox.policy import Policy
from readback.sandbox.sessions import Doubts, Stopped
from readback.submissions.answers import Answers
from readback.submissions.files import on_disk
from readback.submissions.submission import Submission

MAX_RESTARTS = 5
MAX_ADDED_CELLS = 100
FAILED = Mistake(
    "test-failed", "This test did not pass.", "Run its cell in your notebook to see why."
)
FAILED_HIDDEN = Mistake(
    "hidden-test-failed",
    "The part that you can see passed, but a hidden part did not give full marks.",
    "Read the task again for a case that your code does not handle.",
)


@dataclass(frozen=True, eq=False)
class Step:
    """A cell to run. `place` is the id of the master's cell that it is, or that it precedes."""

    place: str
    source: str
    visible: str
    test: Test | None = None
    added: bool = False


class OwnTests:
    def __init__(self, master: Master, policy: Policy, students_own: Collection[str]) -> None:
        self._master, self._policy, self._students_own = master, policy, students_own
        self._kernel = master.blank.metadata.get("kernelspec", {}).get("name", OWN_PYTHON)

    def run(
        self, submission: Submission, answers: Answers, stopped: Collection[str], graded: Graded
    ) -> None:
        """Marks come from a full run, and feedback from a run without the hidden parts."""
        steps, files, outcome = (
            self._steps(answers, stopped),
            self._files(submission),
            graded.outcome,
        )
        fatal: dict[Step, Mistake] = {}
        ran = self._execute(steps, files, fatal, hidden=True)
        tests = {step: step.test for step in steps if step.test}
        for step, test in tests.items():
            outcome.scores[test.name] = _score(ran.get(step), test.points)
        short = [step for step, test in tests.items() if outcome.scores[test.name] != test.points]
        clean = ran
        if short and any(step.source != step.visible for step in steps):
            clean = self._execute(steps, files, dict(fatal), hidden=False)
        for step, test in tests.items():
            failure = _failure(step, clean.get(step), fatal.get(step)) if step in short else None
            result = Result(
                test.name, f"Test `{test.name}`", "failed" if failure else "passed", failure
            )
            outcome.checks[test.name] = [Shown(result)]
        for step in steps:
            outputs = (
                ran[step].outputs if step in ran else [stream("Stopped, or not run.\n", "stderr")]
            )
            if step.added:
                cell = {"source": step.source, "outputs": outputs}
                graded.extra_cells.setdefault(step.place, []).append(cell)
            else:
                graded.outputs[step.place] = graded.outputs.get(step.place, []) + outputs
        outcome.notes += [
            f"A cell stopped early, and only its definitions and imports were kept: {seen.error}"
            for step, seen in (clean if short else {}).items()
            if seen.error and not step.test and "NotImplementedError" not in seen.error
        ][:5]
        errors = " ".join(seen.error for seen in ran.values()) if short else ""
        for limit in sorted({name for sign, name in LIMITS.items() if sign in errors}):
            outcome.flags.append(flag("limit", what="A cell", limit=limit))
        if short and len(fatal) > MAX_RESTARTS:
            outcome.flags.append(flag("limit", what="The notebook", limit="cells that are stopped"))
        if short and sum(step.added for step in steps) >= MAX_ADDED_CELLS:
            outcome.flags.append(flag("limit", what="The notebook", limit="added cells"))
        for step, why in fatal.items():
            cell_name = "A cell of the student's" if step.added else f"Cell {step.place}"
            outcome.flags.append(flag("cell-stopped", cell=cell_name, why=why.title))

    def _execute(
        self,
        steps: Sequence[Step],
        files: dict[str, bytes],
        fatal: dict[Step, Mistake],
        *,
        hidden: bool,
    ) -> dict[Step, Ran]:
        """A cell that hangs or kills the kernel goes into `fatal`, and the rest run again."""
        ran: dict[Step, Ran] = {}
        doubts, most = Doubts(), len(fatal) + MAX_RESTARTS
        while len(fatal) <= most:
            ran = {}
            with confined_kernel(self._policy, files, self._kernel) as kernel:
                try:
                    for step in (step for step in steps if step not in fatal):
                        source = step.source if hidden else step.visible
                        guard = step.test is not None and self._kernel == OWN_PYTHON
                        ran[step] = kernel.run(source, self._policy.seconds, as_written=guard)
                        if ran[step].error and not step.test and self._kernel == OWN_PYTHON:
                            # An input() or exit() beside a definition does not cost the definition.
                            kernel.run(_definitions(source), self._policy.seconds)
                except Stopped as stop:
                    if doubts.confirmed(step, sure=stop.sure):
                        fatal[step] = STOPS[stop.args[0]]
                else:
                    break
        return ran

    def _steps(self, answers: Answers, stopped: Collection[str]) -> list[Step]:
        master = self._master
        tests = {test.name: test for test in master.tests}
        only_ours = master.code_stubs <= answers.picks.keys()
        added, edited = ({}, {}) if only_ours and master.chapter else self._students_cells(answers)
        steps: list[Step] = []
        for cell, handed_out in zip(master.blank.cells, master.handout.cells, strict=True):
            name = grade_id(cell)
            place = name or cell.id
            steps += [Step(place, source, source, added=True) for source in added.get(cell.id, [])]
            if name in answers.picks:
                own = [] if name in stopped else answers.picks[name].own
                sources = [ast.unparse(placed.statement.node) for placed in own]
                steps += [Step(place, source, source) for source in sources]
            elif name in tests:
                if tests[name].own:
                    steps.append(Step(place, cell.source, handed_out.source, tests[name]))
            elif cell.cell_type == "code":
                source = answers.given.get(name) or edited.get(cell.id, cell.source)
                steps.append(Step(place, source, source))
        return steps

    def _students_cells(self, answers: Answers) -> tuple[dict[str, list[str]], dict[str, str]]:
        """Cells that they added, by the master's cell that comes next; and unlocked ones edited."""
        master = self._master
        added: dict[str, list[str]] = {}
        edited, waiting, room = {}, [], MAX_ADDED_CELLS
        for cell in answers.notebook.cells:
            if (match := self._match(cell, answers)) is None:
                if cell.kind == "code" and cell.source.strip() and room:
                    waiting.append(cell.source)
                    room -= 1
                continue
            name = grade_id(match)
            earlier_copy = name in master.code_stubs and cell.source != answers.given.get(name)
            if earlier_copy and not master.has(cell) and room:
                waiting.append(cell.source)
                room -= 1
            added.setdefault(match.id, []).extend(waiting)
            waiting = []
            if grade_id(match) not in master.locked | master.stubs.keys():
                edited[match.id] = cell.source
        # Helpers below the last of the master's cells would be too late for any test.
        first_test = next(
            c.id for c in master.blank.cells if grade_id(c) in {t.name for t in master.tests}
        )
        added.setdefault(first_test, []).extend(_definitions(source) for source in waiting)
        return added, edited

    def _match(self, cell: Cell, answers: Answers) -> NotebookNode | None:
        """The master's cell that a student's cell is a copy of, or the answer to."""
        cells = self._master.handout.cells
        tests = (
            lambda each: grade_id(each) in cell.names,
            lambda each: each.id in cell.names,
            lambda each: answers.given.get(grade_id(each)) == cell.source,
            lambda each: each.source.strip() == cell.source.strip(),
        )
        return next((each for test in tests for each in cells if test(each)), None)

    def _files(self, submission: Submission) -> dict[str, bytes]:
        """The student's files, under the master's, less any that would shadow a library."""
        theirs = {} if self._master.chapter else on_disk(submission.files)
        theirs = {name: content for name, content in theirs.items() if not _shadows(name)}
        kept = {
            name: submission.files[name] for name in self._students_own if name in submission.files
        }
        return theirs | self._master.support | kept


def _definitions(source: str) -> str:
    statements = parse_cell(source).statements
    return "\n".join(ast.unparse(s.node) for s in statements if s.is_definition or s.is_import)


def _shadows(path: str) -> bool:
    if not path.endswith((".py", ".pyc", ".so", ".pyd")):
        return False
    top = re.split(r"[./]", path)[0]
    return top.isidentifier() and (top in sys.modules or importlib.util.find_spec(top) is not None)


def _score(ran: Ran | None, points: float) -> float:
    """As in nbgrader, a number as the cell's result is partial credit. Stderr costs nothing."""
    if ran is None or ran.error:
        return 0.0
    if any(
        card.get("state") != "passed" for card in payloads([{"outputs": ran.outputs}], CHECK_MIME)
    ):
        return 0.0
    results = [each["data"]["text/plain"] for each in ran.outputs if "execution_count" in each]
    try:
        partial = float(results[-1])
    except (IndexError, ValueError):
        return points
    return partial if 0 <= partial <= points else points if partial < 0 else 0.0


def _failure(step: Step, clean: Ran | None, stop: Mistake | None) -> Failure:
    assert step.test
    if stop or clean is None:
        return Failure(stop or FAILED)
    if _score(clean, step.test.points) == step.test.points:
        return Failure(FAILED_HIDDEN)
    said = "".join(each["text"] for each in clean.outputs if each["output_type"] == "stream")
    return Failure(FAILED, error="\n".join(filter(None, [said[:2000].strip(), clean.error])))
