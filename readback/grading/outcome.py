"""What grading found in one notebook. It is kept in the graded notebook's metadata.

Everything here may be shown to the student, so nothing from a hidden test's run is in it but
the fixed words of a diagnosis, and any figures that its check measured.

It is stored as `metadata.readback.outcome`, with the fields of `Outcome`. Each flag has a `kind`,
`facts` and `text`; in version 1 it was the text alone. Versions 1 and 2 have no `basis`. They stand
if the notebook has the master's points and tests, until the next `grade` runs them again.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lab._lesson.formats import Data, Format
from lab._lesson.records import Record, record_from
from lab.checking import Comparison, Failure, Mistake, Result
from readback.errors import refusing_newer
from readback.flags import NO_FLAG, OUR_TROUBLE, Flag, flag_from, stored_flags, with_kinds
from readback.masters.master import Master
from readback.reading.notebook import read_notebook
from readback.submissions.answers import answers_in


def _without_key(data: Data) -> Data:
    """`key` was one hash of the work, the master, every setting and Readback's own code."""
    return {name: value for name, value in data.items() if name != "key"}


FORMAT = Format("grading outcome", (with_kinds, _without_key, dict))
"""Version 4 gave a check's result its `figures`, and a quiz its `paper`."""


@dataclass(frozen=True)
class Shown:
    """A result for feedback. A hidden one has been stripped by `for_student`."""

    result: Result
    hidden: bool = False


def for_student(result: Result, *, hidden: bool) -> Shown:
    if not hidden:
        return Shown(result)
    failure = Failure(result.failure.mistake) if result.failure else None
    return Shown(replace(result, failure=failure, printed=""), hidden=True)


@dataclass
class Outcome:
    """`scores` is by cell id, with None for a cell that a person must mark.

    `work` identifies the files, and `basis` the master, its checks and the limits.
    `cells` has, for an instructor's own notebook, each cell as it ran without the hidden tests.
    `files` has the text of the student's files, in an assignment with a starter. `around` has, for
    each answer that is in doubt, its candidates and the cells next to them. `paper` has a quiz's
    questions with their keys, so a student is shown that only once it is returned.
    """

    basis: str = ""
    work: str = ""
    file: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    checks: dict[str, list[Shown]] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    cells: list[dict[str, Any]] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    around: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    paper: list[Data] = field(default_factory=list)

    @property
    def automatic(self) -> float:
        return sum(score or 0 for score in self.scores.values())

    @property
    def trouble(self) -> Flag:
        """Why this is no mark. Empty if it is one."""
        return next((each for each in self.flags if each.kind in OUR_TROUBLE), NO_FLAG)

    def stored(self) -> dict[str, Any]:
        records = [record.stored() for record in self.records]
        return FORMAT.stamp({**asdict(self), "records": records, "flags": stored_flags(self.flags)})


def read_outcome(graded_notebook: Path) -> Outcome | None:
    """None if the notebook is missing or damaged, or was graded by something else."""
    try:
        data = json.loads(graded_notebook.read_bytes())["metadata"]["readback"]["outcome"]
        with refusing_newer(graded_notebook):
            data = FORMAT.read(data)
        data["flags"] = list(map(flag_from, data["flags"]))
        data["checks"] = {name: list(map(_shown, some)) for name, some in data["checks"].items()}
        data["records"] = list(filter(None, map(record_from, data["records"])))
        return Outcome(**data)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def answers_alone(graded: Path, master: Master) -> Outcome:
    """Of a notebook that stock nbgrader graded, whose outputs may show hidden tests."""
    return Outcome(answers=answers_in(read_notebook(graded.read_bytes()), master).given)


def _shown(data: dict[str, Any]) -> Shown:
    result = data["result"]
    return Shown(Result(**{**result, "failure": failure_from(result["failure"])}), data["hidden"])


def failure_from(data: dict[str, Any] | None) -> Failure | None:
    if not data:
        return None
    comparisons = tuple(
        Comparison(each["got_label"], tuple(each["got"]), each["want_label"], tuple(each["want"]))
        for each in data["comparisons"]
    )
    return Failure(Mistake(**data["mistake"]), data["situation"], comparisons, data["error"])
