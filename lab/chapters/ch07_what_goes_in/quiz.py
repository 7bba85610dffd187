"""Chapter 7's quiz questions."""

from functools import cache
from random import Random

from lab import ScriptedModel, text_of, user
from lab.chapters.ch03_the_bill.quiz import PAY_ONCE
from lab.chapters.ch07_what_goes_in.standins import guesser
from lab.quiz import Belief, Redraw, Variant, generator, number, table
from lab.quiz.running import Chat, filler, system_of, tokens_read
from lab.quiz.words import FOODS, added, listed

CHAPTER = "07-what-goes-in"

KNOWS_DATE = Belief("knows-the-date", "The model knows today's date without being told.")
SEES_APP = Belief("sees-the-app", "The model can see whatever the app has, even if it is not sent.")
LEARNS = Belief("learns-from-me", "The model learns about me from my chats.")
LOSSLESS = Belief("summary-loses-nothing", "A summary loses nothing.")
SUMMARIES_ADD_UP = Belief("summaries-add-up", "A fact that was once in a summary stays known.")
PINS_FADE = Belief("pins-fade", "A pin is lost when its turn is summarised.")
FREE_SUMMARY = Belief("summary-is-free", "Writing a summary costs nothing.")

FACTS = ("Addresses", "Birthdays", "Order numbers", "Phone numbers", "Prices", "Shoe sizes")
TYPED, HIDDEN, HELD, OLD = PLACES = (
    "In the user's message",
    "In text that the app puts before the user's message, and hides from the user",
    "In the shop's database",
    "In this user's chats of last month",
)


@cache
def _can_state(place: str) -> bool:
    """Whether the stand-in gives a customer's true number, when that is only in this place."""
    model, texts = ScriptedModel([guesser()]), {place: "I am C-7."}
    model.complete("", [user(texts.get(OLD, "Hello."))])
    sent = f"{texts.get(HIDDEN, '')}\n{texts.get(TYPED, '')} Which customer am I?"
    return "C-7." in text_of(model.complete("", [user(sent)]))


@generator("know-or-guess", CHAPTER, "Say what the model must guess")
def know_or_guess(dice: Random) -> Variant:
    typed, hidden, held, old = counts = dice.sample(range(2, 13), 4)
    rows = [*zip(dice.sample(FACTS, 4), counts, PLACES, strict=True)]
    rows.append(("Today's date", 1, "On the clock of the computer that runs the model"))
    sent = sum(count for _, count, place in rows if _can_state(place))
    return number(
        "A user starts a new chat on a shop's website. The app is a plain one, with no search or "
        "other extra features. It passes the user's first message to a language model. Each fact "
        "below is in one place only.\n\n"
        "How many of the facts can the model state, without guessing?",
        table(["Facts", "How many", "Where they are"], dice.sample(rows, 5)),
        unit="facts",
        right=sent,
        wrong=[
            (sent + 1, KNOWS_DATE),
            *((sent + held + date, SEES_APP) for date in (0, 1)),
            *((sent + old + more, LEARNS) for more in (0, 1, held, held + 1)),
        ],
        working="The model has only its training and the text that it is sent, hidden or not. It "
        "has no clock, cannot look into the database, and learns nothing from chats. So it can "
        f"state {added([typed, hidden])} facts.",
    )


@generator("chain-of-summaries", CHAPTER, "Say what a chain of summaries keeps")
def chain_of_summaries(dice: Random) -> Variant:
    foods, rows = dice.sample(FOODS, 18), []
    summary: list[str] = []
    ever = set()
    for stage in range(3):
        new = foods[3 * stage : 3 * stage + 3]
        summary = dice.sample(summary + new, 2 + stage)
        ever |= set(summary)
        rows.append((f"{4 * stage + 1} to {4 * stage + 4}", listed(new), listed(summary)))
    recent, pins = foods[9 : 9 + dice.randint(3, 9)], dice.sample(foods[:6], 2)
    rows.append(("13 to 15", listed(recent), "(none yet)"))
    if len({*pins} & {*summary}) != 1:
        raise Redraw("every student must meet one pin that is also in the summary")
    known = list(dict.fromkeys(pins + summary + recent))
    return number(
        "Every four turns, an app writes a new summary from the previous summary and those turns. "
        "A request holds the pins, the latest summary and the turns after it. The user has "
        f"pinned {listed(pins)}.\n\n"
        "In turn 16, how many different foods can the model name, without guessing?",
        table(["Turns", "Foods that they name", "Foods in the summary written after them"], rows),
        unit="foods",
        right=len(known),
        wrong=[
            (9 + len(recent), LOSSLESS),
            (len(ever | {*known}), SUMMARIES_ADD_UP),
            (len(summary + recent), PINS_FADE),
        ],
        working="Only the latest summary is sent, with the pins and the later turns. Together "
        f"they name {listed(known)}, which is {len(known)}.",
    )


@generator("worth-compacting", CHAPTER, "Work out what a summary saves")
def worth_compacting(dice: Random) -> Variant:
    old, summary = dice.randrange(2000, 9000, 1000), dice.randrange(200, 700, 100)
    calls = dice.randint(3, 8)
    earlier, written = user(filler(old)), user(filler(summary))
    writer = ScriptedModel([text_of(written)])
    writer.complete(system_of(0), [earlier])
    plain, short = (Chat(messages=[each]).take(["Go on."] * calls) for each in (earlier, written))
    gross, price = plain.model.bill - short.model.bill, sum(tokens_read(writer)) + summary
    return number(
        f"The old turns of a chat have {old:,} tokens. The app asks a model to summarise them, "
        f"and gets a summary of {summary} tokens. It sends the summary in their place for the next "
        f"{calls} turns, and then the chat ends. Count input and output tokens alike. Ignore the "
        "system prompt, and the words that ask for the summary.\n\n"
        "How many fewer tokens are billed than with no summary?",
        unit="tokens",
        right=gross - price,
        wrong=[(gross, FREE_SUMMARY), (old - summary, PAY_ONCE)],
        working=f"Each turn saves {old - summary:,}, so {calls} turns save {gross:,}. The extra "
        f"call reads {old:,} and writes {summary}. {gross:,} − {price:,} = {gross - price:,}.",
    )
