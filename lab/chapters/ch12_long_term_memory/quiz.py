"""Chapter 12's quiz questions."""

from itertools import permutations
from random import Random

from lab import word_overlap
from lab._model.words import keywords
from lab.chapters.ch04_memory_is_a_file.quiz import FIRST_STICKS
from lab.chapters.ch07_what_goes_in.quiz import LEARNS
from lab.quiz import Belief, Redraw, Variant, choice, generator, number, table
from lab.quiz.words import CITIES, FOODS, listed

CHAPTER = "12-long-term-memory"

NEWEST_WINS = Belief("newest-note-wins", "Retrieval prefers the newest fact by itself.")
KNOWS_MEANING = Belief(
    "keywords-know-meaning", "A keyword search matches words that mean the same."
)
WHOLE_MATCH = Belief("near-miss-scores-zero", "A note that does not answer the question scores 0.")
CHAT_TAKES_NOTES = Belief("chat-takes-its-notes", "Deleting a chat deletes the notes made from it.")
NOTE_IS_ALL = Belief("note-is-the-only-copy", "Deleting a note removes its fact for good.")

ARROWS = [*permutations((6, 8, 0)), (10, 0, 0), (0, 10, 0), (0, 0, 10)]
"""Each has a length of 1, in tenths."""
SLOTS = (
    (("mother", "mum"), ("father", "dad"), ("doctor", "physician")),
    (("buy", "purchase"), ("fix", "repair"), ("hire", "rent")),
    (("big", "large"), ("small", "little"), ("cheap", "inexpensive")),
    (("sofa", "couch"), ("bike", "bicycle"), ("rug", "carpet")),
    (("shop", "store"), ("town", "city"), ("harbour", "port")),
)


@generator("best-note", CHAPTER, "Say which note an embedding search finds")
def best_note(dice: Random) -> Variant:
    question = dice.choice(ARROWS[:6])
    arrows = dice.sample([each for each in ARROWS if each != question], 4)
    scores = [sum(a * b for a, b in zip(question, each, strict=True)) / 100 for each in arrows]
    if scores.count(max(scores)) > 1:
        raise Redraw("two notes have the best score")
    cities, years = dice.sample(CITIES, 4), dice.sample(range(2021, 2031), 4)
    times = dice.sample(range(1, 10), 4)

    def shown(arrow: tuple[int, ...]) -> str:
        return f"({', '.join(f'{part / 10:g}' for part in arrow)})"

    notes = [f"I live in {city}." for city in cities]
    sums = listed(f"{score:g} for {city}" for city, score in zip(cities, scores, strict=True))
    return choice(
        "An app sends the model one note: the one with the highest cosine similarity to the "
        f"question. In a new chat, the user asks “Where do I live?” Its embedding is "
        f"{shown(question)}. These made-up embeddings all have a length of 1.\n\n"
        "Which city does the model give?",
        table(
            ["Note", "Year", "Times the user said it", "Embedding"],
            zip(notes, map(str, years), times, map(shown, arrows), strict=True),
        ),
        right=cities[scores.index(max(scores))],
        wrong=[
            (cities[years.index(max(years))], NEWEST_WINS),
            (cities[years.index(min(years))], FIRST_STICKS),
            (cities[times.index(max(times))], LEARNS),
        ],
        working=f"Multiply the numbers at each position, and add the results. That gives {sums}. "
        "Dates and repeats play no part, and the model sees only the best note.",
    )


@generator("keyword-score", CHAPTER, "Work out a keyword score")
def keyword_score(dice: Random) -> Variant:
    exact = dice.randint(1, 3)
    alike = dice.randint(1, 4 - exact)
    kinds = dice.sample(["exact"] * exact + ["alike"] * alike + ["other"] * (5 - exact - alike), 5)
    asked, noted = [], []
    for kind, slot in zip(kinds, SLOTS, strict=True):
        pair, other = dice.sample(slot, 2)
        word, synonym = dice.sample(pair, 2)
        asked.append(word)
        noted.append({"exact": word, "alike": synonym, "other": other[0]}[kind])
    question = "When did my {} {} the {} {} at the {}?".format(*asked)
    note = "My {} will {} the {} {} at the {}.".format(*noted)
    shared = [word for word in asked if word in keywords(note)]
    return number(
        "`word_overlap(question, note)` is the keyword score of chapter 12. Its very common words "
        "include when, did, my, will, the and at.\n\nWhat is this note's score, in per cent?",
        table(["Question", "Note"], [(question, note)]),
        unit="per cent",
        right=round(100 * word_overlap(question, note)),
        wrong=[(20 * (exact + alike), KNOWS_MEANING), (0, WHOLE_MATCH)],
        working=f"The question has five keywords: {listed(asked)}. Only the very same word "
        f"counts, and the note has {listed(shared)}. That is {len(shared)} of 5.",
    )


@generator("facts-that-return", CHAPTER, "Say which deleted facts come back")
def facts_that_return(dice: Random) -> Variant:
    states = [("deleted", "deleted"), ("deleted", "kept"), ("kept", "deleted"), ("kept", "kept")]
    held = [state for state in states for _ in range(dice.randint(1, 3))]
    dice.shuffle(held)
    foods = dice.sample(FOODS, len(held))
    left = [food for food, state in zip(foods, held, strict=True) if "kept" in state]
    return number(
        "Each fact was said in a chat of its own, and the app wrote a note of it. The user then "
        "deleted some chats and some notes. A deletion removes only that one thing, and is not "
        "recorded. Now the app runs its extraction again, on every chat that it still has.\n\n"
        "How many of the facts are in the notes afterwards?",
        table(
            ["Fact", "Its chat", "Its note"],
            [(f"I cannot eat {food}.", *state) for food, state in zip(foods, held, strict=True)],
        ),
        unit="facts",
        right=len(left),
        wrong=[
            (sum(chat == "kept" for chat, _ in held), CHAT_TAKES_NOTES),
            (sum(note == "kept" for _, note in held), NOTE_IS_ALL),
            (len(held), LEARNS),
        ],
        working="A note outlasts its chat, and a chat that is kept gives its note again. A fact "
        f"is gone only if both were deleted. That leaves {listed(left)}.",
    )
