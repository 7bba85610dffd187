"""Checks come in two halves.

A *scenario* drives the learner's code and returns a trace of plain data. A *verdict* reads only
that trace. A grader can therefore run the first in a confined process and the second outside it.
"""

from lab.checking.bounding import bounded, was_stopped
from lab.checking.declarations import Check, Comparison, Exercise, Failure, Mistake, Trace
from lab.checking.evidence import compare_messages, compare_values, crashed, is_number, pairs
from lab.checking.judging import Result, State, judge, not_tried, run
from lab.checking.observing import attempt, calls_of, observe, plain
from lab.checking.signs import Signs

__all__ = [
    "Check",
    "Comparison",
    "Exercise",
    "Failure",
    "Mistake",
    "Result",
    "Signs",
    "State",
    "Trace",
    "attempt",
    "bounded",
    "calls_of",
    "compare_messages",
    "compare_values",
    "crashed",
    "is_number",
    "judge",
    "not_tried",
    "observe",
    "pairs",
    "plain",
    "run",
    "was_stopped",
]
