"""Which belief each prediction drew, and from how many."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lab._lesson.questions import Choice, Estimate, Question, Review
from lab._lesson.records import Record


@dataclass(frozen=True)
class Belief:
    text: str
    note: str
    right: bool
    count: int


@dataclass(frozen=True)
class Tally:
    """First beliefs: the right one, then the wrong ones, most held first.

    Those who `skipped`, and those who answered only `after` reading on, are in none of them.
    """

    question: Question
    beliefs: list[Belief]
    skipped: int = 0
    after: int = 0

    @property
    def answered(self) -> int:
        return sum(each.count for each in self.beliefs)

    @property
    def share_wrong(self) -> float:
        return 1 - self.beliefs[0].count / self.answered if self.answered else 0

    @property
    def commonest_wrong(self) -> Belief | None:
        return next((each for each in self.beliefs[1:] if each.count), None)


def tally(question: Question, answers: Sequence[object]) -> Tally:
    reviews: list[Review] = [question.review(a) for a in answers if question.accepts(a)]  # type: ignore[arg-type]
    counts = Counter(review.belief for review in reviews)
    found = [
        Belief(text, note, index == 0, counts[name])
        for index, (name, (text, note)) in enumerate(_possible(question).items())
        if counts[name] or index == 0 or isinstance(question, Choice)
    ]
    return Tally(question, sorted(found, key=lambda each: (not each.right, -each.count)))


def tally_records(question: Question, records: Sequence[Record]) -> Tally:
    """`records` has what counts for each student who answered or skipped this question."""
    first = tally(question, [record.answer for record in records if record.how == "first"])
    hows = Counter(record.how for record in records)
    return replace(first, skipped=hows["skipped"], after=hows["after"])


def _possible(question: Question) -> dict[str, tuple[str, str]]:
    """Words and a note for every belief that a review can name. The right one is first."""
    if isinstance(question, Choice):
        options = sorted(question.options, key=lambda option: not option.right)
        return {option.id: (option.text, option.note) for option in options}
    if isinstance(question, Estimate):
        right = question.review(question.value)
        return {
            "close": (f"About {right.truth}", ""),
            **{guess.id: (guess.text, guess.note) for guess in right.others},
            "low": ("Too low, otherwise" if question.guesses else "Too low", ""),
            "high": ("Too high, otherwise" if question.guesses else "Too high", ""),
        }
    early = {f"{s.id}-too-early": (f"Too early: {s.text}", s.note) for s in question.steps}
    return {"in-order": (" → ".join(step.text for step in question.steps), ""), **early}
