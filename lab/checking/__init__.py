"""Checks come in two halves.

A *scenario* drives the learner's code and returns a trace of plain data. A *verdict* reads only
that trace. A grader can therefore run the first in a confined process and the second outside it.

A `Task` makes both halves from cases and signs. `Check` and `Exercise` are what it builds, and are
there for what it cannot say.
"""

from lab.checking import samples
from lab.checking.bounding import bounded, was_stopped
from lab.checking.cases import UNSTATED, Case, File, Kept, Live, Script, Shared
from lab.checking.declarations import (
    Check,
    CheckFault,
    Comparison,
    Exercise,
    Failure,
    Mistake,
    Trace,
)
from lab.checking.evidence import (
    compare_messages,
    compare_values,
    crashed,
    differ,
    differ_in_words,
    is_number,
    lines_of,
    pairs,
    shown,
)
from lab.checking.judging import Result, State, judge, not_tried, run
from lab.checking.observing import attempt, calls_of, observe, plain
from lab.checking.seen import Seen
from lab.checking.signs import Signs
from lab.checking.tasks import Findings, Task

__all__ = [
    "UNSTATED",
    "Case",
    "Check",
    "CheckFault",
    "Comparison",
    "Exercise",
    "Failure",
    "File",
    "Findings",
    "Kept",
    "Live",
    "Mistake",
    "Result",
    "Script",
    "Seen",
    "Shared",
    "Signs",
    "State",
    "Task",
    "Trace",
    "attempt",
    "bounded",
    "calls_of",
    "compare_messages",
    "compare_values",
    "crashed",
    "differ",
    "differ_in_words",
    "is_number",
    "judge",
    "lines_of",
    "not_tried",
    "observe",
    "pairs",
    "plain",
    "run",
    "samples",
    "shown",
    "was_stopped",
]
