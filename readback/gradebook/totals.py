"""Adding up a term: weights, and the lowest marks that the course drops. Nothing is read here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

PLACES = 9
"""Differences beyond so many decimal places are those of floating point."""


@dataclass(frozen=True)
class Score:
    """A chapter's mark, after any late penalty and before its `weight`."""

    points: float
    out_of: float
    weight: float = 1.0


@dataclass(frozen=True)
class DropRule:
    """The `count` lowest of these chapters are left out. No chapter is under two rules."""

    count: int
    among: frozenset[str]


@dataclass(frozen=True)
class Total:
    points: float
    out_of: float
    dropped: tuple[str, ...] = ()

    @property
    def share(self) -> float | None:
        return self.points / self.out_of if self.out_of else None


def add_up(scores: Mapping[str, Score], rules: Sequence[DropRule] = ()) -> Total:
    """`scores` has the chapters that count so far, and `rules` is `Arrangements.drop_rules`.

    The chapters dropped are those that leave the highest share of the points. With unequal
    chapters these need not have the lowest shares. So each round drops those that pull the last
    round's share down most, until it rises no more (Dinkelbach's method).
    """
    best = _without(scores, ())
    while rules and best.share is not None:
        last, best = best.share, _without(scores, _weakest(scores, rules, best.share))
        if round((best.share or 0) - last, PLACES) <= 0:
            break
    return best


def _without(scores: Mapping[str, Score], dropped: tuple[str, ...]) -> Total:
    kept = [each for name, each in scores.items() if name not in dropped]
    return Total(
        sum(each.points * each.weight for each in kept),
        sum(each.out_of * each.weight for each in kept),
        dropped,
    )


def _weakest(
    scores: Mapping[str, Score], rules: Sequence[DropRule], share: float
) -> tuple[str, ...]:
    """Never a rule's last chapter, one that is worth nothing, or one that raises the share."""
    pulls = sorted(
        (round(each.weight * (each.points - share * each.out_of), PLACES), name)
        for name, each in scores.items()
        if each.weight and each.out_of
    )
    weakest: list[str] = []
    for rule in rules:
        among = [(pull, name) for pull, name in pulls if name in rule.among]
        weakest += [name for pull, name in among[:-1][: rule.count] if pull <= 0]
    return tuple(sorted(weakest))
