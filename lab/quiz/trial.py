"""Whether a generator is fit for a quiz, judged by the variants of many seeds."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from lab.quiz.generators import Generator, GeneratorFault
from lab.quiz.variants import Variant, variant_from

SEEDS = 1000
DIFFERENT = 100
MARGIN = 0.12
"""How much better than a blind guess a trick may do. A number counts as a choice of four."""


def faults_of(generator: Generator) -> list[str]:
    """A sentence for each way in which its questions are unfair."""
    try:
        variants = [generator.variant(str(seed)) for seed in range(SEEDS)]
        again = [generator.variant(str(seed)) for seed in range(20)]
    except GeneratorFault as fault:
        return [str(fault)]
    found = list(_faults(variants, again))
    return [f"The generator {generator.id!r} {fault}" for fault in found]


def _faults(variants: Sequence[Variant], again: Sequence[Variant]) -> Iterator[str]:
    if again != variants[: len(again)]:
        yield "gives two questions for one seed. Draw only from the random source that it is given."
    if any(variant_from(json.loads(json.dumps(each.stored()))) != each for each in again):
        yield "gives a question that changes when it is stored. Use only strings and numbers."
    keys: dict[object, set[str]] = {}
    for each in variants:
        seen = (each.prompt, each.exhibit, frozenset(each.options))
        keys.setdefault(seen, set()).add(each.in_words(each.key))
    if any(len(answers) > 1 for answers in keys.values()):
        yield "has two right answers for the same text. Show all that the answer depends on."
    if len(keys) < DIFFERENT:
        yield f"gives {len(keys)} different questions in {SEEDS:,} seeds. It needs {DIFFERENT}."
    if len({len(each.options) for each in variants}) > 1:
        yield "varies its number of options, so some students have an easier guess."
        return
    limit = 1 / (len(variants[0].options) or 4) + MARGIN
    for trick, share in _tricks(variants).items():
        if share > limit:
            yield f"can be beaten: {trick} is right {share:.0%} of the time. Vary it more."


def _tricks(variants: Sequence[Variant]) -> dict[str, float]:
    """Ways to answer without reading the question, and how often each of them works."""
    answer, count = Counter(each.in_words(each.key) for each in variants).most_common(1)[0]
    wins: dict[str, float] = {f"the answer {answer!r}": count}
    for each in (each for each in variants if each.options):
        lengths = sorted(map(len, each.options), reverse=True)
        ranks = [n for n, size in enumerate(lengths, 1) if size == len(each.options[int(each.key)])]
        names = {1: "the longest option", len(lengths): "the shortest option"}
        tricks = {names.get(n, f"option {n} in order of length"): 1 / len(ranks) for n in ranks}
        for trick, chance in (tricks | {f"the option in place {each.key + 1}": 1}).items():
            wins[trick] = wins.get(trick, 0) + chance
    return {trick: won / len(variants) for trick, won in wins.items()}
