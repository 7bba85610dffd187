"""Ways to answer with no understanding, which one student could pass to another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from lab.quiz.variants import Variant

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def commonest_answer(variants: Sequence[Variant]) -> tuple[str, float]:
    """The answer that is right most often, and the share of the variants that it is right for."""
    answer, count = Counter(each.in_words(each.key) for each in variants).most_common(1)[0]
    return f"the answer {answer!r}", count / len(variants)


def best_rule(variants: Sequence[Variant]) -> tuple[str, float]:
    """The simple rule that is right most often, and its share."""
    wins: dict[str, float] = defaultdict(float)
    for each in variants:
        for rule, chance in _for_a_choice(each) if each.options else _for_a_number(each):
            wins[rule] += chance
    rule, won = max(wins.items(), key=lambda item: item[1], default=("", 0))
    return rule, won / len(variants)


def _for_a_choice(variant: Variant) -> Iterator[tuple[str, float]]:
    """Each rule that picks this key, with its chance of doing so where options tie."""
    options, right = variant.options, variant.options[int(variant.key)]
    lengths = sorted(map(len, options), reverse=True)
    ranks = [n for n, size in enumerate(lengths, 1) if size == len(right)]
    names = {1: "the longest option", len(options): "the shortest option"}
    for rank in ranks:
        yield names.get(rank, f"option {rank} in order of length"), 1 / len(ranks)
    yield f"the option in place {variant.key + 1}", 1
    rows = variant.exhibit.rows if variant.exhibit else ()
    text = "\n".join([variant.prompt, *map(" ".join, rows)])
    if len(places := {text.find(option) for option in options} - {-1}) == len(options):
        rank = sorted(places).index(text.find(right)) + 1
        yield f"option {rank} in the order that the question names them", 1


def _for_a_number(variant: Variant) -> Iterator[tuple[str, float]]:
    """Each rule that gives this key."""
    key = variant.key
    for at, value in enumerate(numbers_in(variant.prompt), 1):
        yield _plus(f"number {at} of the prompt", key - value), 1
    if not variant.exhibit:
        return
    rows = variant.exhibit.rows[1:] if variant.exhibit.kind == "table" else variant.exhibit.rows
    yield _plus("the number of rows", key - len(rows)), 1
    for at, cells in enumerate(zip(*rows, strict=False), 1):
        for cell, count in Counter(cells).items():
            if count == key:
                yield f"counting {cell!r} in column {at}", 1
        values = [_value(cell) for cell in cells if NUMBER.fullmatch(cell)]
        if values and sum(values) == key:
            yield f"adding up column {at}", 1
        for end, some in (("first", values[:-1]), ("last", values[:0:-1])):
            for count, total in enumerate(accumulate(some), 1):
                if total == key:
                    yield f"adding the {end} {count} of column {at}", 1


def numbers_in(text: str) -> list[float]:
    return [*map(_value, NUMBER.findall(text))]


def _value(text: str) -> float:
    return float(text.replace(",", ""))


def _plus(what: str, more: float) -> str:
    return f"{what} {'plus' if more > 0 else 'minus'} {abs(more):.10g}" if more else what
