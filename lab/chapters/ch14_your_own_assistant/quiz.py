"""Chapter 14's quiz questions."""

from functools import cache
from random import Random

from lab import ScriptedModel
from lab.chapters.ch06_the_window.quiz import ANY_START
from lab.chapters.ch10_tools.quiz import TOOLS_FREE
from lab.chapters.ch14_your_own_assistant.baselines import Notes, Trimming
from lab.chapters.ch14_your_own_assistant.standins import READER
from lab.quiz import Belief, Variant, generator, number, table
from lab.quiz.words import added

CHAPTER = "14-your-own-assistant"

ANY_USER_MESSAGE = Belief("any-user-message", "A chat can be cut before any user message.")
ENDED_IS_WHOLE = Belief("ended-is-whole", "A stream that ends with no error is complete.")
SHOWN_IS_KEPT = Belief("shown-is-kept", "All the text that was shown belongs in the transcript.")
ONE_TRY = Belief("worked-when-tried", "If it worked when I tried it, then it works.")
ONE_SEED = Belief("one-seed-decides", "The best score on one seed shows the best design.")
MORE_IS_BETTER = Belief("more-is-better", "Sending more context always gives better answers.")

TURN = ("user: a question", "assistant: a tool call", "user: a tool result", "assistant: an answer")
DONE, QUIET, RAISED = ("done", "none"), ("text", "none"), ("text", "ConnectionError")
DESIGNS, SEEDS = {"A": Trimming, "B": Notes}, ("Seed 1", "Seed 2", "Seed 3")


@generator("whole-turns", CHAPTER, "Say where a chat with tools can be cut")
def whole_turns(dice: Random) -> Variant:
    plain = (TURN[0], TURN[3])
    before, after = dice.choice([(plain + TURN, plain), (TURN, TURN), (plain, TURN + plain)])
    early, late = [*before, *TURN], [*after, TURN[0]]
    sizes = [dice.randrange(20, 100, 10) for _ in early + late]
    fixed, tools, start = dice.randrange(50, 200, 50), dice.randrange(200, 400, 50), len(early)

    def request(first: int) -> int:
        return fixed + tools + sum(sizes[first:])

    budget = request(start - 3) + 10  # All of the turn before fits, except for its question.
    without_tools = next(
        at for at, what in enumerate(early) if what == TURN[0] and request(at) - tools <= budget
    )
    return number(
        f"The budget is {budget:,} tokens. The system prompt and the notes take {fixed}, and the "
        f"tools take {tools}. The app sends as much of the end of this chat as it safely can, as "
        "in chapter 14.\n\nHow many tokens are in the whole request?",
        table(
            ["Message", "What it is", "Tokens in it and all later messages"],
            [(at + 1, what, sum(sizes[at:])) for at, what in enumerate(early + late)],
        ),
        unit="tokens",
        right=request(start),
        wrong=[
            (request(start - 2), ANY_USER_MESSAGE),
            (request(start - 3), ANY_START),
            (request(without_tools) - tools, TOOLS_FREE),
        ],
        working=f"There is room for {budget - fixed - tools} tokens of messages. A cut must come "
        f"before a question, and the turn that starts at message {start - 3} does not fit. From "
        f"message {start + 1}, the request has {added([fixed, tools, sum(sizes[start:])])}.",
    )


@generator("streams-kept", CHAPTER, "Say which streamed replies are kept")
def streams_kept(dice: Random) -> Variant:
    ends = [DONE, DONE, DONE, QUIET, RAISED, dice.choice([QUIET, RAISED])]
    dice.shuffle(ends)
    ends.append(DONE)
    words = [dice.randrange(10, 95, 5) for _ in ends]
    whole = ["…is at noon.", "…you can go.", "…that is all."]
    last = [dice.choice(whole if end == DONE else [*whole, "…and then the"]) for end in ends]

    def of(*kinds: tuple[str, str]) -> list[int]:
        return [count for count, end in zip(words, ends, strict=True) if end in kinds]

    return number(
        "An assistant shows each reply as it streams in. It is built as in chapter 14. These are "
        "all the streams of one chat.\n\nHow many words of replies belong in its transcript?",
        table(
            ["Stream", "Words shown", "Its last words", "Type of its last event", "Error"],
            [(at + 1, words[at], last[at], *ends[at]) for at in range(7)],
        ),
        unit="words",
        right=sum(of(DONE)),
        wrong=[(sum(of(DONE, QUIET)), ENDED_IS_WHOLE), (sum(words), SHOWN_IS_KEPT)],
        working="Only a `done` event shows that a reply is whole, however finished it looks. "
        f"Those replies have {added(of(DONE))} words.",
    )


@cache
def _gets_it_right(design: str, recent: str, shares_words: str) -> bool:
    """Whether one of the chapter's simple designs gets a question of this kind right."""
    assistant = DESIGNS[design](ScriptedModel([READER]))
    for text in ["My dog is called Pickle.", *["Go on."] * (5 if recent == "yes" else 9)]:
        assistant.ask(text)
    same, other = "What is my dog called?", "Which name did we give the puppy?"
    return assistant.ask(same if shares_words == "yes" else other) == "Pickle."


@generator("best-design", CHAPTER, "Predict a design's score from an evaluation")
def best_design(dice: Random) -> Variant:
    def counts(mean: int) -> list[int]:
        return [mean + gap for gap in dice.sample(dice.choice([(-3, 1, 2), (-2, -1, 3)]), 3)]

    fewer, more = sorted(dice.sample(range(5, 12), 2))
    one_sided = dice.sample([counts(fewer), counts(more)], 2)
    known = [counts(dice.randint(5, 12)), *one_sided]
    rest = [45 - sum(seed) for seed in zip(*known, strict=True)]
    kinds = [("yes", "yes"), ("yes", "no"), ("no", "yes"), ("no", "no")]
    rows = [*zip(kinds, [*known, rest], strict=True)]
    scores = {
        name: [sum(n[at] for kind, n in rows if _gets_it_right(name, *kind)) for at in range(3)]
        for name in DESIGNS
    }
    worse, better = sorted(scores, key=lambda name: sum(scores[name]))
    tokens = {better: dice.randrange(200, 500, 50), worse: dice.randrange(600, 1000, 100)}
    totals = (f"Design {name} gets {added(own)}." for name, own in scores.items())
    return number(
        "You compare two designs of memory. Design A sends only the latest turns, which have "
        f"{tokens['A']} tokens on average. Design B sends only what a keyword search finds, which "
        f"has {tokens['B']}. The model answers rightly only when it is sent the fact. Both got all "
        "your own questions right. An evaluation then asks 45 questions on each of three seeds, "
        "and the table counts them by kind.\n\n"
        "On average, how many right answers will the better design get on a new seed?",
        table(
            ["Fact is in the latest turns", "Question has its keywords", *SEEDS],
            dice.sample([(*kind, *n) for kind, n in rows], 4),
        ),
        unit="answers",
        right=sum(scores[better]) // 3,
        wrong=[
            (max(map(max, scores.values())), ONE_SEED),
            (45, ONE_TRY),
            (sum(scores[worse]) // 3, MORE_IS_BETTER),
        ],
        working="Design A needs the fact to be recent, and design B needs its keywords. All the "
        f"seeds together are the best evidence. {' '.join(totals)} So design {better} is better, "
        f"with a mean of {sum(scores[better])} ÷ 3 = {sum(scores[better]) // 3}.",
    )
