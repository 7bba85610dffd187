"""One question as plain data: what a student is shown, and what each answer means.

A stored one has `prompt`, `exhibit`, `options`, `unit`, `key`, `working` and `mistakes`, each with
its answer and its belief's id and text.
"""

import math
from dataclasses import dataclass
from typing import Any

from lab._lesson.formats import Data, Format

FORMAT = Format("quiz question")
LARGEST = 1e15


@dataclass(frozen=True)
class Belief:
    """A false belief, in one sentence. Reports count it by its id, so the id never changes."""

    id: str
    text: str


@dataclass(frozen=True)
class Exhibit:
    """A `transcript` has rows of role and text, `code` a row a line, and a `table` a header."""

    kind: str
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Review:
    """`belief` is None for a right answer, and for a wrong one that nobody foresaw."""

    right: bool
    belief: Belief | None
    said: str
    truth: str
    working: str


@dataclass(frozen=True)
class Variant:
    """An answer is the index of one of the `options`. With no options, it is a number of `unit`.

    `key` is the right answer, and `mistakes` are the wrong ones that a false belief would give.
    The last paragraph of `prompt` is the question itself, which is shown after the exhibit.
    """

    prompt: str
    exhibit: Exhibit | None
    options: tuple[str, ...]
    unit: str
    key: float
    mistakes: tuple[tuple[float, Belief], ...]
    working: str

    @property
    def beliefs(self) -> tuple[Belief, ...]:
        """Those that an answer to this question could reveal, each once."""
        return tuple(dict.fromkeys(belief for _, belief in self.mistakes))

    def accepts(self, answer: Any) -> bool:
        """Whether this is an answer at all, right or wrong."""
        if self.options:
            return type(answer) is int and 0 <= answer < len(self.options)
        return type(answer) in (int, float) and abs(answer) < LARGEST

    def review(self, answer: float | None) -> Review:
        """None stands for no answer. Anything else that is not accepted is a ValueError."""
        truth = self.in_words(self.key)
        if answer is None:
            return Review(False, None, "", truth, self.working)
        if not self.accepts(answer):
            wanted = "the index of an option" if self.options else "a number"
            raise ValueError(f"An answer to this question is {wanted}.")
        belief = next((belief for wrong, belief in self.mistakes if same(answer, wrong)), None)
        return Review(same(answer, self.key), belief, self.in_words(answer), truth, self.working)

    def in_words(self, answer: float) -> str:
        if self.options:
            return self.options[int(answer)]
        return "1" if answer == 1 else f"{answer:,.15g} {self.unit}"  # A unit is a plural.

    def shown(self) -> Data:
        """All that a student may see before the marks are returned, as JSON can hold it."""
        exhibit = self.exhibit and {
            "kind": self.exhibit.kind,
            "rows": [list(row) for row in self.exhibit.rows],
        }
        return {
            "prompt": self.prompt,
            "exhibit": exhibit,
            "options": list(self.options),
            "unit": self.unit,
        }

    def stored(self) -> Data:
        """The whole question, key included, for `variant_from`."""
        mistakes = [[answer, belief.id, belief.text] for answer, belief in self.mistakes]
        hidden = {"key": self.key, "mistakes": mistakes, "working": self.working}
        return FORMAT.stamp(self.shown() | hidden)


def same(first: float, second: float) -> bool:
    """Equal, but for the rounding of floats."""
    return math.isclose(first, second, rel_tol=1e-12, abs_tol=1e-9)


def variant_from(stored: Any) -> Variant:
    """Raises ValueError if the data is damaged, and NewerFormat if a later Readback wrote it."""
    data = FORMAT.read(stored)
    try:
        shown = data["exhibit"]
        return Variant(
            data["prompt"],
            shown and Exhibit(shown["kind"], tuple(map(tuple, shown["rows"]))),
            tuple(data["options"]),
            data["unit"],
            data["key"],
            tuple((answer, Belief(id, text)) for answer, id, text in data["mistakes"]),
            data["working"],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"this {FORMAT.name} is damaged: {error!r}") from None
