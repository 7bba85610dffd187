"""Chapter 8's quiz questions."""

from random import Random

from lab.quiz import Belief, Variant, choice, generator, number, table
from lab.quiz.words import FOODS, added, listed

CHAPTER = "08-caching"

CACHE_IS_MEMORY = Belief("cache-is-memory", "The model knows cached text, even if it is not sent.")
NEEDS_CACHE = Belief("miss-loses-text", "The model loses text that the cache does not have.")
CACHED_UNREAD = Belief("cached-is-skipped", "Cached text is no part of what the model is given.")
SMALL_CHANGE = Belief("small-change", "A change costs only the part that changed.")
ALL_OR_NOTHING = Belief("any-change-misses", "Any change to a request loses the whole cache.")
CACHE_PER_USER = Belief("cache-knows-the-chat", "A cache finds my chat, whatever its text is now.")
CACHED_FREE = Belief("cached-is-free", "Cached tokens cost nothing.")
ON_TOP = Belief("cached-on-top", "Cached tokens are always reported apart from the input.")


@generator("cached-or-sent", CHAPTER, "Say what a cache lets the model know")
def cached_or_sent(dice: Random) -> Variant:
    both, only_sent, only_cached = (dice.randint(1, 4) for _ in range(3))
    places = [("yes", "yes")] * both + [("no", "yes")] * only_sent + [("yes", "no")] * only_cached
    dice.shuffle(places)
    foods = dice.sample(FOODS, len(places))
    rows = [(f"I need {food}.", *place) for food, place in zip(foods, places, strict=True)]
    sent = [food for food, place in zip(foods, places, strict=True) if place[1] == "yes"]
    return number(
        "The provider of a language model has a cache: it keeps its work on text from recent "
        "calls, and charges less for that text. An app now makes a call that asks “What do I "
        "need?”\n\nHow many of the foods can the model list, without guessing?",
        table(["Earlier message", "In the provider's cache", "Sent in this call"], rows),
        unit="foods",
        right=len(sent),
        wrong=[(len(rows), CACHE_IS_MEMORY), (both, NEEDS_CACHE), (only_sent, CACHED_UNREAD)],
        working="What is sent decides the answer. The cache changes only the price. This call "
        f"holds {listed(sent)}.",
    )


@generator("tokens-from-the-cache", CHAPTER, "Count the tokens that come from the cache")
def tokens_from_the_cache(dice: Random) -> Variant:
    foods = dice.sample(FOODS, 9)
    before = ["You run a shop."]
    before += [text for food in foods[:4] for text in (f"Add {food}.", f"I added {food}.")][:7]
    after, changed = [*before, f"I added {foods[3]}.", f"Add {foods[4]}."], dice.randint(2, 5)
    after[changed] = after[changed].replace(foods[(changed - 1) // 2], foods[8])
    sizes = [dice.randrange(200, 900, 100), *(dice.randrange(20, 100, 10) for _ in range(9))]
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
        right=sum(sizes[:changed]),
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
    first, second = sorted(dice.sample(range(2, 20), 2))
    small = ("changes one letter in", "adds a space to", "updates the time in", "redacts a word in")
    large = dice.choice(
        [f"rewrites all of messages {second} to 20", f"drops messages {second} to 20"]
    )
    changes = [
        (f"It {dice.choice(small)} message {first}.", None),
        (f"It {large}.", SMALL_CHANGE),
        (f"It adds a message of {dice.randint(2, 9)},000 tokens at the end.", ALL_OR_NOTHING),
        ("It changes no text, but comes from another user of the app.", CACHE_PER_USER),
    ]
    dice.shuffle(changes)
    named = [(f"Request {letter}", *change) for letter, change in zip("ABCD", changes, strict=True)]
    return choice(
        "A machine's cache holds one request, with a long system prompt and 20 messages. Each "
        "request below is a copy of it with one difference, and reaches that machine.\n\n"
        "Which request gets the fewest tokens from the cache?",
        table(["Request", "Difference"], [row[:2] for row in named]),
        right=next(name for name, _, belief in named if not belief),
        wrong=[(name, belief) for name, _, belief in named if belief],
        working="Only the prefix before the first difference is reused, however small that "
        f"difference is. The earliest one is in message {first}.",
    )


@generator("price-with-a-cache", CHAPTER, "Price calls that hit the cache")
def price_with_a_cache(dice: Random) -> Variant:
    sizes = sorted(dice.sample(range(3, 16), 3))
    cached = [0, dice.randint(1, sizes[0]), dice.randint(1, sizes[1])]
    full, cheap = dice.choice([10, 20]), dice.randint(1, 3)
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
