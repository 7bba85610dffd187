"""Ada's one chat, replayed under four ways of choosing what goes in."""

from functools import cache

from lab._model.messages import Message, text_of, user
from lab._model.scripted import Call, ScriptedModel
from lab.chapters.ch07_what_goes_in.party import PINS, PLANS, SUMMARY_LABEL, SYSTEM, turns
from lab.chapters.ch07_what_goes_in.standins import guesser, summariser

METHODS = ("Everything", "Recent turns", "Summary", "Pins")
STRIDE = 4  # The turns that are kept, and the turns between one summary and the next.


@cache
def summary_calls() -> tuple[Call, ...]:
    """The calls that write the summaries of turns 1 to 4, 1 to 8, and so on."""
    model = ScriptedModel([summariser()])
    so_far: list[Message] = []
    for at in range(0, len(PLANS) - STRIDE, STRIDE):
        asking = [*so_far, *turns(PLANS[at : at + STRIDE]), user("Summarise our chat so far.")]
        so_far = [user(SUMMARY_LABEL + text_of(model.complete(SYSTEM, asking)))]
    return tuple(model.calls)


def summaries() -> list[str]:
    return [text_of(call.reply) for call in summary_calls() if call.reply]


def summaries_written(done: int) -> int:
    return max(done // STRIDE - 1, 0)


def past(method: str, done: int) -> list[Message]:
    """What a method sends ahead of the next question, when `done` turns are over."""
    recent = turns(PLANS[:done][-STRIDE:])
    if method == "Recent turns":
        return recent
    if method == "Pins" and done:
        return [user("Pinned notes:\n" + "\n".join(PINS[:done])), *recent]
    if method == "Summary" and (written := summaries_written(done)):
        since = turns(PLANS[written * STRIDE : done])
        return [user(SUMMARY_LABEL + summaries()[written - 1]), *since]
    return turns(PLANS[:done])


def calls_made(method: str, done: int) -> list[Call]:
    """Every call of the first `done` turns, with those that write summaries."""
    model = ScriptedModel([guesser()])
    for at, text in enumerate(PLANS[:done]):
        model.complete(SYSTEM, [*past(method, at), user(text)])
    extra = summary_calls()[: summaries_written(done)] if method == "Summary" else ()
    return [*model.calls, *extra]


def billed(calls: list[Call]) -> int:
    """Input and output tokens together."""
    return sum(call.tokens + call.reply["usage"]["output"] for call in calls if call.reply)
