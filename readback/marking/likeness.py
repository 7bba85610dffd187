"""Which answers are alike, and where they differ. It is evidence, and marks nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from readback.marking.questions import Answer

NEAR_IDENTICAL = 85
NEAR_COPY = 70
"""Likeness is the share of two answers' words that they have in common, in the same order."""
MAX_WORDINGS = 6
MIN_COPIED_WORDS = 20
MAX_WORDS = 2_000
_TELLING = re.compile(
    r"\d+|[+<>=/^%≠≤≥]|(?<!\w)[-−](?=\w)|\w+[A-Z]\w*"
    r"|(?i:\b(?:no|not|never|nothing|none|nobody|neither|cannot|without)\b|n['’]t)"
)
_WORD = re.compile(r"\w+|[^\w\s]")


@dataclass(frozen=True)
class Copy:
    """`other` is None for the model answer."""

    other: Answer | None
    text: str
    likeness: float


@lru_cache(maxsize=20_000)
def _words(text: str) -> tuple[int, ...]:
    return tuple(hash(word.casefold()) for word in _WORD.findall(text)[:MAX_WORDS])


def _rest(answer: Answer) -> tuple[object, ...]:
    held = answer.held
    marked = held.score, held.comment, held.ticks, held.waiting, held.reason, held.by
    return answer.pictures, answer.refusal, *marked


def regroup(answers: Sequence[Answer]) -> list[list[Answer]]:
    """Answers that were shown together, in their order, by their wording and what they have now.

    One that can no longer be shown as a difference from the first is left out.
    """
    first, *others = answers
    wordings = {(first.text, _rest(first)): [first]}
    for each in others:
        is_shown = (each.pictures, each.refusal) == (first.pictures, first.refusal)
        if is_shown and not (each.is_unsure or first.is_unsure or first.question.is_task):
            wordings.setdefault((each.text, _rest(each)), []).append(each)
    return [*wordings.values()]


def group(first: Answer, others: Sequence[Answer]) -> list[list[Answer]]:
    """`first` and the answers like it, by wording: as many wordings as can be read at a glance.

    They must agree in their pictures, and in any mark or comment that they have already.
    """
    if first.question.is_task or first.state == "changed" or first.is_unsure:
        return [[first]]
    wordings = {first.text: [first]}
    for each in others:
        if each.key != first.key and _rest(each) == _rest(first) and not each.is_unsure:
            wordings.setdefault(each.text, []).append(each)
    rivals = [] if first.question.is_code else list(wordings)[1:]  # In code, any change may matter.
    texts = [text for text in rivals if len(_words(text)) < MAX_WORDS]
    near = _nearest(first.text, texts, NEAR_IDENTICAL, MAX_WORDINGS - 1)
    return [wordings[first.text], *(wordings[texts[at]] for at, _ in near)]


def copies(answer: Answer, others: Sequence[Answer]) -> list[Copy]:
    """The model answer and the nearest of `others`, if they are near. Short answers often agree."""
    if len(answer.text.split()) < MIN_COPIED_WORDS:
        return []
    model, texts = answer.question.model_answer, [each.text for each in others]
    return [
        *(Copy(None, model, share) for _, share in _nearest(answer.text, [model], NEAR_COPY, 1)),
        *(
            Copy(others[at], texts[at], share)
            for at, share in _nearest(answer.text, texts, NEAR_COPY, 1)
        ),
    ]


def may_mean_otherwise(left: str, right: str) -> bool:
    """Whether two texts differ in a number, a sign, a unit's capitals or a word of denial."""
    return _TELLING.findall(left) != _TELLING.findall(right)


def _nearest(text: str, texts: list[str], least: int, most: int) -> list[tuple[int, float]]:
    found = process.extract(
        _words(text), [*map(_words, texts)], scorer=fuzz.ratio, score_cutoff=least, limit=most
    )
    return [(at, likeness) for _, likeness, at in found]


def compared(left: str, right: str) -> list[tuple[str, str, bool]]:
    """Both texts whole, in matching stretches, with whether each pair is the same."""
    a, b = (re.findall(r"\w+|\s+|[^\w\s]", text) for text in (left, right))
    if max(len(a), len(b)) > 4 * MAX_WORDS:
        return [(left, right, left == right)]
    stretches: list[tuple[str, str, bool]] = []
    plain = ([" " if part.isspace() else part for part in parts] for parts in (a, b))
    for kind, i, j, k, m in Indel.opcodes(*plain).as_list():
        old, new = "".join(a[i:j]), "".join(b[k:m])
        same = kind == "equal" and bool(old.strip() or not stretches)
        if stretches and stretches[-1][2] == same:
            before = stretches.pop()
            old, new = before[0] + old, before[1] + new
        stretches.append((old, new, same))
    return stretches
