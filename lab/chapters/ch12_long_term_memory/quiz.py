"""Chapter 12's quiz questions."""

from itertools import permutations
from random import Random

from lab import word_overlap
from lab._model.words import keywords
from lab.chapters.ch04_memory_is_a_file.quiz import FIRST_STICKS
from lab.chapters.ch07_what_goes_in.quiz import LEARNS
from lab.quiz import Belief, Redraw, Variant, choice, generator, number, table
from lab.quiz.words import CITIES, added, listed

CHAPTER = "12-long-term-memory"

NEWEST_WINS = Belief("newest-note-wins", "Retrieval prefers the newest fact by itself.")
KNOWS_MEANING = Belief(
    "keywords-know-meaning", "A keyword search matches words that mean the same."
)
ANY_WORD = Belief("common-words-count", "Every shared word adds to a score, even “my” and “the”.")
CHAT_TAKES_NOTES = Belief("chat-takes-its-notes", "Deleting a chat deletes the notes made from it.")
NOTE_IS_ALL = Belief("note-is-the-only-copy", "Deleting a note removes its fact for good.")

ARROWS = [*permutations((6, 8, 0)), (10, 0, 0), (0, 10, 0), (0, 0, 10)]
"""Each has a length of 1, in tenths."""
SLOTS = (
    (("mother", "mum"), ("father", "dad"), ("child", "kid")),
    (("choose", "pick"), ("fix", "repair"), ("hire", "rent")),
    (("big", "large"), ("small", "little"), ("nice", "lovely")),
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


@generator("keyword-score", CHAPTER, "Say which note a keyword search finds")
def keyword_score(dice: Random) -> Variant:
    slots = [[dice.sample(pair, 2) for pair in dice.sample(slot, 3)] for slot in SLOTS]
    asked, best = [slot[0][0] for slot in slots], dice.randint(2, 3)
    question = "When did my {} {} the {} {} at the {}?".format(*asked)

    def note(frame: str, exact: int, alike: bool = False) -> str:
        same = dice.sample(range(5), exact)
        others = [slot[0][1] if alike else dice.choice(slot[1:])[0] for slot in slots]
        return frame.format(*(asked[at] if at in same else others[at] for at in range(5)))

    plain, wordy = "A {} will {} a {} {} in a {}.", "When did my {} {} the {} {} at the {}?"
    notes = [
        (note(plain, best), None),
        (note(plain, best - 1, alike=True), KNOWS_MEANING),
        (note(wordy, best - 1), ANY_WORD),
        (note(plain, best - 1), NEWEST_WINS),
    ]
    years = [*dice.sample(range(2021, 2028), 3), dice.randint(2028, 2030)]
    names = [f"Note {letter}" for letter in dice.sample("ABCD", 4)]
    scores = [word_overlap(question, text) for text, _ in notes]
    shared = (
        f"{name} has {listed(word for word in asked if word in keywords(text))}."
        for name, (text, _) in sorted(zip(names, notes, strict=True))
    )
    return choice(
        f"An app uses the keyword search of chapter 12. The user asks “{question}”\n\n"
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
        right=noted + said + both,
        wrong=[(said + both, CHAT_TAKES_NOTES), (noted + both, NOTE_IS_ALL), (sum(counts), LEARNS)],
        working="A note outlasts its chat, and a chat that is kept gives its note again. A fact "
        f"is gone only if both were deleted. That leaves {added([noted, said, both])}.",
    )
