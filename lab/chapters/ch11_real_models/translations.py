"""All three exercises turn one piece of data into another, so each check is a list of examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lab.checking import (
    Check,
    Comparison,
    Failure,
    Mistake,
    Trace,
    attempt,
    bounded,
    crashed,
    plain,
)
from lab.checking.evidence import RAISED

INPUT_CHANGED = Mistake(
    "input-changed",
    "Your code changed something that it was given.",
    "The caller still needs it as it was. A copy of a list holds the same dicts as the original, "
    "so build new dicts too.",
)
NOT_A_DICT = Mistake(
    "not-a-dict",
    "Your function did not return a dict.",
    "Return the whole dict that the exercise shows: not a list or a string, and not JSON text.",
)


@dataclass(frozen=True)
class Example:
    """`trap` is the mistake behind an exception, if the example was made to cause one."""

    situation: str
    arguments: tuple[Any, ...]
    want: dict[str, Any]
    trap: Mistake = RAISED


def lines(value: Trace) -> tuple[str, ...]:
    """A line for each key of a dict and each item of a list, so that differences stand out."""
    if isinstance(value, list):
        return tuple(f"  {_sorted(item)!r}" for item in value)
    if not isinstance(value, dict):
        return (repr(value),)
    shown: list[str] = []
    for key, item in sorted(value.items()):
        long = isinstance(item, list) and item
        shown += [f"{key}:", *lines(item)] if long else [f"{key}: {_sorted(item)!r}"]
    return tuple(shown)


def _sorted(value: Trace) -> Trace:
    """Keys in one order, since their order does not count."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, reverse=True)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


def translates(
    name: str,
    sentence: str,
    examples: Callable[..., Sequence[Example]],
    diagnose: Callable[[Example, Trace], Mistake],
    **visible: Any,
) -> Check:
    """A check that each example gives what it should, and leaves its arguments alone."""

    def scenario(code: Callable[..., Any], **values: Any) -> Trace:
        copies = [plain(example.arguments) for example in examples(**values)]
        return [plain({**attempt(bounded(code), *given), "after": given}) for given in copies]

    def verdict(trace: Trace, **values: Any) -> Failure | None:
        for example, seen in zip(examples(**values), trace, strict=True):
            if seen["error"]:
                slip = {"KeyError", "TypeError", "AttributeError"} & set(seen["error"]["kinds"])
                mistake = example.trap if slip else RAISED
                return Failure(mistake, example.situation, error=crashed(seen["error"]))
            got, was, now = seen["result"], example.arguments[-1], seen["after"][-1]
            if now != was:
                shown = Comparison("It is now", lines(now), "It was", lines(was))
                return Failure(INPUT_CHANGED, example.situation, (shown,))
            if got != example.want:
                is_dict = isinstance(got, dict) and "<object>" not in got
                mistake = diagnose(example, got) if is_dict else NOT_A_DICT
                shown = Comparison(
                    "It returned", lines(got), "It should return", lines(example.want)
                )
                return Failure(mistake, example.situation, (shown,))
        return None

    return Check(name, sentence, scenario, verdict, visible)
