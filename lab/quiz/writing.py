"""What a generator builds its question from."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from lab._model.messages import Message, read, text_of, tool_lines
from lab.quiz.variants import LARGEST, Belief, Exhibit, Variant, same

T = TypeVar("T")


class Redraw(Exception):
    """This draw makes no fair question. The generator is called again, and draws other values."""


def choice(
    prompt: str,
    exhibit: Exhibit | None = None,
    *,
    right: str,
    wrong: Iterable[tuple[str, Belief]],
    working: str,
) -> Variant:
    """A question with options, which are shuffled later. Two that are the same mean a redraw."""
    mistakes = _with_beliefs(wrong)
    options = (right, *(text for text, _ in mistakes))
    if len(options) < 2 or not all(isinstance(text, str) and text.strip() for text in options):
        raise ValueError("a choice needs two or more options, each of them a string")
    if len({" ".join(text.split()) for text in options}) < len(options):
        raise Redraw("two options are the same")
    places = tuple((place, belief) for place, (_, belief) in enumerate(mistakes, 1))
    return _checked(Variant(prompt, exhibit, options, "", 0, places, working))


def number(
    prompt: str,
    exhibit: Exhibit | None = None,
    *,
    unit: str,
    right: float,
    wrong: Iterable[tuple[float, Belief]],
    working: str,
) -> Variant:
    """A question whose answer is an exact number. Two numbers that are equal mean a redraw."""
    mistakes = _with_beliefs(wrong)
    numbers = [right, *(value for value, _ in mistakes)]
    if not all(type(value) in (int, float) and abs(value) < LARGEST for value in numbers):
        raise ValueError("each answer to a number question must be an int or a float")
    if right < 0 or not same(right, round(right, 2)):
        raise ValueError(f"the answer is {right}, but it must be 0 or more, to 2 decimals at most")
    if any(same(*pair) for pair in combinations(numbers, 2)):
        raise Redraw("two answers are the same number")
    return _checked(Variant(prompt, exhibit, (), unit, round(right, 2), mistakes, working))


def _with_beliefs(wrong: Iterable[tuple[T, Belief]]) -> tuple[tuple[T, Belief], ...]:
    pairs = tuple(wrong)
    if not all(isinstance(p, tuple) and len(p) == 2 and isinstance(p[1], Belief) for p in pairs):
        raise ValueError("`wrong` must be a list of pairs: (an answer, the Belief behind it)")
    return pairs


def _checked(variant: Variant) -> Variant:
    if not all(isinstance(text, str) for text in (variant.prompt, variant.unit, variant.working)):
        raise ValueError("the prompt, the unit and the working must be strings")
    if not isinstance(variant.exhibit, Exhibit | None):
        raise ValueError("an exhibit is made by `transcript`, `table` or `code`")
    return variant


def transcript(messages: Iterable[Message]) -> Exhibit:
    """Messages, which are shown numbered from 1."""
    chat = list(messages)
    if not all(map(read, chat)):
        raise ValueError("a transcript is a list of messages, as `lab.user` and `lab.say` make")
    rows = [(each["role"], " ".join([text_of(each), *tool_lines(each)])) for each in chat]
    return Exhibit("transcript", tuple((role, text.strip()) for role, text in rows))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Exhibit:
    """Whole numbers are shown with a comma between thousands."""
    lines = [header, *rows]
    if not all(isinstance(row, list | tuple) and len(row) == len(header) for row in lines):
        raise ValueError("each row of a table must be a list or a tuple, as long as the header")
    cells = ((f"{c:,}" if type(c) is int else str(c) for c in row) for row in lines)
    return Exhibit("table", tuple(map(tuple, cells)))


def code(source: str) -> Exhibit:
    """Code, which is shown with its lines numbered from 1."""
    return Exhibit("code", tuple((line,) for line in source.strip("\n").splitlines()))
