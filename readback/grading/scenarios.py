"""Run an exercise's scenarios in a child, and reach their verdicts out here."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from lab.chapter import Chapter
from lab.checking import Exercise, Failure, Mistake, Result, crashed, judge, not_tried
from readback.masters.cases import Case
from readback.reading.selection import Pick, Placed
from readback.sandbox.policy import Policy
from readback.sandbox.sessions import CRASHED, TOO_MUCH, TOO_SLOW, Stopped

SYNTAX = Mistake(
    "syntax-error", "Python cannot read your code.", "Mend the line shown and run the cell."
)
UNDEFINED = Mistake(
    "not-defined",
    "Your definition did not run.",
    "Restart the kernel and run the notebook from the top to see why.",
)
STOPS = {
    TOO_SLOW: Mistake(
        TOO_SLOW, "Your code did not finish in time.", "Look for a loop that never ends, or a wait."
    ),
    CRASHED: Mistake(
        CRASHED, "Your code ended the Python that was running it.", "It should return, not exit."
    ),
    TOO_MUCH: Mistake(
        TOO_MUCH,
        "Your code used too much memory, or started too many processes.",
        "Look for something that grows without end.",
    ),
}
EXERCISE_ALLOWANCE = 3
"""All the checks of one exercise together get this many times the limit for one."""


class Session(Protocol):
    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]: ...


class Sessions(Protocol):
    """Forked workers, or kernels."""

    policy: Policy

    def session(self) -> AbstractContextManager[Session]: ...


def failed(case: Case, mistake: Mistake, error: str = "") -> Result:
    return Result(case.check.id, case.check.sentence, "failed", Failure(mistake, error=error))


def settled(pick: Pick, case: Case) -> Result | None:
    """The result, when there is nothing to run."""
    if pick.syntax_error:
        return failed(case, SYNTAX, pick.syntax_error)
    return not_tried(case.check) if pick.untouched else None


class Trial:
    """One learner's code on trial. `notes` tells them of statements that could not be run."""

    def __init__(self, workers: Sessions, chapter: Chapter) -> None:
        self.notes: list[str] = []
        self._workers, self._chapter = workers, chapter
        self._seconds = workers.policy.seconds
        self._fatal: set[Placed] = set()

    def run(self, exercise: Exercise, pick: Pick, cases: Sequence[Case]) -> dict[Case, Result]:
        """Visible cases go first, so that what they print cannot hold a hidden value."""
        results = {case: result for case in cases if (result := settled(pick, case))}
        left = self._seconds * EXERCISE_ALLOWANCE
        while len(results) < len(cases):
            with self._workers.session() as session:
                deadline = time.monotonic() + left  # Starting a process is not the learner's time.
                error = self._load(session, exercise, pick, deadline)
                if error is None and (left := deadline - time.monotonic()) > 0:
                    continue
                try:
                    for case in sorted(cases, key=lambda case: case.hidden):
                        results[case] = self._judge(session, case, error or "", deadline)
                except Stopped as stop:
                    results = {case: failed(case, STOPS[stop.args[0]]) for case in cases}
        return results

    def _ask(self, session: Session, deadline: float, **request: Any) -> dict[str, Any]:
        if (left := deadline - time.monotonic()) <= 0:
            raise Stopped(TOO_SLOW)
        return session.ask(request, min(left, self._seconds))

    def _load(
        self, session: Session, exercise: Exercise, pick: Pick, deadline: float
    ) -> str | None:
        """Returns the definition's error, if any; or None if a statement killed the session."""
        errors: dict[Placed, str] = {}
        waiting = [placed for placed in pick.statements if placed not in self._fatal]
        last_to_bind = {name: placed for placed in waiting for name in placed.statement.binds}
        for placed in waiting:
            cell, statement = placed
            retried = errors.pop(placed, None)
            try:
                reply = self._ask(
                    session,
                    deadline,
                    do="load",
                    code=statement.code,
                    index=statement.index,
                    cell=cell,
                )
            except Stopped as stop:
                self._fatal.add(placed)
                self._note(placed, STOPS[stop.args[0]].title)
                return None
            if error := _error_in(reply):
                errors[placed] = error
                current = all(last_to_bind[name] == placed for name in statement.binds)
                if error.startswith("NameError") and current and not retried:
                    waiting.append(placed)  # What it needs may be in a cell that was moved down.
        for placed, error in errors.items():
            self._note(placed, error.partition("\n")[0])
        return errors.get(last_to_bind[exercise.name], "") if exercise.name in last_to_bind else ""

    def _note(self, placed: Placed, why: str) -> None:
        note = f"Cell {placed.cell}, `{placed.statement.first_line}`, was skipped: {why}"
        if note not in self.notes:
            self.notes.append(note)

    def _judge(self, session: Session, case: Case, load_error: str, deadline: float) -> Result:
        values = case.check.values_with(case.values)
        seen = self._ask(
            session,
            deadline,
            do="check",
            chapter=self._chapter.id,
            check=case.check.id,
            values=values,
        )
        if seen.get("undefined"):
            return failed(case, UNDEFINED, load_error)
        return judge(case.check, seen, values)


def _error_in(reply: dict[str, Any]) -> str:
    try:
        return crashed(reply["error"])[:600]
    except (KeyError, TypeError):
        return "an error"
