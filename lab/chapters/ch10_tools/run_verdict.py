"""Finding the first thing that went wrong in a turn of `run_agent`."""

from itertools import pairwise

from lab.chapters.ch10_tools import run_agent_mistakes as mistakes
from lab.chapters.ch10_tools.runs import Plan, Shape, shapes
from lab.chapters.ch10_tools.shop import SHOP_SYSTEM, TOOLS
from lab.checking import (
    Comparison,
    Failure,
    Mistake,
    Trace,
    compare_messages,
    compare_values,
    crashed,
    was_stopped,
)
from lab.checking.evidence import RAISED, UNRECOGNISED
from lab.messages import blocks_of, text_of
from lab.validation import validate

Finding = tuple[Mistake, Comparison]


def _about_list(got: list[Shape], want: list[Shape], start: int) -> Mistake:
    """Why a request differs from its outline, whose first `start` messages open the turn."""
    if got[:start] != want[:start]:
        return mistakes.START_WRONG
    if want[start - 1] in got[start:]:
        return mistakes.QUESTION_AGAIN
    for before, message in pairwise(got):
        if message.results and message.role == "user" and not before.requests:
            return mistakes.SPLIT if before.results and want[-2] in got else mistakes.NO_REQUEST
        if before.requests and set(message.results) > set(before.requests):
            return mistakes.STALE
    if got[-1].role != "user" or not got[-1].results:
        return mistakes.NO_RESULTS
    return mistakes.IGNORED if set(got[-1].results) < set(want[-1].results) else UNRECOGNISED


def _requests(plan: Plan, seen: Trace) -> Finding | None:
    names = [tool["name"] for tool in TOOLS]
    for at, sent in enumerate(seen["sent"][: plan.calls]):
        if (given := [sent["system"], sent["tools"]]) != [SHOP_SYSTEM, names]:
            labels = f"Call {at + 1} had this system text and these tools", "It should have"
            return mistakes.NO_TOOLS, compare_values(given, [SHOP_SYSTEM, names], *labels)
        got, want = sent["messages"], plan.after(at)
        if shapes(got) != shapes(want):
            shown = compare_messages(f"Call {at + 1} was sent", got, "It should be sent", want)
            return _about_list(shapes(got), shapes(want), len(plan.history) + 1), shown
    return None


def _tripped_on_words(plan: Plan, seen: Trace) -> bool:
    """Whether a key was missing just after a reply that held both words and requests."""
    latest = plan.replies[: len(seen["sent"])][-1:]
    mixed = any(text_of(reply) and blocks_of(reply, "tool_use") for reply in latest)
    return mixed and "KeyError" in seen["error"]["kinds"]


def _count(plan: Plan, seen: Trace) -> Finding | None:
    made, error = len(seen["sent"]), seen["error"]
    shown = compare_values(made, plan.calls, "Calls made", "Calls that it should make")
    gave_up = bool(error) and "RuntimeError" in error["kinds"]
    if made > plan.calls:
        if not plan.endless:
            return mistakes.GOES_ON, shown
        return mistakes.MISCOUNTED if made == plan.calls + 1 else mistakes.NO_LIMIT, shown
    if error and not gave_up:
        if made == plan.calls and plan.endless and not was_stopped(error):
            return mistakes.SILENT, shown
        if _tripped_on_words(plan, seen):
            return mistakes.NOT_A_REQUEST, shown
        return mistakes.ENDLESS if was_stopped(error) else RAISED, shown
    if gave_up and (made < plan.calls or not plan.endless):
        return mistakes.MISCOUNTED, shown
    if made < plan.calls:
        return mistakes.STOPS_EARLY if made else UNRECOGNISED, shown
    if plan.endless and not gave_up:
        return mistakes.SILENT, compare_values(
            seen["result"], "RuntimeError", want_label="It should raise"
        )
    return None


def _ending(plan: Plan, seen: Trace) -> Finding | None:
    after, want = seen["after"], plan.after(plan.calls)
    shown = compare_messages("Afterwards the list held", after, "It should hold", want)
    if plan.endless:
        return (mistakes.LEFT_OPEN, shown) if after and shapes(after)[-1].requests else None
    if shapes(after) != shapes(want) or validate(after):
        return mistakes.NOT_KEPT, shown
    answer = text_of(plan.replies[-1])
    if seen["result"] != answer:
        return mistakes.NOT_TEXT, compare_values(seen["result"], answer)
    return None


def _effects(plan: Plan, seen: Trace) -> Finding | None:
    if plan.endless:
        return None
    asked = [block for reply in plan.replies for block in blocks_of(reply, "tool_use")]
    sound = [block for block in asked if block["input"].get("amount", 0) <= 150]
    due = [[plan.order, each["input"]["amount"]] for each in sound if each["name"] == "refund"]
    if seen["refunds"] != due:
        over = any(amount > 150 for _, amount in seen["refunds"])
        shown = compare_values(seen["refunds"], due, "The shop paid", "It should pay")
        return mistakes.UNGUARDED if over else mistakes.NOT_RELAYED, shown
    last = seen["sent"][-1]["messages"]
    results = {b["tool_use_id"]: b for each in last for b in blocks_of(each, "tool_result")}
    for block in asked:
        result = results[block["id"]]
        answers = [said for tool, _, said in seen["log"] if tool == block["name"]]
        relayed = any(said in result["content"] for said in answers) and not result.get("is_error")
        if not (relayed if block in sound else result.get("is_error")):
            want = f"the shop's answer to {block['name']}" if block in sound else "an error result"
            return mistakes.NOT_RELAYED, Comparison(
                "The model got", (repr(result),), "It should get", (want,)
            )
    return None


def _finding(plan: Plan, seen: Trace) -> Finding | None:
    stages = (_requests, _count, _ending, _effects)
    return next(filter(None, (stage(plan, seen) for stage in stages)), None)


def first_failure(plans: list[Plan], trace: Trace) -> Failure | None:
    """The failure of the first plan that went wrong, if one did."""
    runs = list(zip(plans, trace, strict=True))
    twins = {len(seen["sent"]) for plan, seen in runs if plan.twin}
    for plan, seen in runs:
        if finding := _finding(plan, seen):
            mistake, shown = finding
            if mistake is mistakes.STOPS_EARLY and plan.twin and len(twins) > 1:
                mistake = mistakes.ON_TEXT
            script = (
                "never stops asking for tools" if plan.endless else f"answers in call {plan.calls}"
            )
            limit = f"`max_calls` was {plan.max_calls or 'left at its default'}"
            situation = f"This check's model {script}, and {limit}."
            return Failure(mistake, situation, (shown,), crashed(seen["error"]))
    return None
