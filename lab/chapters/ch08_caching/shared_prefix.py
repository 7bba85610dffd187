"""The exercise `shared_prefix`: its stub, checks, diagnoses and hints."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lab.chapters.ch08_caching.trials import NOT_A_NUMBER, Sent, check, transcript
from lab.checking import Comparison, Exercise, Failure, Mistake, Trace, compare_values, is_number
from lab.messages import text_of
from lab.rendering import count_tokens, render_request

STUB = '''\
def shared_prefix(before, after):
    """The tokens at the start of two requests that are the same, in whole messages."""
    # This runs, but it trusts that whatever was sent once stays cached. Mend it.
    system, messages = before
    return count_tokens(render_request(system, messages))'''

RESUMED = Mistake(
    "resumed",
    "Messages that come after the first difference were counted.",
    "A message that matches is no use once anything above it has changed. Leave the loop at the "
    "first difference, with `break` or `return`.",
)
SYSTEM_IGNORED = Mistake(
    "system-ignored",
    "Something was counted although the system texts differ.",
    "The system text comes first and counts only as a whole. If it has changed, the answer is 0.",
)
ROLE_IGNORED = Mistake(
    "role-ignored",
    "The same words from another speaker were counted as a match.",
    "The role is in the rendered request too. Compare it as well as the content.",
)
EXTRA_KEYS = Mistake(
    "extra-keys",
    "Two messages that differ only in `usage` were taken to be different.",
    "`==` on two dicts compares every key. Only `role` and `content` reach the model.",
)
WHOLE_REQUEST = Mistake(
    "whole-request",
    "That is the size of one whole request, and only part of it is shared.",
    "Go down both lists together, and measure only what they have in common.",
)
ONE_TOO_MANY = Mistake(
    "one-too-many",
    "The first message that is not shared was counted too.",
    "Compare a message before you count it, and check where your slice ends.",
)
ONE_TOO_FEW = Mistake(
    "one-too-few",
    "The last shared message was left out.",
    "If a loop ends without finding a difference, its last message matched as well.",
)
PART_OF_A_MESSAGE = Mistake(
    "part-of-a-message",
    "The count stops part of the way through a message.",
    "Compare whole messages, not characters. One that differs anywhere adds nothing.",
)
ALL_OR_NOTHING = Mistake(
    "all-or-nothing",
    "The result is 0, but these requests begin alike.",
    "All that comes before the first difference is shared, even if that is only the system text.",
)
WRONG_UNIT = Mistake(
    "wrong-unit",
    "That is a number of messages or characters, not of tokens.",
    "Render the shared part as a request, and pass that to `count_tokens`.",
)
SYSTEM_LEFT_OUT = Mistake(
    "system-left-out",
    "That is the size of the shared messages without the system text.",
    "The system text is the first part of the prefix, and often the biggest.",
)
MISCOUNTED = Mistake(
    "miscounted",
    "That is not the size of the shared part.",
    "Find the shared messages first. Then render them with the system text, as one request, and "
    "count once: pieces that are counted apart add up to another number.",
)


@dataclass(frozen=True)
class Pair:
    """Two requests, made so that their first `alike` messages match. None: the systems do not.

    `lures` holds results that point to a mistake which this pair was made to catch.
    """

    situation: str
    before: Sent
    after: Sent
    alike: int | None
    lures: Mapping[int, Mistake] = field(default_factory=dict)

    def arguments(self) -> tuple[Any, ...]:
        return self.before.fresh(), self.after.fresh()


def growing(system: str, texts: list[str]) -> list[Pair]:
    """Pairs in which one request is the start of the other."""
    whole = Sent(system, transcript(texts))
    question, reply, *rest = whole.messages
    metered = [question, {**reply, "usage": {"input": 9}}, *rest]
    return [
        Pair("The chat had grown.", whole.first(3), whole, 3),
        Pair("The second request was the shorter.", whole, whole.first(3), 3),
        Pair("The same request was sent twice.", whole, whole, len(texts)),
        Pair("The first request had no messages.", whole.first(0), whole, 0),
        Pair(
            "The first reply had a `usage` key in one request, and not in the other.",
            Sent(system, metered),
            whole,
            len(texts),
            {whole.first(1).tokens: EXTRA_KEYS},
        ),
    ]


def altered(system: str, texts: list[str], extra: str) -> list[Pair]:
    """Pairs in which something that had been sent is changed."""
    whole = Sent(system, transcript(texts))
    chat = whole.messages

    def edited(at: int) -> Pair:
        after = Sent(system, transcript([*texts[:at], texts[at] + extra, *texts[at + 1 :]]))
        others = Sent(system, chat[:at] + chat[at + 1 :])
        lures = {others.tokens: RESUMED} if at < len(chat) - 1 else {}
        return Pair(f"Message [{at}] had been edited.", whole, after, at, lures)

    recast = Sent(system, [*chat[:2], {**chat[2], "role": "assistant"}, *chat[3:]])
    trimmed = Sent(system, chat[2:])
    either = dict.fromkeys((whole.tokens, recast.tokens), ROLE_IGNORED)
    return [
        *map(edited, (2, 1, 0, len(chat) - 1)),
        Pair("Message [2] had another role.", whole, recast, 2, either),
        Pair("The oldest turn had been trimmed.", whole, trimmed, 0, {trimmed.tokens: RESUMED}),
        Pair("The system text had a new ending.", whole, Sent(system + extra, chat), None),
        Pair("The system text had lost its ending.", Sent(system + extra, chat), whole, None),
    ]


def diagnose(pair: Pair, result: Trace) -> Mistake:
    if not is_number(result):
        return NOT_A_NUMBER
    if pair.alike is None:
        return SYSTEM_IGNORED
    both, common = (pair.before, pair.after), pair.after.first(pair.alike)
    one_more = [request.first(pair.alike + 1).tokens for request in both]
    words = [text_of(message) for message in common.messages]
    bare = Sent("", common.messages).tokens, count_tokens("".join(words))
    signs = (
        (result == 0, ALL_OR_NOTHING),
        (result in (request.tokens for request in both), WHOLE_REQUEST),
        (result in one_more, ONE_TOO_MANY),
        (pair.alike > 0 and result == common.first(pair.alike - 1).tokens, ONE_TOO_FEW),
        (result in (pair.alike, len(render_request(*common))), WRONG_UNIT),
        (result in (*bare, sum(map(count_tokens, words))), SYSTEM_LEFT_OUT),
        (common.tokens < result < min(one_more), PART_OF_A_MESSAGE),
    )
    return pair.lures.get(result) or next((found for seen, found in signs if seen), MISCOUNTED)


def fault(pair: Pair, result: Trace) -> Failure | None:
    want = 0 if pair.alike is None else pair.after.first(pair.alike).tokens
    if is_number(result) and result == want:
        return None
    given = Comparison("before", pair.before.lines(), "after", pair.after.lines())
    return Failure(diagnose(pair, result), pair.situation, (compare_values(result, want), given))


VALUES = {
    "system": "You sell tickets for the island ferry. Be brief.",
    "texts": ["Two returns, please.", "For today?", "Yes, and a dog.", "Dogs go free.", "Good."],
}

SHARED_PREFIX = Exercise(
    name="shared_prefix",
    stub=STUB,
    checks=(
        check(
            "same-start",
            "When one request is the start of the other, all of the shorter one is shared.",
            growing,
            fault,
            VALUES,
        ),
        check(
            "first-difference",
            "Counting stops at the first difference: an edit, a role, a trim or the system text.",
            altered,
            fault,
            {**VALUES, "extra": " Sorry!"},
        ),
    ),
    hints=(
        "There are two jobs: find which messages are shared, then measure them. One case needs "
        "neither. What can you say at once if the system texts differ?",
        "`for old, new in zip(a, b)` goes down two lists together, and stops at the end of the "
        "shorter. `break` leaves a loop early.",
        "1. Unpack each request into its system text and its messages.\n"
        "2. If the system texts differ, return 0.\n"
        "3. Go down both lists together. Stop if the roles or the contents differ; otherwise put "
        "the message in a list of your own.\n"
        "4. After the loop, render the system text with that list, and count its tokens.",
    ),
)
