"""One case as a verdict sees it: what the call did, beside what was planned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import isclose
from typing import Any, Self

from lab._model.messages import read
from lab.checking.bounding import was_stopped
from lab.checking.cases import PROPS, UNSTATED, Case, File, Kept, Live, Script, Shared
from lab.checking.declarations import Comparison, Trace
from lab.checking.evidence import differ, is_number
from lab.checking.observing import plain


@dataclass(eq=False, kw_only=True)
class Seen:
    """What one call did, as plain data. Subclass it to add the properties that your signs share.

    `before` and `after` hold the arguments, by the names that the stub gives them. `same` names
    the one that came back as the result, if any. `calls` are the requests that scripted models
    took, each with its `system`, `messages`, `tools`, `reply` and `model`; `refused` are those
    that were invalid. `all` is every case of the check, in order.

    `result`, `state` and what is inside `after` are the learner's, and may be of any type.
    """

    check: str
    case: Case
    want: Any
    result: Trace
    error: Trace
    before: dict[str, Trace]
    after: dict[str, Trace]
    same: str
    calls: list[Trace]
    refused: list[Trace]
    state: Trace
    look_error: Trace
    all: Sequence[Self] = field(repr=False)

    @property
    def earlier(self) -> Sequence[Self]:
        return self.all[: self.all.index(self)]

    @property
    def stopped(self) -> bool:
        return was_stopped(self.error) or was_stopped(self.look_error)

    def raised(self, kind: str = "BaseException", words: str = "") -> bool:
        """Whether the call raised this kind of exception, with these words in its message."""
        return bool(self.error) and kind in self.error["kinds"] and words in self.error["message"]

    @property
    def changed(self) -> bool:
        """Whether an argument of plain data is no longer as it went in."""
        return any(self.changes())

    def changes(self) -> Iterator[Comparison]:
        """Evidence for each argument of plain data that is no longer as it went in."""
        for name, value in zip(self.before, self.case.values, strict=True):
            if not isinstance(value, PROPS) and self.after[name] != self.before[name]:
                labels = f"Afterwards {name} held", "It should still hold"
                yield from filter(None, [differ(self.after[name], self.before[name], *labels)])

    def wrong_result(self) -> Comparison | None:
        """Evidence, if the call returned and its result is not the one that is wanted."""
        if self.error or self.want is UNSTATED:
            return None
        inexact = type(self.want) is float and is_number(self.result)
        if inexact and isclose(self.result, self.want, abs_tol=1e-15):
            return None
        return differ(self.result, self.want)


def fields_of(case: Case, names: Sequence[str], record: Trace) -> dict[str, Any]:
    """A record as the fields of a Seen. Raises some Exception if `play` cannot have made it."""
    error, look_error = _error(record["error"]), _error(record["look_error"])
    planned = zip(case.values, record["before"], strict=True)
    before = [was if isinstance(value, PROPS) else plain(value) for value, was in planned]
    after = list(before if was_stopped(error) else record["after"])
    for at, value in enumerate(case.values):
        if after[at] is None and not isinstance(value, PROPS):
            after[at] = before[at]
    for value, was, now in zip(case.values, before, after, strict=True):
        _require(_fits(value, was, was) and _fits(value, was, now))
    _require(all(map(_is_call, record["calls"])))
    _require(all(each.keys() == {"system", "messages", "tools"} for each in record["refused"]))
    return {
        "result": record["result"],
        "error": error,
        "before": dict(zip(names, before, strict=True)),
        "after": dict(zip(names, after, strict=True)),
        "same": "" if record["same"] is None else names[record["same"]],
        "calls": list(record["calls"]),
        "refused": list(record["refused"]),
        "state": record["state"],
        "look_error": look_error,
    }


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("not a record of this case")


def _error(error: Trace) -> Trace:
    if error is not None:
        texts = [error["type"], error["message"], error["where"], *error["kinds"]]
        _require(all(isinstance(text, str) for text in texts))
    return error


def _fits(value: Any, was: Trace, now: Trace) -> bool:
    match value:
        case Live():
            return value.fits(now)
        case File():
            return now is None or isinstance(now, str)
        case Shared():
            return type(now) is type(value.start)
        case Kept() | Script():
            return True
    return type(now) is type(was)


def _is_call(call: Trace) -> bool:
    reply = call["reply"]
    return (
        isinstance(call["system"], str)
        and isinstance(call["model"], str)
        and isinstance(call["tools"], list)
        and all(isinstance(tool, dict) for tool in call["tools"])
        and isinstance(call["messages"], list)
        and bool(call["messages"])
        and all(map(read, call["messages"]))
        and (reply is None or (bool(read(reply)) and _is_usage(reply["usage"])))
    )


def _is_usage(usage: Trace) -> bool:
    return is_number(usage["input"]) and is_number(usage["output"])
