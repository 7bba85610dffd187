"""Chapter 3's quiz questions."""

from functools import cache
from random import Random

from lab import say
from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY, SENT_ONCE, WHOLE_CHAT
from lab.quiz import Belief, Redraw, Variant, generator, number, table
from lab.quiz.running import Chat, filler, tokens_read
from lab.quiz.words import added

CHAPTER = "03-the-bill"

PAY_ONCE = Belief("pay-once", "I pay for each part of a chat once, however long the chat goes on.")
SYSTEM_ONCE = Belief("system-once", "The system prompt is sent once, at the start of the chat.")
ONE_PRICE = Belief("one-price", "Input tokens and output tokens have the same price.")
OUTPUT_ONLY = Belief("output-only", "I pay only for what the model writes.")
SIZE_DECIDES = Belief("size-decides", "The biggest text costs most, wherever it is in the chat.")
EARLIEST_DECIDES = Belief("earliest-decides", "The earliest text costs most, whatever its size.")
LATE_IS_DEAR = Belief("late-is-dear", "A text costs more when it is added to a longer chat.")


@generator("price-a-chat", CHAPTER, "Count the tokens that a chat is billed for")
def price_a_chat(dice: Random) -> Variant:
    asked = [dice.randrange(100, 700, 100) for _ in range(3)]
    replied = [dice.randrange(100, 500, 100) for _ in range(3)]
    (a1, a2, a3), (r1, r2, _) = asked, replied
    calls = tokens_read(Chat(filler(size, say) for size in replied).take(map(filler, asked)).model)
    return number(
        "A user has this short chat with a language model, in an ordinary chat app. The chat has "
        "no other text. Text is measured in tokens, which are pieces of words. The company that "
        "runs the model bills for the tokens that the model reads.\n\n"
        "How many tokens are billed for reading, over the whole chat?",
        table(
            ["Turn", "Tokens that the user types", "Tokens in the reply"],
            zip((1, 2, 3), asked, replied, strict=True),
        ),
        unit="tokens",
        right=sum(calls),
        wrong=[
            (sum(asked), SENT_ONCE),
            (calls[-1], PAY_ONCE),
            (sum(asked) + sum(replied), PAY_ONCE),
            (3 * a1 + 2 * a2 + a3, REPLIES_STAY),
            (3 * calls[-1], WHOLE_CHAT),
        ],
        working="In each turn the model reads the whole chat so far, with its own earlier replies. "
        f"Turn 1 reads {a1}. Turn 2 reads {added([a1, r1, a2])}. Turn 3 reads "
        f"{added([calls[1], r2, a3])}. Together that is {added(calls)} tokens.",
    )


@generator("price-in-cents", CHAPTER, "Price a chat from its usage")
def price_in_cents(dice: Random) -> Variant:
    written = [dice.randint(1, 3) for _ in range(3)]
    read = [dice.randint(2, 6)]
    for reply in written[:2]:
        read.append(read[-1] + reply + dice.randint(1, 4))
    cheap = dice.randint(2, 3)
    dear = cheap * dice.randint(3, 5)
    cost_in, cost_out = sum(read) * cheap, sum(written) * dear
    return number(
        "The table shows the `usage` of each reply in a chat. At this made-up provider, 1,000 "
        f"input tokens cost {cheap} cents, and 1,000 output tokens cost {dear} cents.\n\n"
        "What does the whole chat cost?",
        table(
            ["Call", "input", "output"],
            [(at + 1, 1000 * read[at], 1000 * written[at]) for at in range(3)],
        ),
        unit="cents",
        right=cost_in + cost_out,
        wrong=[
            (read[-1] * cheap + cost_out, PAY_ONCE),
            (3 * read[-1] * cheap + cost_out, WHOLE_CHAT),
            (cost_in + sum(written) * cheap, ONE_PRICE),
            (cost_out, OUTPUT_ONLY),
        ],
        working=f"Each call is billed in full. In thousands, the input is {added(read)}, and the "
        f"output is {added(written)}. The cost is {sum(read)} × {cheap} + {sum(written)} × {dear} "
        f"= {cost_in + cost_out} cents.",
    )


@cache
def _times_read(turns: int) -> list[int]:
    """For each turn of a chat, the number of calls that are sent its question."""
    texts = [f"Text {turn}." for turn in range(turns)]
    chat = Chat().take(texts)
    return [sum(chat.copies_sent(text)) for text in texts]


@generator("dearest-paste", CHAPTER, "Price the text that adds most to the bill")
def dearest_paste(dice: Random) -> Variant:
    turns = dice.randint(10, 14)
    when = sorted(dice.sample(range(1, turns), 6))
    sizes = [1000 * size for size in dice.sample(range(2, 10), 6)]
    reads = [_times_read(turns)[turn - 1] for turn in when]
    costs = [size * count for size, count in zip(sizes, reads, strict=True)]
    if costs.count(max(costs)) > 1:
        raise Redraw("two texts cost the same")
    sums = (f"Turn {when[at]}: {sizes[at]:,} × {reads[at]} = {costs[at]:,}." for at in range(6))
    return number(
        f"In a chat of {turns} turns, a user pastes six texts. The app sends the whole chat in "
        "each turn. One of the texts adds most to the input bill of the whole chat.\n\n"
        "How many tokens does that text add?",
        table(["Pasted in turn", "Tokens in the text"], zip(when, sizes, strict=True)),
        unit="tokens",
        right=max(costs),
        wrong=[
            (costs[sizes.index(max(sizes))], SIZE_DECIDES),
            (costs[0], EARLIEST_DECIDES),
            (costs[-1], LATE_IS_DEAR),
            (max(sizes), PAY_ONCE),
        ],
        working="A text costs its size times the number of calls that read it. " + " ".join(sums),
    )


@generator("longer-system-prompt", CHAPTER, "Price a longer system prompt")
def longer_system_prompt(dice: Random) -> Variant:
    extra = dice.choice([300, 400, 600, 700, 800, 900])  # With a 5 or a 2, a product may be round.
    chats, turns = dice.choice([3, 4, 6, 7, 8]), dice.choice([4, 6, 7, 8, 9])
    before, after = (Chat(system=size).take(["Go on."] * turns) for size in (0, extra))
    more = chats * (after.model.bill - before.model.bill)
    return number(
        f"You add {extra} tokens to your app's system prompt. The app then has {chats} chats, of "
        f"{turns} turns each. Each turn is one call, and there is no cache.\n\n"
        "How many more input tokens are billed, in all?",
        unit="tokens",
        right=more,
        wrong=[(extra * chats, SYSTEM_ONCE), (extra, PAY_ONCE), (0, OUTPUT_ONLY)],
        working=f"Every call sends the system prompt once. There are {chats} × {turns} calls, so "
        f"the bill grows by {chats * turns} × {extra} = {more:,} tokens.",
    )
