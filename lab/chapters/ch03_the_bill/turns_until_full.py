"""The exercise `turns_until_full`: its stub, checks, diagnoses and hints."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch03_the_bill.running import (
    ENDLESS,
    NOTHING_RETURNED,
    Runner,
)
from lab.checking import (
    Check,
    Exercise,
    Failure,
    Mistake,
    Trace,
    compare_values,
    crashed,
    is_number,
    was_stopped,
)
from lab.checking.evidence import RAISED, UNRECOGNISED

STUB = '''\
def turns_until_full(window, start, per_turn, reply_room):
    """How many turns fit in the window, each with room for its reply."""
    # This runs, but it thinks that the window holds nothing but new turns. Mend it.
    return window // per_turn'''

# One chat, then the same with one argument changed. If the answer stays put, that one is unused.
PROBES = {
    "usual": (5000, 730, 100, 420),
    "start": (5000, 2730, 100, 420),
    "per_turn": (5000, 730, 1700, 420),
    "reply_room": (5000, 730, 100, 2420),
}
PROBE_TURNS = 39

FRACTION = Mistake(
    "fraction",
    "The answer is not a whole number.",
    "A turn fits or it does not. `//` divides and rounds down, where `/` keeps the fraction.",
)
UNUSED = {
    "per_turn": Mistake(
        "growth-ignored",
        "The calls do not grow.",
        "Only the first call reads `start` tokens. Each later one reads `per_turn` more.",
    ),
    "start": Mistake(
        "start-ignored",
        "`start` makes no difference to your answer.",
        "The system text and the first question are in every call, and take up room.",
    ),
    "reply_room": Mistake(
        "room-ignored",
        "No room is left for the reply.",
        "The window holds the output as well as the input. Keep `reply_room` tokens free.",
    ),
}
ONE_SHORT = Mistake(
    "one-short",
    "The answer is one too few.",
    "Between three calls there are only two steps of growth. Have you counted the first call?",
)
ONE_OVER = Mistake(
    "one-over",
    "The answer is one too many.",
    "That is the number of the first turn that does not fit. Count only those that do.",
)
ROOM_EACH_TURN = Mistake(
    "room-each-turn",
    "`reply_room` piles up from turn to turn.",
    "The earlier replies are already in `per_turn`. A call needs room for just one new reply.",
)
BILL_FOR_SIZE = Mistake(
    "bill-for-size",
    "You fill the window with the running bill.",
    "The bill adds the calls together, but the window holds one call at a time.",
)
BY_PROBE_ANSWER = {
    PROBE_TURNS - 1: ONE_SHORT,
    PROBE_TURNS + 1: ONE_OVER,
    **dict.fromkeys((8, 9), ROOM_EACH_TURN),
    **dict.fromkeys((4, 5), BILL_FOR_SIZE),
}
NOT_ZERO = Mistake(
    "not-zero",
    "When not even the first turn fits, the answer should be 0.",
    "It cannot be negative, and the first turn has to pass the same test as the others.",
)
EXACT_FIT = Mistake(
    "exact-fit",
    "A turn that fills the window exactly is turned away.",
    "Full is allowed; only over is not. Look for a `<` that should be `<=`, or a rounding up.",
)


def diagnose(seen: Trace, arguments: list[int], due: int, probed: Trace) -> Mistake:
    result, usual = seen["result"], probed["usual"]
    if seen["error"]:
        return ENDLESS if was_stopped(seen["error"]) else RAISED
    if not is_number(result):
        return NOTHING_RETURNED if result is None else UNRECOGNISED
    if result % 1:
        return FRACTION
    if usual != PROBE_TURNS:
        unused = (mistake for name, mistake in UNUSED.items() if probed[name] == usual)
        return next(unused, BY_PROBE_ANSWER.get(usual, UNRECOGNISED))
    if due == 0:
        return NOT_ZERO
    window, start, per_turn, reply_room = arguments
    brimful = (window - start - reply_room) % per_turn == 0
    return EXACT_FIT if brimful and result == due - 1 else UNRECOGNISED


def scenario(turns_until_full: Callable[..., Any], cases: Trace) -> Trace:
    run = Runner(turns_until_full)
    return {
        "cases": [run(*arguments) for arguments, _ in cases],
        "probed": {name: run(*arguments)["result"] for name, arguments in PROBES.items()},
    }


def verdict(trace: Trace, cases: Trace) -> Failure | None:
    for (arguments, due), seen in zip(cases, trace["cases"], strict=True):
        if not is_number(seen["result"]) or seen["result"] != due:
            call = "window={}, start={}, per_turn={}, reply_room={}".format(*arguments)
            return Failure(
                diagnose(seen, arguments, due, trace["probed"]),
                f"The call was `turns_until_full({call})`.",
                () if seen["error"] else (compare_values(seen["result"], due),),
                crashed(seen["error"]),
            )
    return None


TURNS_UNTIL_FULL = Exercise(
    name="turns_until_full",
    stub=STUB,
    checks=(
        Check(
            "turns-that-fit",
            "It counts the turns whose input and reply fit in the window together.",
            scenario,
            verdict,
            {
                "cases": [
                    ((1000, 300, 200, 150), 3),
                    ((8000, 1380, 1060, 500), 6),
                    ((600, 26, 28, 0), 21),
                ]
            },
        ),
        Check(
            "tight-fits",
            "An exact fit counts, one token over does not, and the answer is never below 0.",
            scenario,
            verdict,
            {
                "cases": [
                    ((1000, 300, 200, 100), 4),
                    ((999, 300, 200, 100), 3),
                    ((400, 300, 50, 100), 1),
                    ((399, 300, 50, 100), 0),
                    ((400, 900, 50, 100), 0),
                ]
            },
        ),
    ),
    hints=(
        "Work the example by hand. Write down the input of turn 1, turn 2 and so on, and beside "
        "each the room for its reply. Where do you stop?",
        "A `while` loop can do what you did by hand. It needs two variables: the size of the "
        "next call, and the number of turns that have fitted so far.",
        "Begin with a size of `start` and a count of 0. For as long as the size and `reply_room` "
        "together are no more than `window`, add one to the count and `per_turn` to the size. "
        "Then return the count.",
    ),
)
