"""A second trial for code that falls short: the notebook from the top, as Run All would run it.

It is tried if the picked code falls short, and the notebook might behave otherwise. An error ends a
cell, and a hang or a crash skips it. The folder has the master's files and those that were handed
in, up to 16 MB each. A handed-in file never replaces `lab`, the standard library, a check or a file
of the master's. Of shell commands, `mkdir`, `touch`, `cp`, `mv`, `rm` and `echo > file` work,
without wildcards, and others do nothing. Picked code has no files, no shell, and of magics only
`%time`.

Code that changes between an exercise's checks is tried as it stood at the first and at the last. An
untouched stub between a worked definition and its checks earns nothing, and is flagged. So is an
answer that fails for want of a skipped line.
"""

import base64
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from lab.chapter import Chapter
from lab.checking import Exercise
from readback.errors import Trouble
from readback.grading.scenarios import (
    LIMITS,
    STOPS,
    UNDEFINED,
    AnySession,
    Results,
    Trial,
    error_in,
)
from readback.limits import MB
from readback.masters.cases import CheckCall
from readback.reading.order import may_differ, stops
from readback.reading.selection import Code, Pick
from readback.reading.statements import MAX_CELL
from readback.sandbox.sessions import Stopped
from readback.sandbox.workers import Unconfined, Workers

MAX_NOTES = 5


@dataclass(frozen=True)
class WorkFolder:
    """Contents by relative path, and the `folder` among them that the notebook is in."""

    contents: Mapping[str, bytes] = field(default_factory=dict)
    folder: str = "."


@dataclass(frozen=True)
class Verdict:
    """An exercise's results, with the notes and limits that bear on them.

    `stop` is the last cell that was run, if they come from a run in order.
    """

    results: Results
    notes: list[str]
    limits: set[str]
    stop: int | None = None

    def how(self, exercise: Exercise) -> str:
        return (
            f"`{exercise.name}` was checked as it stood after cell {self.stop}, with your notebook "
            "run from the top and your files beside it."
        )


class Retrial:
    """Gives the better of two verdicts: on the picked code, and on the notebook run in order.

    `files` is called only if there is such a run.
    """

    def __init__(
        self, trial: Trial, workers: Workers, code: Code, files: Callable[[], WorkFolder]
    ) -> None:
        self._trial, self._workers, self._code, self._files = trial, workers, code, files
        self._fatal: dict[int, str] = {}

    def run(
        self,
        exercise: Exercise,
        pick: Pick,
        cases: Sequence[CheckCall],
        worth: Callable[[Results], float] = lambda _: 0,
    ) -> Verdict:
        """All of an exercise's results come from one run, so one version must earn them all."""

        def rank(results: Results) -> tuple[float, int, bool]:
            defined = all(not r.failure or r.failure.mistake != UNDEFINED for r in results.values())
            return worth(results), _passed(results), defined

        trial, code = self._trial, self._code
        found = trial.run(exercise, pick, cases)
        best = Verdict(found, trial.notes, trial.limits)
        if _passed(found) == len(cases) or not (best.notes or may_differ(code, pick, exercise)):
            return best
        for stop in stops(code, pick, exercise):
            again = _InOrder(self._workers, trial.chapter, code, stop, self._files(), self._fatal)
            results = again.run(exercise, Pick(), cases)
            if rank(results) > rank(best.results):
                best = Verdict(results, again.notes[:MAX_NOTES], set(), stop)
            if _passed(results) == len(cases):
                return best
            best.limits.update(again.limits, again.left_out)
        return best


def _passed(results: Results) -> int:
    return sum(result.state == "passed" for result in results.values())


class _InOrder(Trial):
    """`fatal` has the cells that are known to end a session, and why. They are left out."""

    def __init__(
        self,
        workers: Workers,
        chapter: Chapter,
        code: Code,
        stop: int,
        files: WorkFolder,
        fatal: dict[int, str],
    ) -> None:
        super().__init__(workers, chapter)
        self._fatal_cells, self._folder = fatal, files.folder
        room = workers.policy.file_mb * MB
        self._contents = {path: each for path, each in files.contents.items() if len(each) <= room}
        self.left_out = {"a file's size"} if len(self._contents) < len(files.contents) else set()
        own = {n: cell.source for n, cell in code.cells.items() if n <= stop}
        lost = [source for source in code.given if source not in own.values()]
        self._cells = {n: source for n, source in own.items() if len(source) <= MAX_CELL}
        self._cells = {**dict(enumerate(lost, -len(lost))), **self._cells}

    def _session(self) -> AbstractContextManager[AnySession]:
        assert isinstance(self._workers, Workers | Unconfined)
        return self._workers.shell()

    def _prepare(self, session: AnySession) -> None:
        """The chapter is loaded before the learner's files are there for it to import."""
        super()._prepare(session)
        before = session.spent
        for path, content in self._contents.items():
            text = base64.b64encode(content).decode()
            _lay_out(session, do="put", path=f"work/{path}", content=text)
        _lay_out(session, do="enter", folder=f"work/{self._folder}")
        self._left += session.spent - before

    def _load(self, session: AnySession, exercise: Exercise, pick: Pick) -> str | None:
        self.notes, last_error = [], ""
        for number, source in self._cells.items():
            if why := self._fatal_cells.get(number):
                self.notes.append(f"Cell {number} was skipped: {STOPS[why].title}")
                self.left_out |= {LIMITS[why]} if why in LIMITS else set()
                continue
            try:
                error = error_in(self._ask(session, do="run", code=source))
            except Stopped as stop:
                used_up = session.spent >= self._left
                if self._doubts.confirmed(exercise.name if used_up else number, sure=stop.sure):
                    self._left -= session.spent
                    if used_up:
                        self.left_out.add("time")
                    else:
                        self._fatal_cells[number] = stop.args[0]
                return None
            if error:
                last_error = error
                self.notes.append(f"Cell {number} stopped early: {error.splitlines()[0]}")
        return last_error


def _lay_out(session: AnySession, **request: str) -> None:
    try:
        reason = session.ask(request, 60)["trouble"]
    except Stopped:
        reason = "its process ended"
    if reason:
        raise Trouble(f"the work's files could not be laid out ({reason})")
