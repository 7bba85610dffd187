"""One run of an instructor's own notebook in a confined kernel, and the points that it earns."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from lab.checking import Mistake
from readback.course.folder import HIDDEN
from readback.grading.own_steps import RunCell, definitions
from readback.grading.scenarios import STOPS
from readback.limits import Room
from readback.sandbox.kernels import Kernel, confined_kernel
from readback.sandbox.outputs import CellResult
from readback.sandbox.policy import Policy
from readback.sandbox.sessions import TOO_SLOW, Doubts, Stopped
from readback.submissions.files import Refused, on_disk, read_folder

MAX_STOPS = 5
"""Of cells that end the kernel, and again of the student's added cells that are interrupted."""
KNOWN_SLOW_SECONDS = 2


@dataclass(frozen=True)
class Folder:
    """What a kernel finds beside it. `students` names the files that the student wrote."""

    files: Mapping[str, bytes]
    students: Collection[str] = ()


@dataclass
class NotebookRun:
    """`hidden` has the files for hidden tests. If it is None, those tests are left out.

    `fatal` has the cells that ended the kernel, and `slow` those that were interrupted.
    `left` is what the folder held afterwards, if that was asked for.
    """

    steps: Sequence[RunCell]
    folder: Folder
    hidden: Mapping[str, bytes] | None = None
    fatal: dict[RunCell, Mistake] = field(default_factory=dict)
    slow: set[RunCell] = field(default_factory=set)
    ran: dict[RunCell, CellResult] = field(default_factory=dict)
    left: dict[str, bytes] = field(default_factory=dict)

    @property
    def stopped(self) -> dict[RunCell, Mistake]:
        slow = {step: STOPS[TOO_SLOW] for step in self.steps if step in self.slow}
        return slow | self.fatal

    def score(self, step: RunCell) -> float | None:
        """As in nbgrader, a number as a test's result is partial credit.

        None if it was never reached, or gave more than its points, at which nbgrader gives up.
        """
        assert step.test
        if step in self.stopped:
            return 0.0
        if (ran := self.ran.get(step)) is None:
            return None
        if ran.error or ran.used_stderr or ran.failed_check:
            return 0.0
        try:
            partial = float(ran.result or "")
        except ValueError:
            return step.test.points
        return step.test.points if partial < 0 else partial if partial <= step.test.points else None

    @property
    def total(self) -> float:
        return sum(self.score(step) or 0 for step in self.steps if step.test)

    @property
    def short(self) -> list[RunCell]:
        """The tests that gave less than their points."""
        return [s for s in self.steps if s.test and not _is_full(self.score(s), s.test.points)]

    def erring(self, kind: re.Pattern[str]) -> list[RunCell]:
        return [step for step, ran in self.ran.items() if kind.match(ran.error)]

    def execute(self, policy: Policy, kernel_name: str, *, keep_files: bool = False) -> None:
        """A cell that ends the kernel goes into `fatal`, and the rest run again without it."""
        doubts, most = Doubts(), len(self.fatal) + MAX_STOPS
        files, students = self.folder.files, self.folder.students
        while len(self.fatal) <= most:
            self.ran = {}
            with confined_kernel(policy, files, kernel_name, students) as kernel:
                for step in (s for s in self.steps if s not in self.fatal and not s.prose):
                    if not self._take(step, kernel, policy.seconds, doubts):
                        break
                else:
                    with suppress(Refused):
                        if keep_files:
                            left = read_folder(kernel.folder, Room(policy.file_mb))
                            self.left = on_disk(left.contents)
                    return

    def _take(self, step: RunCell, kernel: Kernel, seconds: float, doubts: Doubts) -> bool:
        """Returns False if the run must start again."""
        if step.added and step not in self.slow and sum(s.added for s in self.slow) >= MAX_STOPS:
            return True
        source = step.visible if self.hidden is None else step.source
        seconds = KNOWN_SLOW_SECONDS if step in self.slow else seconds
        try:
            kernel.announce(is_students=step.is_students, is_test=step.test is not None)
            with kernel.lent(HIDDEN, self.hidden if source != step.visible else None):
                ran = self.ran[step] = kernel.run(source, seconds, interrupt=True)
            if ran.error and step.is_students and kernel.is_ours:
                # An input() or a missing module above a definition does not cost the definition.
                for each in definitions(source):
                    kernel.run(each, seconds)
        except Stopped as stop:
            if doubts.confirmed(step, sure=stop.sure):
                self.fatal[step] = STOPS[stop.args[0]]
            return False
        if ran.interrupted and step not in self.slow:
            if not doubts.confirmed(step, sure=ran.interrupted.sure):
                return False
            self.slow.add(step)
        return True


def _is_full(score: float | None, points: float) -> bool:
    """Shares that add up to the points may fall short of them by a rounding error."""
    return score is not None and score >= points - 1e-9
