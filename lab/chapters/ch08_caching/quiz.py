"""Chapter 8's quiz questions."""

from itertools import cycle
from random import Random

from lab import Message, count_tokens, render_request, say, text_of, user
from lab.chapters.ch01_no_memory.quiz import REMEMBERS
from lab.chapters.ch08_caching.standins import CachingModel
from lab.quiz import Belief, Variant, choice, generator, number, table
from lab.quiz.running import FRAME, filler, system_of
from lab.quiz.words import FOODS, added, listed

CHAPTER = "08-caching"

CACHE_IS_MEMORY = Belief("cache-is-memory", "The model knows cached text, even if it is not sent.")
NEEDS_CACHE = Belief("miss-loses-text", "The model loses text that the cache does not have.")
CACHED_UNREAD = Belief("cached-is-skipped", "The model skips text that is in the cache.")
SMALL_CHANGE = Belief("small-change", "A change costs only the part that changed.")
ALL_OR_NOTHING = Belief("any-change-misses", "Any change to a request loses the whole cache.")
CACHE_PER_USER = Belief(
    "cache-knows-the-chat", "A cache goes by whose chat it is, not by its text."
)
CACHED_FREE = Belief("cached-is-free", "Cached tokens cost nothing.")
ON_TOP = Belief("cached-on-top", "Cached tokens are always reported apart from the input.")

SYSTEM = "You run a shop. " * 30  # Long enough for the stand-in to cache.


def _chat(texts: list[str]) -> list[Message]:
    return [say(text) if at % 2 else user(text) for at, text in enumerate(texts)]


def _messages_cached(before: list[str], after: list[str]) -> int:
    """How many messages of the second request the stand-in reads from its cache."""
    model, messages = CachingModel(), _chat(after)
    model.complete(SYSTEM, _chat(before))
    read = model.complete(SYSTEM, messages)["usage"]["cache_read"]
    sizes = (count_tokens(render_request(SYSTEM, messages[:n])) for n in range(len(after) + 1))
    return next(count for count, size in enumerate(sizes) if size == read)


def _is_known(cached: bool, sent: bool) -> bool:
    """Whether the stand-in can use a fact that is in its cache, in its request, or in both."""
    model, fact = CachingModel(), [user("My name is Ada."), say("Noted.")]
    if cached:
        model.complete(SYSTEM, fact[:1])
    return "Ada" in text_of(model.complete(SYSTEM, [*fact * sent, user("What is my name?")]))


@generator("cached-or-sent", CHAPTER, "Say what a cache lets the model know")
def cached_or_sent(dice: Random) -> Variant:
    both, only_sent, only_cached, _ = counts = dice.sample(range(2, 13), 4)
    places = [("yes", "yes"), ("no", "yes"), ("yes", "no"), ("no", "no")]
    rows = dice.sample([(n, *place) for n, place in zip(counts, places, strict=True)], 4)
    return number(
        "The company that runs a language model has a cache: a store of its work on recent text. "
        "A user has sent four shopping lists, all of different foods. The app now "
        "makes a call to the model, which ends with “What do I need?”\n\n"
        "How many of the foods can the model list, without guessing?",
        table(["Foods in the list", "The list is in the cache", "The list is in this call"], rows),
        unit="foods",
        right=sum(n for n, cached, sent in rows if _is_known(cached == "yes", sent == "yes")),
        wrong=[
            (both + only_sent + only_cached, CACHE_IS_MEMORY),
            (both + only_cached, NEEDS_CACHE),
            (both, NEEDS_CACHE),
            (only_sent, CACHED_UNREAD),
            (sum(counts), REMEMBERS),
        ],
        working="What is sent decides the answer. The cache changes only the price. The two "
        f"lists in this call have {added([both, only_sent])} foods.",
    )


@generator("tokens-from-the-cache", CHAPTER, "Count the tokens that come from the cache")
def tokens_from_the_cache(dice: Random) -> Variant:
    foods = dice.sample(FOODS, 9)
    before = ["You run a shop."]
    before += [text for food in foods[:4] for text in (f"Add {food}.", f"I added {food}.")][:7]
    after, changed = [*before, f"I added {foods[3]}.", f"Add {foods[4]}."], dice.randint(4, 6)
    after[changed] = after[changed].replace(foods[(changed - 1) // 2], foods[8])
    sizes = [dice.randrange(200, 900, 100), *(dice.randrange(20, 100, 10) for _ in range(9))]
    model = CachingModel()
    for system, *texts in (before, after):
        padded = map(filler, sizes[1:], cycle([user, say]), texts)
        usage = model.complete(system_of(sizes[0], system), _chat([*padded]))["usage"]
    parts = ["System prompt", *(f"Message {at}" for at in range(1, 10))]
    return number(
        "The cache holds only the first request, and works as in chapter 8: it matches the system "
        "prompt and whole messages. The table shows how each part begins. The rest of each part "
        "is the same in both requests.\n\nWhat is the `cache_read` of the second request?",
        table(
            ["Part", "First request", "Second request", "Tokens"],
            zip(parts, [*before, "(none)", "(none)"], after, sizes, strict=True),
        ),
        unit="tokens",
        right=usage["cache_read"] - FRAME,
        wrong=[
            (sum(sizes[:8]) - sizes[changed], SMALL_CHANGE),
            (sum(sizes[:8]), CACHE_PER_USER),
            (0, ALL_OR_NOTHING),
        ],
        working=f"The first difference is in message {changed}, and nothing from there on can be "
        f"reused. The prefix before it has {added(sizes[:changed])} tokens.",
    )


@generator("worst-cache-miss", CHAPTER, "Say which request misses the cache most")
def worst_cache_miss(dice: Random) -> Variant:
    first, *later = sorted(dice.sample(range(1, 8), 3))
    small, large = dice.sample(later, 2)
    edits = ("changes one letter in", "adds a space to", "updates the time in", "redacts a word in")
    chat = [f"Text {at}." for at in range(1, 10)]

    def edited(at: int, belief: Belief | None) -> tuple[str, list[str], Belief | None]:
        return f"It {dice.choice(edits)} message {at}.", [*chat[: at - 1], "?", *chat[at:]], belief

    longer = f"It adds two messages of {dice.randint(2, 9)},000 tokens at the end."
    changes = [
        edited(first, None),
        edited(small, ALL_OR_NOTHING),
        (f"It rewrites all of messages {large} to 9.", [*chat[: large - 1], "?"], SMALL_CHANGE),
        dice.choice(
            [
                (longer, [*chat, "?", "?"], SMALL_CHANGE),
                ("It has the same text, but comes from another user.", chat, CACHE_PER_USER),
            ]
        ),
    ]
    dice.shuffle(changes)
    names = [f"Request {letter}" for letter in "ABCD"]
    reused = [_messages_cached(chat, after) for _, after, _ in changes]
    counts = listed(f"{count} for {name}" for name, count in zip(names, reused, strict=True))
    return choice(
        "A machine's cache holds one request, with a long system prompt and 9 messages. Each "
        "request below is a copy of it with one difference.\n\n"
        "Which request would get the fewest tokens from that cache?",
        table(["Request", "Difference"], [(names[at], changes[at][0]) for at in range(4)]),
        right=names[reused.index(min(reused))],
        wrong=[(name, belief) for name, (*_, belief) in zip(names, changes, strict=True) if belief],
        working="Only the prefix before the first difference is reused, however small that "
        f"difference is. The number of messages in that prefix is {counts}.",
    )


@generator("price-with-a-cache", CHAPTER, "Price calls that hit the cache")
def price_with_a_cache(dice: Random) -> Variant:
    sizes = sorted(dice.sample(range(3, 16), 3))
    cached = [0, dice.randint(2, sizes[0]), dice.randint(2, sizes[1])]
    full, cheap = dice.choice([20, 30, 40]), dice.randint(2, 4)
    hits, misses = sum(cached), sum(sizes) - sum(cached)
    return number(
        f"At a made-up provider, 1,000 input tokens cost {full} cents, or {cheap} if they are "
        "cached. The table shows the `usage` of three calls, as chapter 8's stand-in reports it."
        "\n\nWhat does the input of the three calls cost?",
        table(
            ["Call", "input", "cache_read"],
            [(at + 1, 1000 * sizes[at], 1000 * cached[at]) for at in range(3)],
        ),
        unit="cents",
        right=misses * full + hits * cheap,
        wrong=[(misses * full, CACHED_FREE), (sum(sizes) * full + hits * cheap, ON_TOP)],
        working=f"`cache_read` is a part of `input`. In thousands, {hits} are cached and {misses} "
        f"are not: {hits} × {cheap} + {misses} × {full} = {misses * full + hits * cheap} cents.",
    )
