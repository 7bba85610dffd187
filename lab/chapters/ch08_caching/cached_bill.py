"""The exercise `cached_bill`: its stub, checks, diagnoses and hints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isclose
from typing import Any

from lab.chapters.ch08_caching.trials import NOT_A_NUMBER, Sent, check, transcript
from lab.checking import Comparison, Exercise, Failure, Mistake, Trace, compare_values, is_number

STUB = '''\
def cached_bill(requests, price, cached_price, minimum):
    """What the input of these requests costs, in dollars. Prices are per million tokens."""
    # This runs, but it believes that you pay only for what the last request holds. Mend it.
    if not requests:
        return 0
    system, messages = requests[-1]
    return count_tokens(render_request(system, messages)) * price / 1_000_000'''

CACHED_FREE = Mistake(
    "cached-free",
    "That is the bill if each token is paid for once, and cached tokens are free.",
    "They are cheaper, but they are charged on every call that reads them, at `cached_price`.",
)
COUNTED_TWICE = Mistake(
    "counted-twice",
    "That is the bill if cached tokens are charged at both prices.",
    "They are part of the request's size. Take them off it before you multiply by `price`.",
)
FIRST_DISCOUNTED = Mistake(
    "first-discounted",
    "That is the bill if the first call gets a discount too.",
    "The cache starts empty. Compare a request only with those before it, never with itself, and "
    "remember that `requests[-1]` is the last one.",
)
FIRST_SKIPPED = Mistake(
    "first-skipped",
    "That is the bill without the first call.",
    "It has nothing to be compared with, but it still has to be paid for, in full.",
)
NO_DISCOUNT = Mistake(
    "no-discount",
    "That is the bill with no cache at all.",
    "The tokens that a request shares with an earlier one cost `cached_price`. If you call "
    "`shared_prefix`, get its checks passing first.",
)
WHOLE_CALL = Mistake(
    "whole-call-discounted",
    "That is the bill if a hit makes the whole request cheap.",
    "Only the shared prefix is cheap. The rest of the same request costs `price`.",
)
ALL_CACHED = Mistake(
    "all-cached",
    "That is the bill if every token is cached, even those of the first call.",
    "A request shares everything with itself. Compare it only with those that came before it.",
)
SWAPPED = Mistake(
    "prices-swapped",
    "That is the bill with the two prices the wrong way round.",
    "The shared tokens cost `cached_price`, and the others cost `price`.",
)
PER_MILLION = Mistake(
    "per-million",
    "That is a million times too much.",
    "Each price is for a million tokens.",
)
ROUNDED = Mistake(
    "rounded",
    "That looks like the bill rounded off.",
    "A short chat costs far less than a cent. Divide with `/`, and do not round.",
)
MINIMUM_IGNORED = Mistake(
    "minimum-ignored",
    "That is the bill if a prefix shorter than `minimum` gets the discount.",
    "Compare `minimum` with the shared tokens, not with the size of the request. If there are "
    "too few, none are cached.",
)
MINIMUM_STRICT = Mistake(
    "minimum-strict",
    "That is the bill if a prefix of exactly `minimum` tokens is a miss.",
    "Exactly `minimum` is enough. Check your `<` against `<=`.",
)
PREVIOUS_ONLY = Mistake(
    "previous-only",
    "That is the bill if the cache holds only the latest request.",
    "It holds all the earlier ones. Try each of them, and take the longest match.",
)
MISPRICED = Mistake(
    "mispriced",
    "The total is not what these calls cost.",
    "If you call `shared_prefix`, get its checks passing first. Then print each request's size "
    "and its cached tokens, and compare them with the ones shown here.",
)


@dataclass(frozen=True)
class Invoice:
    """Requests made so that the tokens that each one finds in the cache are known.

    `lures` gives the total of cached tokens that a mistake would arrive at.
    """

    situation: str
    requests: Sequence[Sent]
    cached: Sequence[int]
    prices: Sequence[float]
    minimum: int = 0
    lures: Mapping[Mistake, int] = field(default_factory=dict)

    def arguments(self) -> tuple[Any, ...]:
        return [request.fresh() for request in self.requests], *self.prices, self.minimum

    def dollars(self, full: int, cheap: int) -> float:
        return (full * self.prices[0] + cheap * self.prices[1]) / 1e6


def turns(system: str, texts: list[str]) -> list[Sent]:
    """The requests of a chat that only ever grows."""
    return [Sent(system, transcript(texts[:end])) for end in range(1, len(texts) + 1, 2)]


def ordinary(system: str, texts: list[str], prices: list[float]) -> list[Invoice]:
    chat = turns(system, texts)
    cached = [0, *(request.tokens for request in chat[:-1])]
    return [
        Invoice("A chat grew by a turn each call.", chat, cached, prices),
        Invoice("There was one call.", chat[:1], [0], prices),
        Invoice("The same request was sent twice.", [chat[0]] * 2, cached[:2], prices),
        Invoice("Cached tokens had a price of 0.", chat, cached, [prices[0], 0]),
        Invoice("There were no calls.", [], [], prices),
    ]


def awkward(system: str, texts: list[str], other: list[str], prices: list[float]) -> list[Invoice]:
    chat, second = turns(system, texts)[:4], turns(system, other)
    one, two, three, _ = (request.tokens for request in chat)
    top = Sent(system, []).tokens
    stamped = [Sent(f"Call {at}. {system}", each.messages) for at, each in enumerate(chat)]
    return [
        Invoice(
            "The second call's shared prefix was one token under the minimum.",
            chat,
            [0, 0, two, three],
            prices,
            one + 1,
            {MINIMUM_IGNORED: one + two + three},
        ),
        Invoice(
            "The third call's shared prefix was exactly the minimum.",
            chat,
            [0, 0, two, three],
            prices,
            two,
            {MINIMUM_STRICT: three},
        ),
        Invoice(
            "Two chats with the same system text took turns.",
            [chat[0], second[0], chat[1], second[1]],
            [0, top, one, second[0].tokens],
            prices,
            lures={PREVIOUS_ONLY: 3 * top},
        ),
        Invoice("The system text changed on every call.", stamped, [0] * 4, prices),
    ]


def diagnose(invoice: Invoice, result: Trace, want: float) -> Mistake:
    if not is_number(result):
        return NOT_A_NUMBER
    if not invoice.requests:
        return MISPRICED
    sizes = [request.tokens for request in invoice.requests]
    total, cheap, first = sum(sizes), sum(invoice.cached), sizes[0]
    hits = sum(size for size, cached in zip(sizes, invoice.cached, strict=True) if cached)
    cached_totals = [
        *invoice.lures.items(),
        (NO_DISCOUNT, 0),
        (FIRST_DISCOUNTED, cheap + first),
        (FIRST_DISCOUNTED, cheap + invoice.requests[0].first(0).tokens),
        (WHOLE_CALL, hits),
        (ALL_CACHED, total),
        (SWAPPED, total - cheap),
    ]
    bills = [
        *((mistake, invoice.dollars(total - tokens, tokens)) for mistake, tokens in cached_totals),
        (CACHED_FREE, invoice.dollars(total - cheap, 0)),
        (COUNTED_TWICE, invoice.dollars(total, cheap)),
        (FIRST_SKIPPED, invoice.dollars(total - cheap - first, cheap)),
        (PER_MILLION, want * 1e6),
        *((ROUNDED, round(want, places)) for places in range(9)),
    ]
    return next((mistake for mistake, bill in bills if isclose(result, bill)), MISPRICED)


def fault(invoice: Invoice, result: Trace) -> Failure | None:
    sizes, cheap = [request.tokens for request in invoice.requests], sum(invoice.cached)
    want = invoice.dollars(sum(sizes) - cheap, cheap)
    if is_number(result) and isclose(result, want, abs_tol=1e-15):
        return None
    situation = (
        f"{invoice.situation} The prices were {invoice.prices[0]} and {invoice.prices[1]}, and "
        f"the minimum was {invoice.minimum}."
    )
    calls = Comparison(
        "Tokens in each request", (str(sizes),), "Of which cached", (str(list(invoice.cached)),)
    )
    shown = compare_values(result, round(want, 12))
    return Failure(diagnose(invoice, result, want), situation, (shown, calls))


VALUES = {
    "system": "You sell tickets for the island ferry. Be brief.",
    "texts": ["One, please.", "Single?", "Return.", "Today?", "Yes, at noon.", "Done.", "Thanks."],
    "prices": [4, 0.4],
}

CACHED_BILL = Exercise(
    name="cached_bill",
    stub=STUB,
    checks=(
        check(
            "two-prices",
            "Every token is charged once a call: at the cached price if shared, in full if not.",
            ordinary,
            fault,
            VALUES,
        ),
        check(
            "hits-and-misses",
            "A hit is the longest prefix shared with any earlier request, if it reaches `minimum`.",
            awkward,
            fault,
            {**VALUES, "other": ["Is a sheep luggage?", "No.", "It is a small sheep."]},
        ),
    ),
    hints=(
        "Price one request at a time. You need two numbers for each: its size, and how much of "
        "that is cached. The second is never more than the first.",
        "The requests before position `at` are `requests[:at]`, and for the first that is an "
        "empty list. Start from 0 cached tokens, and let each earlier request try to beat it.",
        "1. For each request, find the largest `shared_prefix` with any request before it.\n"
        "2. If that is under `minimum`, make it 0.\n"
        "3. Add those tokens at `cached_price`, and the request's size less those at `price`.\n"
        "4. After the loop, divide by a million.",
    ),
)
