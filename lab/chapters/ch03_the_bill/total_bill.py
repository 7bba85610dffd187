"""The exercise `total_bill`: its stub, checks, diagnoses and hints."""

from collections.abc import Callable
from math import isclose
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
def total_bill(system, messages, input_price, output_price):
    """What this transcript cost to make, in dollars. Prices are per million tokens."""
    # This runs, but it bills the finished chat once, at one price. Mend it.
    return count_tokens(render_request(system, messages)) * input_price / 1_000_000'''

# At a dollar a token for one kind and nothing for the other, a bill is a count of that kind.
PROBE_PRICES = {"input": (1_000_000, 0), "output": (0, 1_000_000)}
PROBE_TOKENS = {"input": 178, "output": 33}
# The weights that are due, in the order of the probe's parts.
READ = [3, 3, 2, 2, 1, 1, 0]
WRITTEN = [0, 0, 1, 0, 1, 0, 1]
MEND_FIRST = "If you use `turn_costs`, get its checks passing first."

NOT_A_NUMBER = Mistake(
    "not-a-number",
    "The result is not a single number.",
    "Return the dollars as a plain number, and leave the dollar sign to whoever prints it.",
)
WRONG_UNIT = Mistake(
    "wrong-unit",
    "The bill is out by a power of ten.",
    "Both prices are dollars for a million tokens, and the answer is in dollars.",
)
SWAPPED = Mistake(
    "prices-swapped",
    "The two prices have changed places.",
    "`input_price` is for what the model reads, and `output_price` for what it writes.",
)
ONE_PRICE = Mistake(
    "one-price",
    "Input and output are charged at the same price.",
    "Keep two counts, and multiply each by its own price before you add them.",
)
BILLED_ONCE = Mistake(
    "billed-once",
    "The first question is billed only once.",
    f"It was read in every call. The input is the sum of all the calls, not the last. {MEND_FIRST}",
)
FIRST_TIMES = Mistake(
    "first-times-turns",
    "Every call is priced like the first.",
    f"Later requests are longer. Add up the size of each one. {MEND_FIRST}",
)
LAST_TIMES = Mistake(
    "last-times-turns",
    "Every call is priced like the last.",
    f"Earlier requests were shorter. Add up the size of each one. {MEND_FIRST}",
)
SYSTEM_LEFT_OUT = Mistake(
    "system-left-out",
    "The system text that you were given is not billed.",
    f"Pass on the argument `system`, which need not be `SYSTEM`. {MEND_FIRST}",
)
INPUT_WRONG = Mistake(
    "input-miscounted",
    "The input tokens are miscounted.",
    f"They are the sum of the numbers that `turn_costs` should give, and no more. {MEND_FIRST}",
)
OUTPUT_LEFT_OUT = Mistake(
    "output-left-out",
    "Writing the replies is not billed.",
    "A reply is charged at `output_price` when it is written, as well as being input later.",
)
QUESTIONS_AS_OUTPUT = Mistake(
    "questions-as-output",
    "The user's messages are billed as output.",
    'Output is what the model wrote. Count only the messages whose role is `"assistant"`.',
)
REPLY_MISSED = Mistake(
    "reply-missed",
    "Some replies are missing from the output.",
    "Every reply was written once, the first and the last included. Add up all of them.",
)
OUTPUT_WRONG = Mistake(
    "output-miscounted",
    "The replies are not measured as the stand-in measures them.",
    "It counts the JSON of a reply's content, not the bare words or the whole message. "
    "`count_output(reply)` does the same.",
)
ROUNDED = Mistake(
    "rounded",
    "The bill is rounded.",
    "A short chat costs a fraction of a cent, and a million of them do not cost nothing. "
    "Use `/`, not `//`, and leave `round` for printing.",
)
PAIRS_ASSUMED = Mistake(
    "pairs-assumed",
    "The bill goes wrong when the messages are not in pairs.",
    f"Find the replies by their role, not by their place. {MEND_FIRST}",
)
REPEATS = Mistake(
    "repeats-confused",
    "The bill goes wrong when the same words come up twice.",
    f"Each reply had a call of its own, even if it repeats an earlier one. {MEND_FIRST}",
)


def agrees(result: Trace, due: float) -> bool:
    return is_number(result) and isclose(result, due, rel_tol=1e-9, abs_tol=1e-12)


def counting_mistake(probed: Trace) -> Mistake | None:
    """What is wrong with the probe's bill, going by the weight of each part at each price."""
    right = {kind: agrees(probed[kind]["usual"], due) for kind, due in PROBE_TOKENS.items()}
    if all(right.values()):
        return None
    read, written = (
        [probing.weight(probed[kind]["usual"], probed[kind][part]) for part in probing.PROBE]
        for kind in PROBE_PRICES
    )
    system, first, _, second, _, third, _ = read
    both = [a + b for a, b in zip(READ, WRITTEN, strict=True)]
    rescaled = any(
        agrees(probed[kind]["usual"], due * 10.0**power)
        for kind, due in PROBE_TOKENS.items()
        for power in (-6, -3, -1, 1, 2, 3, 6)
    )
    signs = (
        (WRONG_UNIT, rescaled),
        (SWAPPED, (read, written) == (WRITTEN, READ)),
        (ONE_PRICE, both in (read, written) and written != WRITTEN),
        (BILLED_ONCE, first == 1),
        (FIRST_TIMES, first == 3 and second == 0),
        (LAST_TIMES, third == 3),
        (SYSTEM_LEFT_OUT, system == 0 and first == 3),
        (OUTPUT_LEFT_OUT, not any(written)),
        (QUESTIONS_AS_OUTPUT, written[1] == 1),
        (REPLY_MISSED, 0 in written[2::2]),
        (OUTPUT_WRONG, written == WRITTEN and not right["output"]),
        (INPUT_WRONG, not right["input"]),
    )
    return next((mistake for mistake, shows in signs if shows), UNRECOGNISED)


def diagnose(seen: Trace, messages: list[Message], due: float, probed: Trace) -> Mistake:
    result = seen["result"]
    if seen["error"]:
        return probing.error_mistake(seen["error"], messages)
    if seen["after"] != messages:
        return probing.LIST_CHANGED
    if not is_number(result):
        return NOTHING_RETURNED if result is None else NOT_A_NUMBER
    if mistake := counting_mistake(probed):
        return mistake
    if any(agrees(result, round(due, places)) for places in range(9)):
        return ROUNDED
    if probing.has_two_in_a_row(messages) or probing.ends_unanswered(messages):
        return PAIRS_ASSUMED
    return REPEATS if probing.has_repeats(messages) else UNRECOGNISED


def scenario(total_bill: Callable[..., Any], cases: Trace) -> Trace:
    run, seen = Runner(total_bill), []
    for system, lines, prices, _ in cases:
        messages = probing.messages_of(lines)
        outcome = run(system, messages, *prices)
        seen.append({**outcome, "after": plain(messages[: 2 * len(lines) + 1])})
    probed = {
        kind: {part: run(*request, *prices)["result"] for part, request in probing.probes().items()}
        for kind, prices in PROBE_PRICES.items()
    }
    return {"cases": seen, "probed": probed}


def verdict(trace: Trace, cases: Trace) -> Failure | None:
    for (system, lines, prices, due), seen in zip(cases, trace["cases"], strict=True):
        messages = probing.messages_of(lines)
        shown = [] if agrees(seen["result"], due) else [compare_values(seen["result"], due)]
        if seen["after"] != messages:
            shown.append(
                compare_messages("Afterwards the list held", seen["after"], "It held", messages)
            )
        if shown or seen["error"]:
            return Failure(
                diagnose(seen, messages, due, trace["probed"]),
                f"Input cost {prices[0]} dollars a million, and output {prices[1]}. "
                + probing.describe(system, messages),
                () if seen["error"] else tuple(shown),
                crashed(seen["error"]),
            )
    return None


TOTAL_BILL = Exercise(
    name="total_bill",
    stub=STUB,
    checks=(
        Check(
            "output-bill",
            "When input is free, the bill is each reply, once, at the output price.",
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
                        (0, 2000),
                        0.06,
                    ),
                    (
                        "Be brief.",
                        ["user: Wo ist das Café?", "assistant: Gegenüber."],
                        (0, 125.5),
                        0.001255,
                    ),
                ]
            },
        ),
        Check(
            "whole-bill",
            "The bill is the input of every call and the output of every reply, in dollars.",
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
                        (4, 20),
                        0.001264,
                    ),
                    (
                        "Be brief.",
                        ["user: Wo ist das Café?", "assistant: Gegenüber."],
                        (2.5, 0),
                        5.25e-05,
                    ),
                    ("You are a helpful assistant.", [], (4, 20), 0.0),
                    (
                        "You are a helpful assistant.",
                        ["user: Any pets?", "assistant: None allowed.", "user: Not even a fish?"],
                        (4, 20),
                        0.000316,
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
                        (4, 20),
                        0.000764,
                    ),
                    (
                        "You are a helpful assistant.",
                        ["user: Sure?", "assistant: Yes.", "user: Sure?", "assistant: Yes."],
                        (4, 20),
                        0.000652,
                    ),
                ]
            },
        ),
    ),
    hints=(
        "There are two meters: tokens read and tokens written. Which of them have you already "
        "written a function for?",
        "`sum` adds up the list from `turn_costs`. For the other meter, add up `count_output` of "
        "each message that the model wrote.",
        "Three steps.\n1. Tokens read: the sum of the calls.\n2. Tokens written: the sum over "
        'messages whose role is `"assistant"`.\n3. Multiply each by its own price, add the two, '
        "and divide the whole by a million.",
    ),
)
