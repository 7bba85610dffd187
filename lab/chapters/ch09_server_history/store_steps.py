"""Putting a store through a list of planned calls, and finding the first that goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lab.chapters.ch09_server_history import store_mistakes as mistakes
from lab.checking import (
    Failure,
    Mistake,
    Trace,
    attempt,
    bounded,
    compare_messages,
    compare_values,
    crashed,
    pairs,
    plain,
)
from lab.checking.evidence import RAISED
from lab.messages import Message, user

SCRIBBLE = "This was added to the list that `read` returned."


@dataclass(frozen=True)
class Step:
    """One call. `chat` names the chat in words, and `blame` is what a surprise here points to.

    A `probe` is judged only by whether its `KeyError` reads like that of the same probe earlier.
    """

    method: str
    owner: str
    chat: str
    blame: Mistake = mistakes.NOT_KEPT
    message: Message | None = None
    holds: Sequence[Message] = ()
    refused: bool = False
    probe: bool = False
    scribble: bool = False
    new_store: bool = False
    after: str = ""

    @property
    def situation(self) -> str:
        return f"{self.after} `{self.method}` was called by {self.owner} for {self.chat}.".strip()


def play(make_store: Callable[[], Any], plan: Sequence[Step]) -> Trace:
    """The result or error of each step. A chat that was never created has its name for an id."""
    store, ids, trace = make_store(), dict[str, Any](), []
    for step in plan:
        arguments: list[Any] = [step.owner]
        if step.method != "create":
            arguments += [ids.get(step.chat, step.chat)]
        if step.message:
            arguments += [plain(step.message)]
        method = getattr(make_store() if step.new_store else store, step.method)
        outcome = attempt(bounded(method), *arguments)
        trace.append(plain(outcome))
        if step.method == "create":
            ids[step.chat] = outcome["result"]
        if step.scribble and isinstance(outcome["result"], list):
            outcome["result"].append(user(SCRIBBLE))
    return trace


def first_failure(trace: Trace, plan: Sequence[Step]) -> Failure | None:
    ids: list[str] = []
    wordings: dict[str, str] = {}
    for step, seen in zip(plan, trace, strict=True):
        result, error = seen["result"], seen["error"]
        if step.probe:
            failure = _wording(step, error, wordings)
        elif step.refused:
            failure = _refusal(step, result, error)
        elif error:
            lost = step.blame in (mistakes.CHECKED_LATE, mistakes.DELETES_TOO_MUCH)
            mistake = step.blame if lost and "KeyError" in error["kinds"] else RAISED
            failure = Failure(mistake, step.situation, error=crashed(error))
        elif step.method == "create":
            failure = _new_id(step, result, ids)
            ids.append(result)
        else:
            failure = _contents(step, result, plan) if step.method == "read" else None
        if failure:
            return failure
    return None


def _refusal(step: Step, result: Trace, error: Trace) -> Failure | None:
    if error:
        wrong = Failure(mistakes.WRONG_ERROR, step.situation, error=crashed(error))
        return None if "KeyError" in error["kinds"] else wrong
    shown = compare_values(result, "KeyError", want_label="It should raise")
    return Failure(step.blame, step.situation, (shown,))


def _wording(step: Step, error: Trace, wordings: dict[str, str]) -> Failure | None:
    if not error or "KeyError" not in error["kinds"]:
        return None
    now = f"{error['type']}: {error['message']}"
    before = wordings.setdefault(step.situation, now)
    shown = compare_values(before, now, "While the chat existed", "Once it was deleted")
    return None if now == before else Failure(mistakes.ERRORS_DIFFER, step.situation, (shown,))


def _new_id(step: Step, result: Trace, ids: list[str]) -> Failure | None:
    if not isinstance(result, str) or not result:
        shown = compare_values(result, "9f2c41d0", want_label="An id looks like")
        return Failure(mistakes.ID_NOT_TEXT, step.situation, (shown,))
    shown = compare_values(result, ids, want_label="It should be none of")
    return Failure(step.blame, step.situation, (shown,)) if result in ids else None


def _contents(step: Step, result: Trace, plan: Sequence[Step]) -> Failure | None:
    got, due = pairs(result), pairs(list(step.holds))
    if got == due:
        return None
    elsewhere = [each for each in plan if each.chat != step.chat and not each.refused]
    others = pairs([each.message for each in elsewhere if each.message])
    mixed = any(pair in others and pair not in due for pair in got)
    shown = compare_messages("It returned", result, "It should return", list(step.holds))
    return Failure(mistakes.ONE_LIST if mixed else step.blame, step.situation, (shown,))
