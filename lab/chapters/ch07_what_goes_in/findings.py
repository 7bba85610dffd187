"""What the two exercises' checks share: a call that always ends, and their common mistakes."""

from collections.abc import Callable
from typing import Any

from lab.checking import Failure, Mistake, Trace, attempt, bounded, crashed, was_stopped
from lab.checking.evidence import RAISED

MAX_STEPS = 10_000  # The chats are short, and each step may measure a whole request.

ENDLESS = Mistake(
    "endless",
    "The loop never ends.",
    "Make sure that each pass makes the list shorter, and that you stop when it is empty.",
)
PROMOTED = Mistake(
    "promoted",
    "Something that the user typed is in the system text.",
    "There it would speak with the app's voice. Pins, turns and summaries of turns all come from "
    "the user, so they travel as messages.",
)
INPUT_CHANGED = Mistake(
    "input-changed",
    "Something that the caller passed in is changed.",
    "The caller still needs it. `append`, `insert`, `pop` and `del` change a list for good; "
    "slices and `+` make new ones.",
)


def try_out(code: Callable[..., Any], *args: Any) -> dict[str, Any]:
    return attempt(bounded(code, MAX_STEPS), *args)


def crash(error: Trace, situation: str) -> Failure:
    return Failure(ENDLESS if was_stopped(error) else RAISED, situation, error=crashed(error))
