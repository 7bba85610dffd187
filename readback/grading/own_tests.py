"""An instructor's own test cells, run in a confined kernel on a rebuilt notebook."""

import importlib.util
import re
import sys
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress

from readback.errors import Trouble
from readback.grading.grader import Graded
from readback.grading.own_runs import MAX_RESTARTS, NotebookRun, report
from readback.grading.own_steps import RunCell, definitions, steps_of
from readback.grading.scenarios import STOPS
from readback.masters.cells import grade_id
from readback.masters.master import Master
from readback.reading.notebook import Notebook, cell_from
from readback.sandbox.kernels import OWN_PYTHON, CellResult, confined_kernel
from readback.sandbox.policy import Policy
from readback.sandbox.sessions import Doubts, Stopped
from readback.submissions.answers import Answers, answers_in
from readback.submissions.files import Refused, on_disk, read_folder
from readback.submissions.finding import find_work
from readback.submissions.submission import Submission

_NOT_THERE = re.compile(r"(FileNotFound|ModuleNotFound)Error:")
_OUT_OF_REACH = re.compile(
    rf"{_NOT_THERE.pattern}|(Import|Memory|URL|OS|Connection|gai)[Ee]rror:"
    r"|.*(Permission denied|Operation not permitted)"
)
"""Errors that say more about where a notebook runs than about its code."""


class OwnTests:
    """For one master, and a whole class. `earlier` are the notebooks before it in its folder."""

    def __init__(
        self,
        master: Master,
        policy: Policy,
        students_own: Collection[str],
        earlier: Sequence[Master],
        kernel: str,
    ) -> None:
        self._master, self._policy, self._students_own = master, policy, students_own
        self._earlier, self._kernel = earlier, kernel
        self._control: tuple[NotebookRun, bool] | None = None
        self._controlling = threading.Lock()

    def run(
        self, submission: Submission, answers: Answers, stopped: Collection[str], graded: Graded
    ) -> None:
        """Marks come from a full run, and feedback from a run without the hidden parts."""
        master = self._master
        steps = steps_of(master, answers, stopped)
        full = self._execute(master, NotebookRun(steps, self._files(submission)))
        if self._earlier and (full.erring(_NOT_THERE) or (full.short and self._tried()[1])):
            before = [find_work(submission.files, each).answers for each in self._earlier]
            full = self._execute(
                master, NotebookRun(steps, self._after_earlier(before, full.given))
            )
        if full.short and (full.fatal or full.erring(_OUT_OF_REACH)) and (why := self.obstacle()):
            raise Trouble(why)
        report(full, self._without_hidden(full), graded, whole=not master.chapter)

    def obstacle(self) -> str:
        """What keeps the master's own solutions from full marks here, if that is not their code."""
        run, _ = self._tried()
        stops = [(step, why.title) for step, why in run.fatal.items()]
        errors = [(step, run.ran[step].error) for step in run.erring(_OUT_OF_REACH)]
        for step, why in (errors + stops) if run.short else ():
            cells = [grade_id(cell) or cell.id for cell in self._master.blank.cells]
            return (
                f"the master {self._master.file} cannot pass its own tests in the grader, as cell "
                f"{cells.index(step.place) + 1} ends with: {why.rstrip('.'):.200}"
            )
        return ""

    def failed_by_master(self) -> list[str]:
        return [step.place for step in self._tried()[0].short]

    def _tried(self) -> tuple[NotebookRun, bool]:
        """A run of the master's own solutions, and whether it needed the earlier notebooks."""
        with self._controlling:
            if self._control is None:
                master = self._master
                run = self._execute(
                    master, NotebookRun(steps_of(master, _solved(master)), master.support)
                )
                self._control = run, False
                if run.short and self._earlier:
                    files = self._after_earlier([*map(_solved, self._earlier)], master.support)
                    after = self._execute(master, NotebookRun(run.steps, files))
                    self._control = after, len(after.short) < len(run.short)
            return self._control

    def _after_earlier(
        self, answers: Sequence[Answers], files: dict[str, bytes]
    ) -> dict[str, bytes]:
        """What the earlier notebooks leave in the folder, as nbgrader runs them all in one."""
        for master, theirs in zip(self._earlier, answers, strict=True):
            run = NotebookRun(steps_of(master, theirs), files)
            files = self._execute(master, run, hidden=False, keep_files=True).left or files
        return files

    def _without_hidden(self, full: NotebookRun) -> dict[RunCell, CellResult]:
        """What a student may see. Any output after a hidden test could hold one of its values."""
        steps = full.steps
        first = next((at for at, step in enumerate(steps) if step.source != step.visible), None)
        if first is None:
            return full.ran
        later = [full.ran[step] for step in steps[first:] if step in full.ran and not step.test]
        if full.short or (not self._master.chapter and any(ran.outputs for ran in later)):
            again = NotebookRun(steps, full.given, fatal=dict(full.fatal))
            return self._execute(self._master, again, hidden=False).ran
        return {step: full.ran[step] for step in steps[:first] if step in full.ran}

    def _execute(
        self, master: Master, run: NotebookRun, *, hidden: bool = True, keep_files: bool = False
    ) -> NotebookRun:
        """A cell that hangs or kills the kernel goes into `fatal`, and the rest run again."""
        name = self._kernel or master.blank.metadata.get("kernelspec", {}).get("name", "python")
        name = OWN_PYTHON if name == "python" else name
        doubts, most = Doubts(), len(run.fatal) + MAX_RESTARTS
        seconds = self._policy.seconds
        while len(run.fatal) <= most:
            run.ran = {}
            with confined_kernel(self._policy, run.given, name) as kernel:
                try:
                    for step in (s for s in run.steps if s not in run.fatal and not s.prose):
                        source = step.source if hidden else step.visible
                        guard = step.test is not None and name == OWN_PYTHON
                        run.ran[step] = kernel.run(source, seconds, as_written=guard)
                        if run.ran[step].error and not step.test and name == OWN_PYTHON:
                            # An input() or exit() beside a definition does not cost the definition.
                            for each in definitions(source):
                                kernel.run(each, seconds)
                except Stopped as stop:
                    if doubts.confirmed(step, sure=stop.sure):
                        run.fatal[step] = STOPS[stop.args[0]]
                    continue
                with suppress(Refused):
                    if keep_files:
                        run.left = on_disk(
                            read_folder(kernel.folder, self._policy.file_mb).contents
                        )
                break
        return run

    def _files(self, submission: Submission) -> dict[str, bytes]:
        """The student's files, under the master's, less any that would shadow a library."""
        theirs = {} if self._master.chapter else on_disk(submission.files)
        theirs = {name: content for name, content in theirs.items() if not _shadows(name)}
        kept = {
            name: submission.files[name] for name in self._students_own if name in submission.files
        }
        return theirs | self._master.support | kept


def _solved(master: Master) -> Answers:
    answers = answers_in(Notebook([*map(cell_from, master.original.cells)]), master)
    return Answers(Notebook(), master.solutions | answers.given, answers.picks)


def _shadows(path: str) -> bool:
    if not path.endswith((".py", ".pyc", ".so", ".pyd")):
        return False
    top = re.split(r"[./]", path)[0]
    return top.isidentifier() and (top in sys.modules or importlib.util.find_spec(top) is not None)
