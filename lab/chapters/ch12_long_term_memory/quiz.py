"""Chapter 12's quiz questions."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import permutations
from random import Random

from lab import Request, text_of, user, word_overlap
from lab._model.words import keywords
from lab.chapters.ch04_memory_is_a_file.quiz import FIRST_STICKS
from lab.chapters.ch07_what_goes_in.quiz import LEARNS
from lab.chapters.ch12_long_term_memory.standins import NOTE_SYSTEM, note_writer
from lab.quiz import Belief, Redraw, Variant, choice, generator, number, table
from lab.quiz.words import FOODS, added, listed

CHAPTER = "12-long-term-memory"

NEWEST_WINS = Belief("newest-note-wins", "Retrieval prefers the newest fact by itself.")
KNOWS_MEANING = Belief(
    "keywords-know-meaning", "A keyword search matches words that mean the same."
)
ANY_WORD = Belief("common-words-count", "Every shared word adds to a score, even “my” and “the”.")
CHAT_TAKES_NOTES = Belief("chat-takes-its-notes", "Deleting a chat deletes the notes made from it.")
NOTE_IS_ALL = Belief("note-is-the-only-copy", "Deleting a note removes its fact for good.")

SLANTED, STRAIGHT = [*permutations((6, 8, 0))], [(10, 0, 0), (0, 10, 0), (0, 0, 10)]
"""Each arrow has a length of 1, in tenths."""
SLOTS = (
    (("mother", "mum"), ("father", "dad"), ("child", "kid")),
    (("choose", "pick"), ("fix", "repair"), ("hire", "rent")),
    (("big", "large"), ("small", "little"), ("nice", "lovely")),
    (("sofa", "couch"), ("bike", "bicycle"), ("rug", "carpet")),
    (("shop", "store"), ("town", "city"), ("harbour", "port")),
)


@generator("best-note", CHAPTER, "Say which notes an embedding search finds")
def best_note(dice: Random) -> Variant:
    question, *slanted = dice.sample(SLANTED, 4)
    arrows = dice.sample([*slanted, *dice.sample(STRAIGHT, 2)], 5)
    scores = [sum(a * b for a, b in zip(question, each, strict=True)) / 100 for each in arrows]
    if sorted(scores)[-2] == sorted(scores)[-3]:
        raise Redraw("two notes have the second best score")
    foods, amounts = dice.sample(FOODS, 5), dice.sample(range(2, 20), 5)
    years, times = dice.sample(range(2021, 2031), 5), dice.sample(range(1, 10), 5)

    def shown(arrow: tuple[int, ...]) -> str:
        return f"({', '.join(f'{part / 10:g}' for part in arrow)})"

    def top_two(ranks: Sequence[float]) -> list[int]:
        return [amount for _, amount in sorted(zip(ranks, amounts, strict=True))[-2:]]

    notes = [f"I spend {amounts[at]} dollars a week on {foods[at]}." for at in range(5)]
    sums = listed(f"{score:g} for {food}" for food, score in zip(foods, scores, strict=True))
    return number(
        "An app sends the model two notes: those with the highest cosine similarity to the "
        "question. In a new chat, the user asks “What do I spend on food in a week?” Its embedding "
        f"is {shown(question)}. These made-up embeddings all have a length of 1.\n\n"
        "The model adds up the amounts that it knows. What total does it give?",
        table(
            ["Note", "Year", "Times the user said it", "Embedding"],
            zip(notes, map(str, years), times, map(shown, arrows), strict=True),
        ),
        unit="dollars",
        right=sum(top_two(scores)),
        wrong=[
            (sum(top_two(years)), NEWEST_WINS),
            (sum(top_two([-year for year in years])), FIRST_STICKS),
            (sum(top_two(times)), LEARNS),
            (sum(amounts), LEARNS),
        ],
        working=f"Multiply the numbers at each position, and add the results. That gives {sums}. "
        "Dates and repeats play no part. The model sees only the two best notes, so it gives "
        f"{added(top_two(scores))}.",
    )


@generator("keyword-score", CHAPTER, "Say which note a keyword search finds")
def keyword_score(dice: Random) -> Variant:
    slots = [[dice.sample(pair, 2) for pair in dice.sample(slot, 3)] for slot in SLOTS]
    asked, best = [slot[0][0] for slot in slots], dice.randint(2, 3)
    question = "When did my {} {} the {} {} at the {}?".format(*asked)

    def note(frame: str, exact: int, alike: int) -> str:
        """Every note has synonyms, so that none can be struck out at a glance for that."""
        words = [dice.choice(slot[1:])[0] for slot in slots]
        for order, at in enumerate(dice.sample(range(5), exact + alike)):
            words[at] = asked[at] if order < exact else slots[at][0][1]
        return frame.format(*words)

    plain, wordy = "A {} will {} a {} {} in a {}.", "When did my {} {} the {} {} at the {}?"
    notes = [
        (note(plain, best, 4 - best), None),
        (note(plain, best - 1, 6 - best), KNOWS_MEANING),
        (note(wordy, best - 1, 5 - best), ANY_WORD),
        (note(plain, best - 1, 5 - best), NEWEST_WINS),
    ]
    years = [*dice.sample(range(2021, 2028), 3), dice.randint(2028, 2030)]
    names = [f"Note {letter}" for letter in dice.sample("ABCD", 4)]
    scores = [word_overlap(question, text) for text, _ in notes]
    shared = (
        f"{name} has {listed(word for word in asked if word in keywords(text))}."
        for name, (text, _) in sorted(zip(names, notes, strict=True))
    )
    return choice(
        "An app uses the keyword search of chapter 12, for which “when” and “did” are among the "
        f"very common words. The user asks “{question}”\n\n"
        "Which note gets the highest score?",
        table(
            ["Note", "Year", "Text"],
            sorted((names[at], str(years[at]), notes[at][0]) for at in range(4)),
        ),
        right=names[scores.index(max(scores))],
        wrong=[(name, belief) for name, (_, belief) in zip(names, notes, strict=True) if belief],
        working=f"Without the very common words, the keywords are {listed(asked)}. Only the very "
        f"same word counts, and the year plays no part. {' '.join(shared)}",
    )


@cache
def _is_noted_afterwards(chat: str, note: str) -> bool:
    """Whether a fact is among the notes, once the stand-in has read every chat that is left."""

    def extract(text: str) -> list[str]:
        reply = note_writer(Request(NOTE_SYSTEM, [user(text)], []))
        return [each["text"] for each in json.loads(text_of(reply))]

    fact = "I live in Rome."
    notes = extract(fact) if note == "kept" else []
    return fact in notes + extract(fact if chat == "kept" else "Hello.")


@generator("facts-that-return", CHAPTER, "Say which deleted facts come back")
def facts_that_return(dice: Random) -> Variant:
    states = [("deleted", "deleted"), ("deleted", "kept"), ("kept", "deleted"), ("kept", "kept")]
    _, noted, said, both = counts = dice.sample(range(2, 13), 4)
    rows = [(count, *state) for count, state in zip(counts, states, strict=True)]
    return number(
        "A user said each fact in a chat of its own, and the app wrote a note of it. The user "
        "then deleted some chats and some notes. The app has no code that cleans up after a "
        "deletion, or records it. Now it runs its extraction again, on every chat that it has."
        "\n\nHow many of the facts are in the notes afterwards?",
        table(["Facts", "Their chats", "Their notes"], dice.sample(rows, 4)),
        unit="facts",
        right=sum(count for count, chat, note in rows if _is_noted_afterwards(chat, note)),
        wrong=[(said + both, CHAT_TAKES_NOTES), (noted + both, NOTE_IS_ALL), (sum(counts), LEARNS)],
        working="A note outlasts its chat, and a chat that is kept gives its note again. A fact "
        f"is gone only if both were deleted. That leaves {added([noted, said, both])}.",
    )
