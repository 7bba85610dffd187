"""The exercise `safe_chat`: its stub, checks and hints."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch05_forgetting_and_failing.outages import REFUSED, Cue, Turn, play, turns
from lab.chapters.ch05_forgetting_and_failing.safe_chat_mistakes import (
    in_error,
    in_good_turn,
    in_list,
)
from lab.checking import (
    Check,
    Comparison,
    Exercise,
    Failure,
    Mistake,
    Trace,
    compare_messages,
    compare_values,
    crashed,
    pairs,
)
from lab.messages import say, user

STUB = '''\
def safe_chat(model, messages, text):
    """Take one turn, like `chat`. If the call fails, leave `messages` as it was, and raise."""
    # This runs, but it puts words in the model's mouth. Mend it.
    try:
        return chat(model, messages, text)
    except Exception as error:
        messages.append(say(f"Error: {error}"))
        return f"Error: {error}"'''


def outages(earlier: list[str], text: str, trouble: str) -> list[Cue]:
    chat = [message for said in earlier for message in (user(said), say("Noted."))]
    return [
        Cue(text, trouble, "TimeoutError", chat),
        Cue(text, trouble, "ConnectionError", chat),
        Cue(text, trouble, "RuntimeError", chat),
        Cue("  ", "", REFUSED, chat),
        Cue(earlier[0], trouble, "TimeoutError", chat),
        Cue(text, trouble, "TimeoutError", []),
    ]


def retries(first: str, second: str, failures: int) -> list[Cue]:
    return [
        Cue(first, "Tell me more.", start=[]),
        *[Cue(second, "no reply in time", "TimeoutError")] * failures,
        Cue(second, "Got it this time."),
        Cue("Never mind this one.", "the line dropped", "ConnectionError"),
        Cue(second, "You said."),
        Cue(first, "no reply in time", "TimeoutError", []),
        Cue(first, "A fresh start."),
    ]


def situation(turn: Turn) -> str:
    ending = f"failed with `{turn.cue.fails}`" if turn.cue.fails else "was due to succeed"
    held = f"held {len(turn.earlier)} messages" if turn.earlier else "was empty"
    return f"The chat so far {held}, the text was `{turn.cue.text!r}`, and the call {ending}."


def failure(mistake: Mistake, turn: Turn, *shown: Comparison, lead: str = "") -> Failure:
    if turn.tries != 1:
        shown = (compare_values(turn.tries, 1, "Calls made", "Calls due"), *shown)
    error = "" if turn.passed_error_on else crashed(turn.error)
    return Failure(mistake, lead + situation(turn), shown, error)


def lists(turn: Turn) -> Comparison:
    return compare_messages("Afterwards the list held", turn.after, "It should hold", turn.due_list)


def list_is_untouched(seen: list[Turn]) -> Failure | None:
    for turn in seen:
        if mistake := in_list(turn, seen):
            return failure(mistake, turn, lists(turn))
    return None


def error_gets_out(seen: list[Turn]) -> Failure | None:
    for turn in seen:
        if mistake := in_error(turn):
            got = f"raised {turn.error['type']}" if turn.error else f"returned {turn.result!r}"
            due = f"raise the model's {turn.cue.fails}"
            return failure(mistake, turn, Comparison("Your code", (got,), "It should", (due,)))
    return None


def retry_is_ordinary(seen: list[Turn]) -> Failure | None:
    cause = None
    for number, turn in enumerate(seen):
        if turn.cue.fails:
            cause = cause or (None if turn.list_is_right else in_list(turn, seen))
        elif mistake := in_good_turn(turn):
            lead = "The call before this one had failed. " if number else ""
            return failure(cause or mistake, turn, first_difference(turn), lead=lead)
    return None


def first_difference(turn: Turn) -> Comparison:
    if pairs(turn.request) != pairs(turn.due_request):
        return compare_messages(
            "The model was sent", turn.request, "It should get", turn.due_request
        )
    if not turn.calls[-1]["system"]:
        return Comparison("The system text was", ("empty",), "It should be", ("SYSTEM",))
    return compare_values(turn.result, turn.cue.words) if turn.list_is_right else lists(turn)


def check(
    name: str,
    sentence: str,
    plan: Callable[..., list[Cue]],
    fault_in: Callable[[list[Turn]], Failure | None],
    values: dict[str, Any],
) -> Check:
    """A check that plays a plan, and looks for one kind of fault in its turns."""

    def scenario(safe_chat: Callable[..., Any], **chosen: Any) -> Trace:
        return play(safe_chat, plan(**chosen))

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        return fault_in(turns(trace, plan(**chosen)))

    return Check(name, sentence, scenario, verdict, values)


OUTAGE = {
    "earlier": ["The tap drips.", "So does the shower."],
    "text": "Book the plumber.",
    "trouble": "no reply came",
}

SAFE_CHAT = Exercise(
    name="safe_chat",
    stub=STUB,
    checks=(
        check(
            "list-untouched",
            "After a failed call, of any kind, the list is as it was.",
            outages,
            list_is_untouched,
            OUTAGE,
        ),
        check(
            "error-raised",
            "The caller gets the error that the model raised.",
            outages,
            error_gets_out,
            OUTAGE,
        ),
        check(
            "clean-retry",
            "A turn that works is the same as in `chat`, however many failed before it.",
            retries,
            retry_is_ordinary,
            {"first": "The tap drips.", "second": " Book the plumber. ", "failures": 2},
        ),
    ),
    hints=(
        "Go through `chat` a line at a time. Which line can fail? What has already happened to "
        "the list by then, and which lines never run?",
        "There are two ways. You can change the list first, and undo that if the call fails. Or "
        "you can leave it alone until the reply is safely in your hands: `messages + [...]` makes "
        "a longer list to send without touching the caller's.",
        "The second way needs no `try`.\n1. Make the question with `user_message`.\n2. Call the "
        "model with a new list: the old messages, then the question.\n3. Only now add the "
        "question and the reply to `messages`.\n4. Return the reply's text.",
    ),
)
