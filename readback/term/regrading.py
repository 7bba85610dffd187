"""What a new result takes from the one before it, whichever command graded either."""

from pathlib import Path

from readback.files import replace_file
from readback.flags import flag
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master
from readback.submissions.intake import earlier_place


def set_aside(graded: Path) -> None:
    """Keep a graded notebook that nbgrader is about to delete, even if grading then fails."""
    if (outcome := read_outcome(graded)) and outcome.work:
        replace_file(_aside(graded), graded.read_bytes())


def _aside(graded: Path) -> Path:
    return graded.parent.parent / ".earlier" / graded.parent.name / "last" / graded.name


def _earlier(graded: Path) -> tuple[Path, Outcome | None]:
    outcome = read_outcome(graded)
    if outcome and outcome.work:
        return graded, outcome
    return _aside(graded), read_outcome(_aside(graded))


def compare(graded: Path, now: Outcome, master: Master) -> frozenset[str]:
    """The cells whose hand marks need another look, once `now` replaces the result at `graded`.

    A worse resubmission is flagged in `now`, for as long as it is the work that counts.
    """
    if not (earlier := _earlier(graded)[1]):
        return frozenset()
    if earlier.work == now.work:
        now.flags += [each for each in earlier.flags if each.kind == "worse"]
        return frozenset()
    if now.automatic < earlier.automatic or (earlier.file and not now.file):
        now.flags.append(flag("worse", now=now.automatic, before=earlier.automatic))
    changed = {name for name in master.stubs if earlier.answers.get(name) != now.answers.get(name)}
    if changed & master.code_stubs:
        changed |= {test.name for test in master.tests if not test.questions}
    if earlier.records != now.records:
        changed |= {test.name for test in master.tests if test.questions}
    tasks = master.points.keys() - master.stubs.keys() - {test.name for test in master.tests}
    return frozenset(changed | tasks)  # A task's answer may be anywhere in the work.


def shelve(graded: Path, now: Outcome) -> None:
    """Once `now` is recorded: keep the earlier result in .earlier/, if it was for other work."""
    path, earlier = _earlier(graded)
    if earlier and earlier.work != now.work:
        replace_file(earlier_place(graded.parent) / graded.name, path.read_bytes())
    _aside(graded).unlink(missing_ok=True)
