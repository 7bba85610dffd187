"""Chapter 6's quiz questions."""

from functools import cache
from itertools import accumulate, count
from random import Random

from lab import count_tokens, render_request, say, user
from lab._model.rendering import as_json
from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY
from lab.chapters.ch03_the_bill.quiz import SYSTEM_ONCE
from lab.chapters.ch06_the_window.standins import KEPT_FREE, RECIPE, ObligingServer, Server
from lab.quiz import Belief, Variant, generator, number, table
from lab.quiz.running import FRAME, filler, system_of
from lab.quiz.words import FOODS, added, listed

CHAPTER = "06-the-window"

ALWAYS_FITS = Belief("always-fits", "The model can use the whole chat, however long it is.")
KEEPS_IMPORTANT = Belief("keeps-important", "When a chat is cut, the important things are kept.")
NO_REPLY_ROOM = Belief("no-reply-room", "Only the request must fit the window, not the reply.")
ANY_START = Belief("any-start", "A request may begin with any message.")
WINDOW_IS_TOTAL = Belief("window-is-total", "The context window limits all calls added together.")


@generator("facts-after-a-cut", CHAPTER, "Say what a long chat has lost")
def facts_after_a_cut(dice: Random) -> Variant:
    foods, kept = iter(dice.sample(FOODS, 23)), dice.randint(4, 6)
    stressed = dice.sample(range(8 - kept), 2)  # Both would fit in the room that is left over.
    sizes = [50 if at in stressed else dice.randrange(200, 500, 100) for at in range(9)]
    counts = [1 if at in stressed else dice.randint(1, 3) for at in range(9)]
    groups = [[next(foods) for _ in range(count)] for count in counts]
    said = [
        f"{'Important, never forget: buy' if at in stressed else 'Buy'} {listed(group)}."
        for at, group in enumerate(groups)
    ]
    limit = sum(sizes[-kept:]) + 100
    turns = [user(filler(size, user, text)) for size, text in zip(sizes, said, strict=True)]
    read = ObligingServer(FRAME + limit + KEPT_FREE).admit(render_request(system_of(0), turns))
    known = [food for at in range(9) if as_json(turns[at]) in read for food in groups[at]]
    return number(
        "Text is measured in tokens, which are pieces of words. A chat app has a limit of "
        f"{limit:,} tokens for earlier turns. It keeps to that in the usual, simplest way, and "
        "never splits or rewrites a turn. The user sees all these turns on the screen, and asks "
        "the app's language model for the shopping list.\n\n"
        "How many of the foods can the model list, without guessing?",
        table(
            ["Turn", "The only foods that it names", "Tokens in the whole turn"],
            zip(range(1, 10), said, sizes, strict=True),
        ),
        unit="foods",
        right=len(known),
        wrong=[(sum(counts), ALWAYS_FITS), (len(known) + 2, KEEPS_IMPORTANT)],
        working="The app drops the oldest turns until the rest fit, and “Important” changes "
        f"nothing. The last {kept} turns have {added(sizes[-kept:])} tokens, and the turn before "
        f"them would not fit. So the model gets only {listed(known)}, which is {len(known)}.",
    )


@generator("survives-the-trim", CHAPTER, "Say what survives a trim")
def survives_the_trim(dice: Random) -> Variant:
    sizes = [dice.randrange(20, 100, 10) for _ in range(11)]
    sizes[0] += 300  # So that the whole chat is too long even with no reply room.
    system, room = dice.randrange(30, 120, 10), dice.randrange(100, 300, 50)
    start = dice.choice([4, 6, 8])
    sent = system + sum(sizes[start:])
    window = sent + sizes[start - 1] + 10 + room  # One more reply fits, but not its question.
    whole_turns = [system + sum(sizes[at:]) for at in range(0, 11, 2)]
    return number(
        f"The context window is {window} tokens, and the app keeps {room} as reply room. The "
        f"system prompt has {system} tokens. The app trims this chat as in chapter 6, and sends "
        "as much of its end as it can. The sizes include all punctuation and roles.\n\n"
        "How many tokens are in the request, with the system prompt?",
        table(
            ["Message", "Role", "Tokens in it and all later messages"],
            [(at + 1, "assistant" if at % 2 else "user", sum(sizes[at:])) for at in range(11)],
        ),
        unit="tokens",
        right=sent,
        wrong=[
            (sent + sizes[start - 1], ANY_START),
            (max(size for size in whole_turns if size <= window), NO_REPLY_ROOM),
            (whole_turns[0], ALWAYS_FITS),
        ],
        working=f"The budget is {window} − {room} = {window - room}. With the system prompt, "
        f"messages {start + 1} to 11 make {added([system, sum(sizes[start:])])}. "
        f"Message {start} would fit too, but a request "
        f"must begin with a user message, and message {start - 1} does not fit.",
    )


@cache
def _whole_replies(window: int, system: int, per_turn: int) -> int:
    """The stand-in's only long reply is its recipe, so the question has the rest of each turn."""
    server, reply = Server(window + FRAME), say(RECIPE)
    question = user(filler(per_turn - count_tokens(as_json(reply) + "\n"), user, "A recipe"))
    requests = ([question, reply] * done + [question] for done in count())
    ends = (server.complete(system_of(system), each)["stop_reason"] for each in requests)
    return next(done for done, end in enumerate(ends) if end == "window_full")


@generator("first-cut-reply", CHAPTER, "Say when a chat outgrows the window")
def first_cut_reply(dice: Random) -> Variant:
    asked, replied = dice.choice([(50, 150), (100, 100), (100, 200), (100, 300), (200, 300)])
    system, turn = dice.randrange(500, 1100, 100), dice.randint(6, 15)
    window = system + turn * (asked + replied) - 50
    totals = accumulate(system + n * (asked + replied) for n in count(1))
    return number(
        f"The context window is {window:,} tokens, and the system prompt has {system:,}. Every "
        f"question has {asked} tokens, and every whole reply has {replied}. The app sends the "
        "whole chat.\n\nHow many turns get a whole reply?",
        unit="turns",
        right=_whole_replies(window, system, asked + replied),
        wrong=[
            ((window - system + replied) // (asked + replied), NO_REPLY_ROOM),
            (next(n for n, total in enumerate(totals) if total > window), WINDOW_IS_TOTAL),
            ((window - system - replied) // asked, REPLIES_STAY),
            (window // (asked + replied), SYSTEM_ONCE),
        ],
        working=f"The request and the reply share the window. After the system prompt, "
        f"{window - system:,} tokens are left. Each turn needs {asked + replied}, so {turn - 1} "
        f"fit. The request of turn {turn} fits too, but its reply is cut off.",
    )
