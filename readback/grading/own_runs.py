"""A run of an instructor's own notebook, and the scores, flags and outputs that come of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from lab._lesson.records import CHECK_MIME
from lab.checking import Failure, Mistake, Result
from readback.flags import Flag, flag
from readback.grading.grader import Graded, stream
from readback.grading.outcome import Shown
from readback.grading.own_steps import MAX_ADDED_CELLS, RunCell
from readback.grading.scenarios import LIMITS
from readback.reading.pictures import plots_in
from readback.sandbox.kernels import MAX_TEXT, CellResult

MAX_RESTARTS = 5
MAX_PLOTS_MB = 10
FAILED = Mistake(
    "test-failed", "This test did not pass.", "Run its cell in your notebook to see why."
)
FAILED_HIDDEN = Mistake(
    "hidden-test-failed",
    "The part that you can see passed, but a hidden part did not give full marks.",
    "Read the task again for a case that your code does not handle.",
)
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]{1,80})'")


@dataclass
class NotebookRun:
    """One pass through a notebook. `fatal` has the cells that hung or killed the kernel."""

    steps: Sequence[RunCell]
    given: dict[str, bytes]
    ran: dict[RunCell, CellResult] = field(default_factory=dict)
    fatal: dict[RunCell, Mistake] = field(default_factory=dict)
    left: dict[str, bytes] = field(default_factory=dict)

    @property
    def short(self) -> list[RunCell]:
        """The tests that gave less than their points."""
        tests = {step: step.test.points for step in self.steps if step.test}
        return [step for step, most in tests.items() if _score(self.ran.get(step), most) != most]

    def erring(self, kind: re.Pattern[str]) -> list[RunCell]:
        return [step for step, ran in self.ran.items() if kind.match(ran.error)]


def report(
    full: NotebookRun, clean: dict[RunCell, CellResult], graded: Graded, *, whole: bool
) -> None:
    """`clean` is what the student may see. With `whole`, their feedback shows every cell."""
    outcome, steps, short = graded.outcome, full.steps, full.short
    for step, test in ((step, step.test) for step in steps if step.test):
        outcome.scores[test.name] = _score(full.ran.get(step), test.points)
        stop = full.fatal.get(step)
        failure = _failure(step, clean.get(step), stop) if step in short else None
        result = Result(
            test.name, f"Test `{test.name}`", "failed" if failure else "passed", failure
        )
        outcome.checks[test.name] = [Shown(result)]
    _show_instructor(full, graded)
    if whole:
        outcome.cells = _for_student(steps, clean)
    outcome.notes += [
        f"A cell stopped early, and only its definitions and imports were kept: {seen.error}"
        for step, seen in (clean if short else {}).items()
        if seen.error and not step.test and "NotImplementedError" not in seen.error
    ][:5]
    outcome.flags += _flags(full, clean)


def _show_instructor(full: NotebookRun, graded: Graded) -> None:
    for step in (step for step in full.steps if not step.prose):
        ran = full.ran.get(step)
        outputs = ran.outputs if ran else [stream("Stopped, or not run.\n", "stderr")]
        if step.added:
            cell = {"source": step.source, "outputs": outputs}
            graded.extra_cells.setdefault(step.place, []).append(cell)
        else:
            graded.outputs[step.place] = graded.outputs.get(step.place, []) + outputs


def _for_student(
    steps: Sequence[RunCell], clean: dict[RunCell, CellResult]
) -> list[dict[str, Any]]:
    """The cells of `Outcome.cells`. A plot past the limit keeps its place, with no address."""
    cells, room = [], MAX_PLOTS_MB * 1e6
    for step in (step for step in steps if not step.moved):
        ran = clean.get(step, CellResult())
        plots = []
        for plot in plots_in({"outputs": ran.outputs}):
            room -= len(plot) * 3 / 4
            plots.append(plot if room >= 0 else "")
        said = [
            each.get("text") or f"{each['data']['text/plain']}\n"
            for each in ran.outputs
            if each["output_type"] != "error" and not plots_in({"outputs": [each]})
        ]
        text = "".join([*said, "" if step.test else ran.error]).rstrip()
        where = {"place": step.place, "added": step.added, "prose": step.prose}
        cells.append({**where, "source": step.visible, "text": text[:MAX_TEXT], "plots": plots})
    return cells


def _flags(full: NotebookRun, clean: dict[RunCell, CellResult]) -> Iterator[Flag]:
    if full.short:
        errors = " ".join(seen.error for seen in full.ran.values())
        for limit in sorted({name for sign, name in LIMITS.items() if sign in errors}):
            yield flag("limit", what="A cell", limit=limit)
        if len(full.fatal) > MAX_RESTARTS:
            yield flag("limit", what="The notebook", limit="cells that are stopped")
        if sum(s.added and not (s.prose or s.moved) for s in full.steps) >= MAX_ADDED_CELLS:
            yield flag("limit", what="The notebook", limit="added cells")
        missing = {found[1] for ran in clean.values() if (found := _NO_MODULE.match(ran.error))}
        for module in sorted(missing)[:5]:
            yield flag("no-module", module=module)
        if any(
            "Permission denied" in ran.error or "not permitted" in ran.error
            for ran in clean.values()
        ):
            yield flag("limit", what="A cell", limit="files and the network")
    for step, why in full.fatal.items():
        cell = "A cell of the student's" if step.added else f"Cell {step.place}"
        yield flag("cell-stopped", cell=cell, why=why.title)


def _score(ran: CellResult | None, points: float) -> float:
    """As in nbgrader, a number as the cell's result is partial credit. Stderr costs nothing."""
    if ran is None or ran.error:
        return 0.0
    if any(card.get("state") != "passed" for card in ran.payloads(CHECK_MIME)):
        return 0.0
    results = [each["data"]["text/plain"] for each in ran.outputs if "execution_count" in each]
    try:
        partial = float(results[-1])
    except (IndexError, ValueError):
        return points
    return partial if 0 <= partial <= points else points if partial < 0 else 0.0


def _failure(step: RunCell, clean: CellResult | None, stop: Mistake | None) -> Failure:
    assert step.test
    if stop or clean is None:
        return Failure(stop or FAILED)
    if _score(clean, step.test.points) == step.test.points:
        return Failure(FAILED_HIDDEN)
    said = "".join(each["text"] for each in clean.outputs if each["output_type"] == "stream")
    trace = "".join(line for each in clean.outputs for line in each.get("traceback", ()))
    marked = re.search(r"^-+> *\d+ (.+)", re.sub(r"\x1b\[[\d;]*m", "", trace), re.MULTILINE)
    line = marked[1].strip() if marked and marked[1].strip() in step.visible else ""
    return Failure(FAILED, error="\n".join(filter(None, [said[:2000].strip(), line, clean.error])))
