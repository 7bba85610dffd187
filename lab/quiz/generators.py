"""A generator turns a seed into one variant of a question."""

import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from types import ModuleType

from lab.quiz.dice import Dice
from lab.quiz.variants import Variant
from lab.quiz.writing import Redraw

DRAWS = 2000
LABEL = re.compile(r"([A-Z][a-z]+) (?:[A-Z]|\d+)")
"""Options such as “Line 3” or “App B” point into the exhibit, and are easier to find in order."""
Writer = Callable[[Random], Variant]


class GeneratorFault(Exception):
    """A generator's own code is at fault. The message says where."""


@dataclass(frozen=True)
class Generator:
    """Quizzes and learners' files name it by its `id`, so that never changes."""

    id: str
    chapter: str
    title: str
    write: Writer

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,59}", self.id):
            raise ValueError(
                f"a generator's id is up to 60 small letters, digits and hyphens, not {self.id!r}"
            )
        if not isinstance(self.title, str) or not self.title.strip():
            raise ValueError(f"the generator {self.id!r} needs a title, such as 'Count the calls'")

    def variant(self, seed: str) -> Variant:
        """The same seed gives the same question everywhere. Raises GeneratorFault."""
        dice, reason = Dice(f"{self.id}/{seed}"), ""
        for _ in range(DRAWS):
            try:
                written = self.write(dice)
            except Redraw as redraw:
                reason = str(redraw)
                continue
            except Exception as error:
                raise self._fault(f"raised {type(error).__name__}: {error}", error) from error
            if not isinstance(written, Variant):
                raise self._fault("must return `choice(...)` or `number(...)`")
            return _shuffled(written, dice)
        raise self._fault(f"made no fair question in {DRAWS} draws: {reason or 'it drew again'}")

    def _fault(self, what: str, error: Exception | None = None) -> GeneratorFault:
        file, line = self.write.__code__.co_filename, self.write.__code__.co_firstlineno
        frames = traceback.extract_tb(error.__traceback__) if error else []
        lines = [line, *(frame.lineno for frame in frames if frame.filename == file)]
        return GeneratorFault(f"{file}, line {lines[-1]}: the generator {self.id!r} {what}.")


def _shuffled(variant: Variant, dice: Dice) -> Variant:
    if not variant.options:
        return variant
    order = dice.sample(range(len(variant.options)), len(variant.options))
    labels = [LABEL.fullmatch(option) for option in variant.options]
    if all(labels) and len({label[1] for label in labels if label}) == 1:
        order.sort(key=lambda place: (len(variant.options[place]), variant.options[place]))
    moved = [(order.index(place), belief) for place, belief in variant.mistakes]
    return replace(
        variant,
        options=tuple(variant.options[place] for place in order),
        key=order.index(variant.key),
        mistakes=tuple(sorted(moved, key=lambda mistake: mistake[0])),
    )


def generator(id: str, chapter: str, title: str) -> Callable[[Writer], Generator]:
    """Put this above a function that takes a `random.Random` and returns a question."""
    return lambda write: Generator(id, chapter, title, write)


def generators_in(module: ModuleType) -> list[Generator]:
    """Those that a module has at its top level, in order."""
    return list(dict.fromkeys(v for v in vars(module).values() if isinstance(v, Generator)))
