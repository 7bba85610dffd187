"""Chapter 14's quiz questions."""

from random import Random

from lab.chapters.ch06_the_window.quiz import ANY_START
from lab.chapters.ch10_tools.quiz import TOOLS_FREE
from lab.quiz import Belief, Redraw, Variant, choice, generator, number, table
from lab.quiz.words import added, listed

CHAPTER = "14-your-own-assistant"

ANY_USER_MESSAGE = Belief("any-user-message", "A chat can be cut before any user message.")
ENDED_IS_WHOLE = Belief("ended-is-whole", "A stream that ends with no error is complete.")
SHOWN_IS_KEPT = Belief("shown-is-kept", "All the text that was shown belongs in the transcript.")
ONE_TRY = Belief("worked-when-tried", "If it worked when I tried it, then it works.")
ONE_SEED = Belief("one-seed-decides", "The best score on one seed shows the best design.")
MORE_IS_BETTER = Belief("more-is-better", "Sending more context always gives better answers.")

TURN = ("user: a question", "assistant: a tool call", "user: a tool result", "assistant: an answer")
DONE, QUIET, RAISED = ("done", "none"), ("text", "none"), ("text", "ConnectionError")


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
        "in chapter 14.\n\nHow many tokens of the messages in the table are sent?",
        table(
            ["Message", "What it is", "Tokens"],
            zip(range(1, len(sizes) + 1), early + late, sizes, strict=True),
        ),
        unit="tokens",
        right=sum(sizes[start:]),
        wrong=[
            (sum(sizes[start - 2 :]), ANY_USER_MESSAGE),
            (sum(sizes[start - 3 :]), ANY_START),
            (sum(sizes[without_tools:]), TOOLS_FREE),
        ],
        working=f"There is room for {budget - fixed - tools} tokens of messages. A cut must come "
        f"before a question, and the turn that starts at message {start - 3} does not fit. From "
        f"message {start + 1}, that is {added(sizes[start:])}.",
    )


@generator("streams-kept", CHAPTER, "Say which streamed replies are kept")
def streams_kept(dice: Random) -> Variant:
    ends = [DONE, DONE, QUIET, RAISED, *(dice.choice([DONE, QUIET, RAISED]) for _ in range(2))]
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


@generator("best-design", CHAPTER, "Choose a design from an evaluation")
def best_design(dice: Random) -> Variant:
    names = [f"Design {letter}" for letter in dice.sample("ABCD", 4)]
    scores = [[dice.randrange(45, 90, 5) for _ in range(3)] for _ in names]
    scores.sort(key=sum, reverse=True)
    lucky, tried, largest = dice.sample([1, 2, 3], 3)
    scores[lucky][dice.randrange(3)] = max(map(max, scores)) + 5
    if sum(scores[0]) < max(map(sum, scores[1:])) + 20:
        raise Redraw("no design is clearly the best")
    tokens = dice.sample(range(100, 600, 50), 4)
    tokens[largest] = dice.randrange(1000, 2500, 100)
    by_hand = [f"{3 if at == tried else dice.randint(1, 2)} of 3" for at in range(4)]
    rows = sorted((names[at], by_hand[at], tokens[at], *scores[at]) for at in range(4))
    totals = listed(
        sorted(f"{name} has {sum(own)}" for name, own in zip(names, scores, strict=True))
    )
    return choice(
        "You try four designs of memory by hand, with three questions that you chose. Then an "
        "evaluation scores each, in per cent, on three seeds with many questions.\n\n"
        "Which design will probably get the most answers right on a new seed?",
        table(["Design", "Right by hand", "Tokens a turn", "Seed 1", "Seed 2", "Seed 3"], rows),
        right=names[0],
        wrong=[(names[lucky], ONE_SEED), (names[tried], ONE_TRY), (names[largest], MORE_IS_BETTER)],
        working=f"All the seeds together are the best evidence. Add up the scores: {totals}.",
    )
