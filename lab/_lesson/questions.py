"""The three kinds of prediction, and what each says about an answer."""

import math
import re
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    """One thing that a learner can believe. `note` says why it tempts, or why it is right."""

    id: str
    text: str
    note: str = ""
    right: bool = False


@dataclass(frozen=True)
class Guess:
    """The wrong estimates, from `low` to just under `high`, that one belief leads to."""

    id: str
    low: float
    high: float
    note: str


@dataclass(frozen=True)
class Review:
    """What a learner reads after committing. `belief` names the option or range they chose."""

    right: bool
    belief: str
    answer: str
    note: str
    truth: str
    others: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Choice:
    """Pick one option. The stored answer is the option's id."""

    id: str
    prompt: str
    options: tuple[Option, ...]
    recall: bool = False

    def __post_init__(self) -> None:
        _require_distinct(self.id, self.options)
        if sum(option.right for option in self.options) != 1:
            raise ValueError(f"Question {self.id!r} needs exactly one option with right=True.")

    def accepts(self, answer: Any) -> bool:
        return any(answer == option.id for option in self.options)

    def review(self, answer: str) -> Review:
        chosen = next(option for option in self.options if option.id == answer)
        truth = next(option for option in self.options if option.right)
        others = tuple(option for option in self.options if option is not chosen)
        return Review(chosen.right, chosen.id, chosen.text, chosen.note, truth.text, others)


@dataclass(frozen=True)
class Estimate:
    """Give a number. It is right within `tolerance`, a fraction of `value`."""

    id: str
    prompt: str
    value: float
    unit: str
    note: str
    guesses: tuple[Guess, ...] = ()
    tolerance: float = 0.25
    recall: bool = False

    def accepts(self, answer: Any) -> bool:
        return type(answer) in (int, float) and 0 <= answer < 1e15

    def review(self, answer: float) -> Review:
        said, truth = self._amount(answer), self._amount(self.value)
        right = math.fabs(answer - self.value) <= self.tolerance * self.value
        drawn = None if right else next((g for g in self.guesses if g.low <= answer < g.high), None)
        others = tuple(
            Option(guess.id, self._range(guess), guess.note)
            for guess in self.guesses
            if guess is not drawn
        )
        if drawn:
            return Review(False, drawn.id, said, f"{drawn.note} {self.note}", truth, others)
        belief = "close" if right else "low" if answer < self.value else "high"
        return Review(right, belief, said, self.note, truth, others)

    def _amount(self, number: float) -> str:
        return f"{number:,.10g} {self.unit.removesuffix('s') if number == 1 else self.unit}"

    def _range(self, guess: Guess) -> str:
        if math.isinf(guess.high):
            return f"{self._amount(guess.low)} or more"
        if guess.high - guess.low == 1:
            return self._amount(guess.low)
        return f"{guess.low:,.10g} to under {self._amount(guess.high)}"


@dataclass(frozen=True)
class Order:
    """Put steps in order. Declare them in the right one; the stored answer is a list of ids.

    A step's note is shown when it is the first one out of place.
    """

    id: str
    prompt: str
    steps: tuple[Option, ...]
    note: str
    recall: bool = False

    def __post_init__(self) -> None:
        _require_distinct(self.id, self.steps)

    def accepts(self, answer: Any) -> bool:
        ids = sorted(step.id for step in self.steps)
        return isinstance(answer, list) and sorted(map(str, answer)) == ids

    def review(self, answer: list[str]) -> Review:
        by_id = {step.id: step for step in self.steps}
        given = [by_id[step] for step in answer]
        said, truth = (" → ".join(step.text for step in steps) for steps in (given, self.steps))
        early = next((a for a, b in zip(given, self.steps, strict=True) if a is not b), None)
        others = tuple(step for step in self.steps if step.note and step is not early)
        if early is None:
            return Review(True, "in-order", said, self.note, truth, others)
        note = f"{early.note} {self.note}".strip()
        return Review(False, f"{early.id}-too-early", said, note, truth, others)


Question = Choice | Estimate | Order


def taking_part(committed: int, asked: int, points: float) -> float:
    """Marks for predictions: a share for each one committed, right or wrong."""
    return min(round(points * committed / asked, 2), points) if asked else points


def parse_number(text: str) -> float:
    """The number that a learner typed. Raises ValueError, with advice, when it is unclear."""
    typed = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2}([,\s_']\d{3}){1,4}(\.\d+)?", typed):
        return float(re.sub(r"[,\s_']", "", typed))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", typed):
        raise ValueError(
            f"{typed} can be read two ways. Type {typed.replace('.', '')} for the whole number, "
            f"or {typed}0 for the decimal."
        )
    if re.fullmatch(r"\d{1,15}([.,]\d+)?|\.\d+", typed):
        return float(typed.replace(",", "."))
    raise ValueError("Type a number in digits, with no sign or unit: 120, or 2.5.")


def _require_distinct(question: str, options: tuple[Option, ...]) -> None:
    if len(options) < 2 or len({option.id for option in options}) != len(options):
        raise ValueError(f"Question {question!r} needs two or more options, each with its own id.")
