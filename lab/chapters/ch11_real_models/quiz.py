"""Chapter 11's quiz questions."""

from random import Random

from lab import count_tokens
from lab.chapters.ch01_no_memory.quiz import REMEMBERS
from lab.chapters.ch06_the_window.standins import KEPT_FREE, ObligingServer
from lab.chapters.ch08_caching.quiz import CACHED_UNREAD, ON_TOP
from lab.quiz import Belief, Variant, generator, number, table
from lab.quiz.words import FOODS, added, listed

CHAPTER = "11-real-models"

REAL_REMEMBER = Belief("real-ones-remember", "A real model keeps the chat, so it needs no list.")
ONE_FORMAT = Belief("one-format", "Every provider's API puts and counts things in the same way.")
NO_ERROR = Belief("no-error-no-loss", "If there is no error, the model read the whole request.")
FOUR_EXACTLY = Belief("four-characters", "A real token is always exactly four characters.")
NO_CHANCE = Belief("same-request-same-reply", "The same request always gets the same reply.")


@generator("two-kinds-of-usage", CHAPTER, "Read the usage of two APIs")
def two_kinds_of_usage(dice: Random) -> Variant:
    rows, read, cached = [], [], {"OpenAI": 0, "Anthropic": 0}
    for at, api in enumerate(dice.sample([*cached] * 2, 4), 1):
        hit, miss = dice.randrange(1000, 6000, 1000), dice.randrange(100, 1000, 100)
        usage = f"input_tokens: {miss}\ncache_read_input_tokens: {hit}"
        if api == "OpenAI":
            usage = f"prompt_tokens: {hit + miss}\ncached_tokens: {hit}"
        rows.append((at, api, usage))
        read.append(hit + miss)
        cached[api] += hit
    return number(
        "An adapter turns each response's usage into our `input`, which is the size of the whole "
        "request.\n\nWhat is the `input` of these four calls, added together?",
        table(["Call", "API", "Usage in the response"], rows),
        unit="tokens",
        right=sum(read),
        wrong=[
            (sum(read) - cached["Anthropic"], ONE_FORMAT),
            (sum(read) + cached["OpenAI"], ON_TOP),
            (sum(read) - sum(cached.values()), CACHED_UNREAD),
        ],
        working="OpenAI's `prompt_tokens` includes the cached tokens. Anthropic's `input_tokens` "
        f"does not, so add them. That gives {added(read)}.",
    )


@generator("items-in-the-bodies", CHAPTER, "Count what each API is sent")
def items_in_the_bodies(dice: Random) -> Variant:
    done = dice.randint(2, 9)
    apis = [dice.choice(["OpenAI", "Anthropic"]) for _ in range(4)]
    chat = [2 * (done + turn) + 1 for turn in range(4)]
    sizes = [size + (api == "OpenAI") for size, api in zip(chat, apis, strict=True)]
    return number(
        f"A chat has a system prompt, no tools, and {done} finished turns. The app takes four more "
        "turns with real models, through the APIs of chapter 11. Each model must know the whole "
        "chat.\n\nHow many items do the `messages` lists of the four bodies hold, added together?",
        table(["Turn", "API"], enumerate(apis, done + 1)),
        unit="items",
        right=sum(sizes),
        wrong=[
            (sum(chat), ONE_FORMAT),
            (sum(chat) + 4, ONE_FORMAT),
            (4 + apis.count("OpenAI"), REAL_REMEMBER),
        ],
        working=f"Every body holds the whole chat and the new question, which is {listed(chat)} "
        "messages. OpenAI's list also holds the system prompt, "
        f"and Anthropic's does not: {added(sizes)}.",
    )


@generator("silently-cut", CHAPTER, "Spot the requests that a server cut")
def silently_cut(dice: Random) -> Variant:
    order = dice.sample(range(1, 10), 9)
    too_long, rows, cut, under = order[: dice.randint(2, 8)], [], [], 0
    for at in range(1, 10):
        estimate = dice.randrange(300, 1000, 100)
        percent = dice.choice([92, 95, 97] if at == order[-1] else [92, 95, 97, 104, 109])
        sent = "word" * (estimate * percent // 100)  # As many tokens as a real model would find.
        window = estimate * dice.randint(40, 65) // 100 + KEPT_FREE if at in too_long else 2000
        read = count_tokens(ObligingServer(window).admit(f"\nmessages:\n{sent[11:]}"))
        cut += [at] if read < count_tokens(sent) else []
        under += read < estimate
        rows.append((at, 4 * estimate, 200, read))
    return number(
        "An app sends English chats to several Ollama servers. For this text, the rule of four "
        "characters to a token is never more than 15% wrong. Nothing is cached.\n\n"
        "In how many calls did the model not get the whole request?",
        table(["Call", "Characters sent", "Status", "prompt_eval_count"], rows),
        unit="calls",
        right=len(cut),
        wrong=[(0, NO_ERROR), (under, FOUR_EXACTLY)],
        working="Divide the characters by four, and compare that with `prompt_eval_count`, the "
        f"tokens that were read. A small gap is the rule's own error. In calls {listed(cut)}, "
        f"over 30% is missing. That is {len(cut)} calls.",
    )


def _sample(request: str, temperature: float, chance: Random) -> str:
    """A stand-in's reply, with so many words that two of them are as good as never the same."""
    return " ".join((chance if temperature else Random(request)).choices(FOODS, k=12))


@generator("different-replies", CHAPTER, "Say how far sampling can vary the replies")
def different_replies(dice: Random) -> Variant:
    texts = [f"Name a {thing}." for thing in dice.sample(["bird", "city", "fruit", "river"], 3)]
    cold = [(text, 0, dice.randint(2, 9)) for text in texts]
    warm = [(text, 1, dice.randint(2, 9)) for text in dice.sample(texts, 2)]
    sampled, chance = [times for *_, times in warm], Random(dice.random())
    replies = {_sample(*row[:2], chance) for row in cold + warm for _ in range(row[2])}
    return number(
        "An app makes these calls to one real model. Each request holds only the one message. "
        "Ignore any rounding errors in the server.\n\n"
        "What is the largest number of different replies that the app could get?",
        table(["Message", "Temperature", "Times it is sent"], dice.sample(cold + warm, 5)),
        unit="replies",
        right=len(replies),
        wrong=[
            (sum(times for *_, times in cold + warm), REMEMBERS),
            (3, NO_CHANCE),
            (5, NO_CHANCE),
        ],
        working="At temperature 0, equal requests get equal replies, so each of those three rows "
        "gives one. At temperature 1, every call can give a new reply. That makes "
        f"{added([3, *sampled])}.",
    )
