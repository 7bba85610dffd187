"""The scores, flags and outputs that come of running an instructor's own notebook."""

import re
from collections.abc import Iterator
from typing import Any

from lab.checking import Failure, Mistake, Result
from readback.flags import Flag, flag
from readback.grading.grader import Graded, stream
from readback.grading.outcome import Shown
from readback.grading.own_runs import MAX_STOPS, NotebookRun
from readback.grading.own_steps import MAX_ADDED_CELLS, RunCell
from readback.grading.scenarios import LIMITS
from readback.reading.pictures import plots_in
from readback.sandbox.outputs import MAX_TEXT, CellResult

MAX_PLOTS_MB = 10
FAILED = Mistake(
    "test-failed", "This test did not pass.", "Run its cell in your notebook to see why."
)
FAILED_HIDDEN = Mistake(
    "hidden-test-failed",
    "The part that you can see passed, but a hidden part did not give full marks.",
    "Read the task again for a case that your code does not handle.",
)
ONLY_HIDDEN = Mistake(
    "hidden-test-failed",
    "Not all of these hidden tests passed.",
    "Check that your code can be run or imported with nobody to type. Then read the task again "
    "for a case that it does not handle.",
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]{1,80})'")


def report(full: NotebookRun, clean: NotebookRun, graded: Graded, *, whole: bool) -> None:
    """`clean` is what the student may see. With `whole`, their feedback shows every cell."""
    outcome, short = graded.outcome, full.short
    for step, test in ((step, step.test) for step in full.steps if step.test):
        outcome.scores[test.name] = full.score(step)
        failure = _failure(step, full, clean, whole=whole) if step in short else None
        outcome.checks[test.name] = [
            Shown(
                Result(test.name, f"Test `{test.name}`", "failed" if failure else "passed", failure)
            )
        ]
    _show_instructor(full, graded)
    if whole:
        outcome.cells = _for_student(clean)
    outcome.notes += [
        f"A cell stopped early, and only its new definitions and imports were kept: {seen.error}"
        for step, seen in (clean.ran if short else {}).items()
        if seen.error and step.is_students and "NotImplementedError" not in seen.error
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


def _for_student(clean: NotebookRun) -> list[dict[str, Any]]:
    """The cells of `Outcome.cells`. A plot past the limit keeps its place, with no address."""
    cells, room = [], MAX_PLOTS_MB * 1e6
    for step in clean.steps:
        ran = clean.ran.get(step, CellResult())
        plots = []
        for plot in plots_in({"outputs": ran.outputs}):
            room -= len(plot) * 3 / 4
            plots.append(plot if room >= 0 else "")
        said = [
            each.get("text") or f"{each['data']['text/plain']}\n"
            for each in ran.outputs
            if each["output_type"] != "error" and not plots_in({"outputs": [each]})
        ]
        text = _COLOUR.sub("", "".join([*said, "" if step.test else ran.error])).rstrip()
        where = {"place": step.place, "added": step.added, "prose": step.prose}
        cells.append({**where, "source": step.visible, "text": text[:MAX_TEXT], "plots": plots})
    return cells


def _flags(full: NotebookRun, clean: NotebookRun) -> Iterator[Flag]:
    if full.short:
        errors = " ".join(seen.error for seen in full.ran.values())
        for limit in sorted({name for sign, name in LIMITS.items() if sign in errors}):
            yield flag("limit", what="A cell", limit=limit)
        if len(full.fatal) > MAX_STOPS or sum(s.added for s in full.slow) >= MAX_STOPS:
            yield flag("limit", what="The notebook", limit="cells that are stopped")
        if sum(step.added and not step.prose for step in full.steps) >= MAX_ADDED_CELLS:
            yield flag("limit", what="The notebook", limit="added cells")
        seen = [ran.error for ran in clean.ran.values()]
        for module in sorted({found[1] for each in seen if (found := _NO_MODULE.match(each))})[:5]:
            yield flag("no-module", module=module)
        if any("Permission denied" in each or "not permitted" in each for each in seen):
            yield flag("limit", what="A cell", limit="files and the network")
    for step in (step for step in full.short if step in full.ran and full.score(step) is None):
        assert step.test
        yield flag("over-points-test", cell=step.place, points=step.test.points)
    for step, why in full.stopped.items():
        cell = "A cell of the student's" if step.added else f"Cell {step.place}"
        yield flag("cell-stopped", cell=cell, why=why.title)


def _failure(step: RunCell, full: NotebookRun, clean: NotebookRun, *, whole: bool) -> Failure:
    if step in full.stopped or (ran := clean.ran.get(step)) is None:
        return Failure(full.stopped.get(step, FAILED))
    if step not in clean.short:
        lines = (line.strip() for line in step.visible.split("\n"))
        has_code = any(line and not line.startswith("#") for line in lines)
        return Failure(FAILED_HIDDEN if has_code else ONLY_HIDDEN)
    said = "".join(each["text"] for each in ran.outputs if each["output_type"] == "stream")
    said = "" if whole else _COLOUR.sub("", said)  # A whole notebook shows that above the card.
    trace = "".join(line for each in ran.outputs for line in each.get("traceback", ()))
    marked = re.search(r"^-+> *\d+ (.+)", _COLOUR.sub("", trace), re.MULTILINE)
    line = marked[1].strip() if marked and marked[1].strip() in step.visible else ""
    return Failure(FAILED, error="\n".join(filter(None, [said[:2000].strip(), line, ran.error])))
