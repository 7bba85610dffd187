"""The record of a plan, read step by step beside what the plan says was due."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lab.chapters.ch04_memory_is_a_file.playing import STRANGER
from lab.chapters.ch04_memory_is_a_file.steps import Ask, Load, New, Reset, Step
from lab.checking import Trace
from lab.messages import Message, say, user


@dataclass
class Moment:
    """One step. `system` and `due` are what the conversation should hold once it is done.

    `since` is the step that last made, loaded or reset this conversation, and `foreign` is the
    text that was only ever given to others.
    """

    step: Step
    since: Step
    system: str
    due: list[Message]
    foreign: set[str]
    total_before: Trace
    result: Trace
    error: Trace
    made: Trace
    calls: Trace
    history: Trace
    total: Trace
    reading_error: Trace
    file: Trace


def moments(trace: Trace, plan: Sequence[Step]) -> Iterator[Moment]:
    """The trace must have one record for each step."""
    latest: dict[str, Moment] = {}
    for step, seen in zip(plan, trace, strict=True):
        due: list[Message] = []
        since = step
        if isinstance(step, New):
            system, total = step.system, 0
        elif isinstance(step, Load):
            system, due, total = (step.data[key] for key in ("system", "messages", "total_tokens"))
        else:
            last = latest[step.who]
            system, total = last.system, last.total
            if not isinstance(step, Reset):
                since, due = last.since, last.due
        if isinstance(step, Ask):
            due = [*due, user(step.text), say(step.reply)]
        own = _given([each for each in plan if each.who == step.who])
        foreign = {STRANGER, *_given(plan)} - own
        latest[step.who] = Moment(step, since, system, due, foreign, total, **seen)
        yield latest[step.who]


def _given(plan: Sequence[Step]) -> set[str]:
    asked = {step.text for step in plan if isinstance(step, Ask)}
    return asked | {step.system for step in plan if isinstance(step, New)}
