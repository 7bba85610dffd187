"""The ways in which `safe_chat` goes wrong: in the list, in the error, and in a good turn."""

from lab.chapters.ch05_forgetting_and_failing.outages import REFUSED, Turn
from lab.checking import Mistake, pairs
from lab.checking.evidence import RAISED, UNRECOGNISED

# Errors that come from a slip in the code, and that nobody raises on purpose here.
SLIPS = {"NameError", "AttributeError", "TypeError", "LookupError"}

NOT_CALLED = Mistake(
    "not-called",
    "The model is not called.",
    "There is no telling whether a call will fail until it is made. Make it, once.",
)
CALLED_AGAIN = Mistake(
    "called-again",
    "The model is called more than once in a turn.",
    "Each call sends the whole chat again. Make one, and leave it to the caller to decide "
    "whether a failure is worth another try.",
)
ERROR_STORED = Mistake(
    "error-stored",
    "The failure is written into the list.",
    "Whatever stands in for the missing reply is sent on every later turn, as part of the "
    "transcript. After a failure, the list should hold nothing new.",
)
QUESTION_DOUBLED = Mistake(
    "question-doubled",
    "The unanswered question stays in the list, so a retry sends it twice.",
    "Take it off again before any `raise`, or do not add it until there is a reply. If you keep "
    "a backup, `backup = messages` makes no copy, and `messages = backup` leaves the caller's "
    "list as it is: each only moves a name.",
)
SOME_ERRORS_MISSED = Mistake(
    "some-errors-missed",
    "Only some kinds of error are cleaned up after.",
    "An `except` that names one kind lets the others go past, with the question still in the "
    "list. Any exception from the call counts.",
)
TOO_MUCH_REMOVED = Mistake(
    "too-much-removed",
    "Earlier messages are lost when a call fails.",
    "A failed call adds no reply, so there is at most one message to take back, and none if "
    "the question has not gone in yet.",
)
WRONG_COPY_REMOVED = Mistake(
    "wrong-copy-removed",
    "An earlier message with the same words is taken out.",
    "`remove` takes the first equal item, and people do repeat themselves. "
    "The question that failed is the one on the end.",
)
ERROR_SWALLOWED = Mistake(
    "error-swallowed",
    "The caller is never told that the call failed.",
    "Anything that you return will be taken for the model's answer. Let the exception out: "
    "in an `except` block, `raise` on its own sends it on.",
)
ERROR_REPLACED = Mistake(
    "error-replaced",
    "The caller gets a different error.",
    "A timeout is worth another try and a refused request is not, so the caller needs to know "
    "which it was. `raise` on its own sends the same exception on.",
)
WRONG_REQUEST = Mistake(
    "wrong-request",
    "The request is not the chat so far and then the question.",
    "As in `chat`, send `SYSTEM` and every earlier message, with `text` on the end once, "
    "exactly as typed.",
)
TURN_NOT_KEPT = Mistake(
    "turn-not-kept",
    "A turn that worked is not kept properly.",
    "When the call succeeds, the caller's own list should gain two messages: the question, "
    "then the reply. If you use `finally`, note that it runs after a success too.",
)
TEXT_NOT_RETURNED = Mistake(
    "text-not-returned",
    "The reply's text is not returned.",
    "When the call succeeds, the caller wants the words as a string, just as from `chat`.",
)


def _in_call(turn: Turn) -> Mistake | None:
    if turn.tries > 1:
        return CALLED_AGAIN
    if turn.error and SLIPS.intersection(turn.error["kinds"]):
        return RAISED
    if turn.made_its_call or (turn.tries and turn.cue.fails == REFUSED):
        return None
    if turn.error:
        return RAISED
    if turn.cue.fails == REFUSED:
        return None
    return WRONG_REQUEST if turn.tries else NOT_CALLED


def in_list(turn: Turn, every_turn: list[Turn]) -> Mistake | None:
    """What is wrong with the list after a call that failed, if anything."""
    if mistake := _in_call(turn):
        return mistake
    if turn.list_is_right:
        return None
    kept, before = pairs(turn.after), pairs(turn.earlier)
    if kept == pairs(turn.due_request):
        return SOME_ERRORS_MISSED if _depends_on_kind(turn, every_turn) else QUESTION_DOUBLED
    if len(kept) > len(before):
        question = ("user", turn.cue.text)
        return ERROR_STORED if set(kept[len(before) :]) != {question} else QUESTION_DOUBLED
    if len(kept) < len(before):
        return TOO_MUCH_REMOVED
    return (
        WRONG_COPY_REMOVED if sorted(map(str, kept)) == sorted(map(str, before)) else UNRECOGNISED
    )


def _depends_on_kind(turn: Turn, every_turn: list[Turn]) -> bool:
    tidied = {t.cue.fails for t in every_turn if t.cue.fails and t.tries and t.list_is_right}
    return bool(tidied) and turn.cue.fails not in tidied


def in_error(turn: Turn) -> Mistake | None:
    """What is wrong with what the caller learns of a call that failed, if anything."""
    if mistake := _in_call(turn):
        return mistake
    if turn.passed_error_on:
        return None
    return ERROR_REPLACED if turn.error else ERROR_SWALLOWED


def in_good_turn(turn: Turn) -> Mistake | None:
    """What is wrong with a turn whose call should succeed, if anything."""
    if mistake := RAISED if turn.error else _in_call(turn):
        return mistake
    if pairs(turn.request) != pairs(turn.due_request) or not turn.calls[-1]["system"]:
        return WRONG_REQUEST
    if not turn.list_is_right:
        return TURN_NOT_KEPT
    return None if turn.result == turn.cue.words else TEXT_NOT_RETURNED
