"""Whether a generator is fit for a quiz, judged by the variants of many seeds."""

import json
import re
from collections.abc import Iterator, Sequence

from lab.quiz.generators import Generator, GeneratorFault
from lab.quiz.tricks import best_rule, commonest_answer, numbers_in
from lab.quiz.variants import Variant, variant_from

FIELD = re.compile(r"\{[A-Za-z_][^{}\"']*\}")
STEP = re.compile(r"(?<=\d) [-+−*×/÷] (?=\d)")
SEEDS = 1000
DIFFERENT = 100
MARGIN = 0.12
"""How much better than a blind guess a rule may do. A number counts as a choice of four."""
ONE_NUMBER = 0.2
"""The largest share of the variants that may have the same number as their key."""
MORE_WORK = 3
"""Twice the rows or steps of another variant is unfair, if that is at least so many more."""


def faults_of(generator: Generator) -> list[str]:
    """A sentence for each way in which its questions are unfair."""
    try:
        variants = [generator.variant(str(seed)) for seed in range(SEEDS)]
        again = [generator.variant(str(seed)) for seed in range(20)]
    except GeneratorFault as fault:
        return [str(fault)]
    found = list(_faults(variants, again))
    return [f"The generator {generator.id!r} {fault}" for fault in found]


def _slips(variants: Sequence[Variant]) -> Iterator[str]:
    """What a student, or a report, would find missing."""
    for part in ("prompt", "working", "unit"):
        texts = [getattr(each, part) for each in variants if part != "unit" or not each.options]
        if not all(text.strip() for text in texts):
            yield f"has an empty {part}."
        elif field := FIELD.search(re.sub("`.*?`", "", " ".join(texts))):
            yield f"shows {field[0]} in its {part}. Put `f` before the string."
    beliefs = [belief for each in variants for belief in each.beliefs]
    if not beliefs:
        yield "names no false belief. Give `wrong` an answer and the Belief behind it."
    if any(" " in belief.id for belief in beliefs):
        yield "has a belief with a space in its id. Write `Belief(id, sentence)`."


def _is_worked_out(variant: Variant) -> bool:
    """A key and its working are often reckoned apart, so each is a check on the other."""
    return bool(variant.options) or abs(variant.key) in numbers_in(variant.working)


def _unequal_work(variants: Sequence[Variant]) -> Iterator[str]:
    """Words and digits are left out, as they vary where the work does not."""
    for what, counts in (
        ("rows or lines", [len(each.exhibit.rows) if each.exhibit else 0 for each in variants]),
        ("steps of arithmetic", [len(STEP.findall(each.working)) for each in variants]),
    ):
        least, most = min(counts), max(counts)
        if most >= max(2 * least, least + MORE_WORK):
            yield (
                f"has from {least} to {most} {what}, so some students have much more work. "
                "Vary the values, and keep their number the same."
            )


def _faults(variants: Sequence[Variant], again: Sequence[Variant]) -> Iterator[str]:
    if again != variants[: len(again)]:
        yield "gives two questions for one seed. Draw only from the random source that it is given."
    if any(variant_from(json.loads(json.dumps(each.stored()))) != each for each in again):
        yield "gives a question that changes when it is stored. Use only strings and numbers."
    yield from _slips(again)
    yield from _unequal_work(variants)
    if odd := next((each for each in variants if not _is_worked_out(each)), None):
        yield f"has the key {odd.in_words(odd.key)}, which its working never gives: {odd.working}"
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
    options = len(variants[0].options)
    limit = 1 / (options or 4) + MARGIN
    for (trick, share), most in (
        (commonest_answer(variants), limit if options else ONE_NUMBER),
        (best_rule(variants), limit),
    ):
        if share > most:
            yield (
                f"can be beaten: {trick} is right {share:.0%} of the time, and the most allowed "
                f"is {most:.0%}. Vary it more."
            )
            return
