"""A random source that gives the same draws on every version of Python."""

import random
from collections.abc import MutableSequence, Sequence
from typing import Any


class Dice(random.Random):
    """Python promises that only of `random()`, so the draws of whole things are built on it.

    `choices` and `uniform` are built on it already.
    """

    def choice(self, seq: Any) -> Any:
        if isinstance(seq, set | frozenset) or not len(seq):
            raise ValueError(f"cannot draw from {seq!r}: it must be in order, and not empty")
        return seq[int(self.random() * len(seq))]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        return int(self.choice(range(start) if stop is None else range(start, stop, step)))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:  # type: ignore[override]
        if not isinstance(population, Sequence) or not 0 <= k <= len(population):
            raise ValueError(f"a sample of {k} needs a list or a range with that many items")
        places: dict[int, None] = {}
        while len(places) < k:
            places[self.randrange(len(population))] = None
        return [population[place] for place in places]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        x[:] = self.sample(x, len(x))
