"""The exercise `turn_costs`: its stub, checks, diagnoses and hints."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch03_the_bill import probing
from lab.chapters.ch03_the_bill.running import NOTHING_RETURNED, Runner
from lab.checking import (
    Check,
    Exercise,
    Failure,
    Mistake,
    Trace,
    compare_messages,
    compare_values,
    crashed,
    is_number,
    plain,
)
from lab.checking.evidence import UNRECOGNISED
from lab.messages import Message

STUB = '''\
def turn_costs(system, messages):
    """The input tokens of each call that made this transcript."""
    # This runs, but it believes that you pay once for what you type. Mend it.
    return [count_tokens(text_of(message)) for message in messages if message["role"] == "user"]'''

PROBE_COSTS = [26, 59, 93]

LAST_ONLY = Mistake(
    "last-only",
    "The chat is counted once, as a single request.",
    "The earlier calls were billed too. Return a list with one number for each reply.",
)
ONE_NUMBER = Mistake(
    "one-number",
    "You return one number.",
    "The caller wants to see the calls one by one. Return the list, and leave the adding to them.",
)
FIRST_ONLY = Mistake(
    "first-only",
    "Only the first call is counted.",
    "A `return` inside a loop ends the function on its first pass. Return after the loop.",
)
EVERY_MESSAGE = Mistake(
    "every-message",
    "There is a number for every message.",
    "A question and its reply share one call. Count a call only where you find a reply.",
)
CALL_COUNT = Mistake(
    "call-count",
    "The number of calls is off by one.",
    "There are exactly as many calls as replies. Check where your loop starts and stops.",
)
CHARACTERS = Mistake(
    "characters",
    "You count characters.",
    "The bill is in tokens. Use `count_tokens` in place of `len`.",
)
FIRST_REPEATED = Mistake(
    "first-repeated",
    "Every call is given the size of the first.",
    "Each request is longer than the one before, so each needs a count of its own.",
)
LAST_REPEATED = Mistake(
    "last-repeated",
    "Every call is given the size of the finished chat.",
    "An early call could not read what had not been said yet. Count only what came before "
    "each reply.",
)
PAID_ONCE = Mistake(
    "paid-once",
    "Each message is counted in one call only.",
    "The first question was sent again in every later call. A call reads all that comes before "
    "its reply.",
)
RUNNING_TOTAL = Mistake(
    "running-total",
    "Earlier messages are counted more than once in a call.",
    "Each number is for one request, which holds each message once. Do not add the earlier "
    "calls on top.",
)
SYSTEM_LEFT_OUT = Mistake(
    "system-left-out",
    "The system text that you were given is not in every count.",
    "It goes out with every call. Use the argument `system`, which need not be `SYSTEM`.",
)
QUESTION_LEFT_OUT = Mistake(
    "question-left-out",
    "Each request stops short of its own question.",
    "The model read the question before it replied. A slice leaves out the index that it ends "
    "on, so check for an off-by-one.",
)
REPLIES_LEFT_OUT = Mistake(
    "replies-left-out",
    "Earlier replies are not counted.",
    "Once a reply is in the list, it is sent and billed as input like any other message.",
)
OWN_REPLY = Mistake(
    "own-reply",
    "Each call is billed for reading its own reply.",
    "That reply did not exist when the request was sent. Stop one message earlier.",
)
NOT_RENDERED = Mistake(
    "not-rendered",
    "The right messages are counted, but not as one rendered request.",
    "The roles, quotes and braces are billed too, and the count is rounded once for the call. "
    "Give `count_tokens` the whole of what `render_request` returns.",
)
UNANSWERED = Mistake(
    "unanswered-billed",
    "A question with no reply is counted as a call.",
    "Only a reply shows that a call was made. Go by the replies, not the questions.",
)
PAIRS_ASSUMED = Mistake(
    "pairs-assumed",
    "Two user messages in a row throw the count out.",
    "They went out together, in one call. Find the replies by their role, not by their place.",
)
REPEATS = Mistake(
    "repeats-confused",
    "Two messages with the same words are taken for one.",
    "`messages.index(...)` finds the first that is equal. `enumerate` tells you where you are.",
)


def shape_mistake(usual: Trace, probed: Trace) -> Mistake:
    """What is wrong when the probe's three calls do not come back as a list of three."""
    if usual is None:
        return NOTHING_RETURNED
    if is_number(usual) or (isinstance(usual, list) and len(usual) == 1):
        only = {part: got[0] if isinstance(got, list) else got for part, got in probed.items()}
        weights = [probing.weight(only["usual"], only[f"question {n}"]) for n in (1, 3)]
        if weights == [1, 1]:
            return LAST_ONLY
        if is_number(usual):
            return ONE_NUMBER
        return FIRST_ONLY if weights == [1, 0] else UNRECOGNISED
    by_length = {2: CALL_COUNT, 4: CALL_COUNT, 6: EVERY_MESSAGE}
    return by_length.get(len(usual), UNRECOGNISED) if isinstance(usual, list) else UNRECOGNISED


def counting_mistake(probed: Trace) -> Mistake:
    """What is wrong with three numbers, going by the weight of each part in each call."""
    system, first, reply, second, _, third, _ = (
        [probing.weight(*both) for both in zip(probed["usual"], probed[part], strict=True)]
        for part in probing.PROBE
    )
    signs = (
        (CHARACTERS, 4 in first),
        (FIRST_REPEATED, first == [1, 1, 1] and second == [0, 0, 0]),
        (LAST_REPEATED, third == [1, 1, 1]),
        (PAID_ONCE, first == [1, 0, 0]),
        (RUNNING_TOTAL, first == [1, 2, 3]),
        (SYSTEM_LEFT_OUT, 0 in system),
        (QUESTION_LEFT_OUT, first == [0, 1, 1]),
        (REPLIES_LEFT_OUT, reply == [0, 0, 0]),
        (OWN_REPLY, reply == [1, 1, 1]),
        (NOT_RENDERED, system == first == [1, 1, 1] and reply == second == [0, 1, 1]),
    )
    return next((mistake for mistake, shows in signs if shows), UNRECOGNISED)


def diagnose(seen: Trace, messages: list[Message], due: list[int], probed: Trace) -> Mistake:
    if seen["error"]:
        return probing.error_mistake(seen["error"], messages)
    if seen["after"] != messages:
        return probing.LIST_CHANGED
    usual, result = probed["usual"], seen["result"]
    if not isinstance(usual, list) or len(usual) != len(PROBE_COSTS):
        return shape_mistake(usual, probed)
    if usual != PROBE_COSTS:
        return counting_mistake(probed)
    too_many = isinstance(result, list) and len(result) > len(due)
    signs = (
        (NOTHING_RETURNED, result is None),
        (UNANSWERED, probing.ends_unanswered(messages) and too_many),
        (PAIRS_ASSUMED, probing.has_two_in_a_row(messages)),
        (REPEATS, probing.has_repeats(messages)),
    )
    return next((mistake for mistake, shows in signs if shows), UNRECOGNISED)


def scenario(turn_costs: Callable[..., Any], cases: Trace) -> Trace:
    run, seen = Runner(turn_costs), []
    for system, lines, _ in cases:
        messages = probing.messages_of(lines)
        seen.append({**run(system, messages), "after": plain(messages[: 2 * len(lines) + 1])})
    probed = {part: run(*request)["result"] for part, request in probing.probes().items()}
    return {"cases": seen, "probed": probed}


def verdict(trace: Trace, cases: Trace) -> Failure | None:
    for (system, lines, due), seen in zip(cases, trace["cases"], strict=True):
        messages = probing.messages_of(lines)
        shown = [compare_values(seen["result"], due)] if seen["result"] != due else []
        if seen["after"] != messages:
            shown.append(
                compare_messages("Afterwards the list held", seen["after"], "It held", messages)
            )
        if shown or seen["error"]:
            return Failure(
                diagnose(seen, messages, due, trace["probed"]),
                probing.describe(system, messages),
                () if seen["error"] else tuple(shown),
                crashed(seen["error"]),
            )
    return None


TURN_COSTS = Exercise(
    name="turn_costs",
    stub=STUB,
    checks=(
        Check(
            "each-call",
            "Each call is billed for the system text and all that came before its reply.",
            scenario,
            verdict,
            {
                "cases": [
                    (
                        "You are a helpful assistant.",
                        [
                            "user: Is there a garden?",
                            "assistant: A small one.",
                            "user: And a shed?",
                            "assistant: No shed.",
                            "user: Pity.",
                            "assistant: It is.",
                        ],
                        [26, 56, 84],
                    ),
                    ("Be brief.", ["user: Wo ist das Café?", "assistant: Gegenüber."], [21]),
                ]
            },
        ),
        Check(
            "odd-transcripts",
            "Empty, unanswered, two in a row or repeated: there is one call for each reply.",
            scenario,
            verdict,
            {
                "cases": [
                    ("You are a helpful assistant.", [], []),
                    (
                        "You are a helpful assistant.",
                        ["user: Any pets?", "assistant: None allowed.", "user: Not even a fish?"],
                        [24],
                    ),
                    (
                        "You are a helpful assistant.",
                        [
                            "user: Hello?",
                            "user: Anyone there?",
                            "assistant: Yes.",
                            "user: Good.",
                            "assistant: Ask away.",
                        ],
                        [35, 61],
                    ),
                    (
                        "You are a helpful assistant.",
                        ["user: Sure?", "assistant: Yes.", "user: Sure?", "assistant: Yes."],
                        [23, 50],
                    ),
                ]
            },
        ),
    ),
    hints=(
        "Write a three-turn chat on paper and put a finger on the second reply. What had the "
        "model been sent when it wrote that?",
        "`for at, message in enumerate(messages)` gives you each message with its index. A slice "
        "that ends at an index holds everything before it, and not the item itself.",
        "Start with an empty list and go through the messages. Whenever the role is "
        '`"assistant"`, slice off what came before, render that with `system`, count it and '
        "append the count. Return the list after the loop.",
    ),
)
