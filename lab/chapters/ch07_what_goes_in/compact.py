"""The exercise `compact`: its stub, checks, diagnoses and hints."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lab.chapters.ch07_what_goes_in.findings import INPUT_CHANGED, PROMOTED, crash, try_out
from lab.chapters.ch07_what_goes_in.party import SUMMARY_LABEL, turns
from lab.checking import (
    Check,
    Comparison,
    Exercise,
    Failure,
    Mistake,
    Trace,
    calls_of,
    compare_messages,
    compare_values,
    pairs,
    plain,
    was_stopped,
)
from lab.messages import Message, say, text_of, user
from lab.model import ScriptedModel

STUB = '''\
def compact(model, messages, keep):
    """A new list: one summary of the older messages, then the last `keep` turns."""
    # This runs, but the older turns vanish without a word. Mend it.
    return messages[-2 * keep :]'''

NOT_A_LIST = Mistake(
    "not-a-list",
    "What comes back is not a list of messages.",
    "`return` one flat list. The summary is a message in it, made with `user_message`, and the "
    "recent messages follow it one by one.",
)
NEEDLESS_CALL = Mistake(
    "needless-call",
    "The model is called when there are no old turns to summarise.",
    "That costs money, and a summary of a summary can only lose more. Count the turns first, and "
    "remember that a summary at the front is not one.",
)
SAME_LIST = Mistake(
    "same-list",
    "With nothing to do, you return the caller's own list.",
    "Whatever is done to the result would be done to the original. Return `list(messages)`.",
)
KEEP_ZERO = Mistake(
    "keep-zero",
    "With `keep=0`, every turn is kept.",
    "`-0` is just `0`, so `messages[-0:]` is the whole list and `messages[:-0]` is empty. Count "
    "the place to cut from the front, using `len(messages)`.",
)
NOT_ASKED = Mistake(
    "not-asked",
    "There are old turns, and the model is not asked to summarise them.",
    "Whenever there are more than `keep` turns, send the older ones to `model.complete`. Use the "
    "`model` that is passed in, and do not make one of your own.",
)
MANY_CALLS = Mistake(
    "many-calls",
    "The model is called more than once.",
    "Each call is billed. Send all of the older messages together, and keep the reply in a "
    "variable.",
)
NO_SUMMARY = Mistake(
    "no-summary",
    "The model's summary is not in the result.",
    "Take the whole text of its reply, with `text_of`, and put that in the first message.",
)
SUMMARY_ROLE = Mistake(
    "summary-role",
    "The summary is not a user message.",
    "A transcript has to begin with the user, and a summary is made of what a user typed, so it "
    "should gain no authority. Wrap its text with `user_message`.",
)
WHOLE_REPLY = Mistake(
    "whole-reply",
    "The summary holds the reply's wrapping as well as its words.",
    "A reply is a dict with a list of blocks in it. `text_of(reply)` gives just the words.",
)
NO_LABEL = Mistake(
    "no-label",
    "The summary does not begin with `SUMMARY_LABEL`.",
    "Without the label, the model would take it for the user's exact words.",
)
STACKED = Mistake(
    "stacked",
    "The earlier summary is kept beside the new one.",
    "They would pile up, one for each compaction. The earlier one goes to the model with the old "
    "turns, and the new one replaces them all.",
)
ORIGINALS_KEPT = Mistake(
    "originals-kept",
    "The old turns are kept as well as their summary.",
    "The list has grown. The summary takes their place: only the last `keep` turns follow it.",
)
MISPLACED = Mistake(
    "summary-misplaced",
    "The summary is not the first message.",
    "It stands for the oldest part of the chat, so it goes where that part was.",
)
COUNTS_MESSAGES = Mistake(
    "counts-messages",
    "You keep `keep` messages, not `keep` turns.",
    "A turn is two messages: a question and its reply.",
)
WRONG_TURNS = Mistake(
    "wrong-turns",
    "The turns that come back are not the last `keep`.",
    "They should be whole, unaltered and in order. Count from the end, as a summary at the front "
    "shifts everything by one. If there are no more than `keep` turns, all of them stay.",
)
EARLIER_LOST = Mistake(
    "earlier-summary-lost",
    "The earlier summary is lost.",
    "It is all that is left of the start of the chat. Send it to the model along with the old "
    "turns, or leave it in place if there are none.",
)
NO_ASK = Mistake(
    "no-ask",
    "The request does not end by asking for a summary.",
    "The model cannot know what you want. Put a user message of your own after the older ones.",
)
RECENT_SENT = Mistake(
    "recent-summarised",
    "The turns that you keep are sent to be summarised too.",
    "They would be in the result twice, and take up room in the summary that the old turns need. "
    "Send only what is about to go.",
)
WRONG_REQUEST = Mistake(
    "wrong-request",
    "The model is not sent the older messages as they are.",
    "It can summarise only what it is sent. Send all of them, in order, each as a message with "
    "its own role, and then one message that asks for the summary.",
)


class Plan(NamedTuple):
    """A chat in its three parts, any of which may be empty, and the `keep` to pass with it."""

    earlier: list[Message]
    old: list[Message]
    recent: list[Message]
    keep: int

    @property
    def chat(self) -> list[Message]:
        return [*self.earlier, *self.old, *self.recent]


def first_time(old: list[str], recent: list[str]) -> list[Plan]:
    """Chats with no summary yet: long, one turn too long, short enough, and keeping nothing."""
    keep = len(recent)
    return [
        Plan([], turns(old), turns(recent), keep),
        Plan([], turns(old[:1]), turns(recent[:1]), 1),
        Plan([], [], turns(recent), keep),
        Plan([], [], turns(recent), keep + 1),
        Plan([], [], [], keep),
        Plan([], turns(old), [], 0),
    ]


def second_time(old: list[str], recent: list[str], earlier: str) -> list[Plan]:
    """Chats that begin with a summary, with and without old turns after it."""
    front, keep = [user(SUMMARY_LABEL + earlier)], len(recent)
    return [
        Plan(front, turns(old), turns(recent), keep),
        Plan(front, turns(old[:1]), turns(recent), keep),
        Plan(front, [], turns(recent), keep),
        Plan(front, [], turns(recent), keep + 2),
        Plan(front, turns(old), [], 0),
        Plan(front, [], [], 0),
    ]


def play(code: Callable[..., Any], plans: list[Plan], summary: str) -> Trace:
    trace = []
    for plan in plans:
        model, messages = ScriptedModel([lambda _: say(summary)]), plain(plan.chat)
        seen = try_out(code, model, messages, plan.keep)
        same = seen["result"] is messages
        trace.append({**seen, "after": messages, "same": same, "calls": calls_of(model.calls[:3])})
        if was_stopped(seen["error"]):
            break
    return trace


def fault_when_idle(plan: Plan, seen: Trace) -> Mistake | None:
    got = pairs(seen["result"])
    if seen["calls"]:
        return NEEDLESS_CALL
    if got != pairs(plan.chat):
        return EARLIER_LOST if got == pairs(plan.recent) else WRONG_TURNS
    return SAME_LIST if seen["same"] else None


def fault_in_summary(message: Message) -> Mistake | None:
    text = text_of(message)
    if message["role"] != "user":
        return SUMMARY_ROLE
    if "'type': 'text'" in text:
        return WHOLE_REPLY
    return None if text.startswith(SUMMARY_LABEL.strip()) else NO_LABEL


def fault_in_result(plan: Plan, seen: Trace, summary: str) -> Mistake | None:
    result, every_turn = seen["result"], pairs(plan.old + plan.recent)
    if plan.keep == 0 and pairs(result)[-len(every_turn) :] == every_turn:
        return KEEP_ZERO
    if len(seen["calls"]) != 1:
        return MANY_CALLS if seen["calls"] else NOT_ASKED
    at = next((at for at, each in enumerate(result) if summary in text_of(each)), None)
    if at is None:
        return NO_SUMMARY
    others = pairs(result[:at] + result[at + 1 :])
    if any(each in others for each in pairs(plan.earlier)):
        return STACKED
    if others[: len(every_turn)] == every_turn:
        return ORIGINALS_KEPT
    if others != pairs(plan.recent):
        halved = plan.keep and others == pairs(plan.recent[plan.keep :])
        return COUNTS_MESSAGES if halved else WRONG_TURNS
    return MISPLACED if at else fault_in_summary(result[0])


def fault_in_request(plan: Plan, call: Trace) -> Mistake | None:
    sent, older = pairs(call["messages"]), pairs(plan.earlier + plan.old)
    if any(text_of(each) in call["system"] for each in plan.chat if each["role"] == "user"):
        return PROMOTED
    if plan.earlier and sent[: len(plan.old)] == pairs(plan.old):
        return EARLIER_LOST
    if plan.recent and sent[: len(plan.chat)] == pairs(plan.chat):
        return RECENT_SENT
    if sent[: len(older)] != older or len(sent) > len(older) + 1:
        return WRONG_REQUEST
    return None if call["messages"][-1]["role"] == "user" else NO_ASK


def judge_one(plan: Plan, seen: Trace, summary: str) -> Failure | None:
    situation = (
        f"The call had keep={plan.keep}. The chat had {'a' if plan.earlier else 'no'} summary at "
        f"the front, and its number of turns was {len(plan.old + plan.recent) // 2}."
    )

    def failed(mistake: Mistake, *evidence: Comparison) -> Failure:
        return Failure(mistake, situation, evidence)

    if seen["error"]:
        return crash(seen["error"], situation)
    if seen["after"] != plan.chat:
        after = compare_messages("The list now holds", seen["after"], "It held", plan.chat)
        return failed(INPUT_CHANGED, after)
    front = [user(SUMMARY_LABEL + summary)] if plan.old else plan.earlier
    shown = compare_messages("It returned", seen["result"], "It should return", front + plan.recent)
    if None in pairs(seen["result"]):
        return failed(NOT_A_LIST, shown)
    mistake = fault_in_result(plan, seen, summary) if plan.old else fault_when_idle(plan, seen)
    if mistake in (NEEDLESS_CALL, MANY_CALLS):
        counts = len(seen["calls"]), int(bool(plan.old))
        return failed(mistake, compare_values(*counts, "Calls made, at least", "Calls needed"))
    if mistake is SAME_LIST:
        return failed(mistake, compare_values(True, False, "result is messages", "It should be"))
    if mistake:
        return failed(mistake, shown)
    if plan.old and (mistake := fault_in_request(plan, call := seen["calls"][0])):
        if mistake is PROMOTED:
            want = ("the app's own words",)
            system = Comparison("The system text", (call["system"],), "It should hold only", want)
            return failed(mistake, system)
        wanted = [*plan.earlier, *plan.old, user("(your request for a summary)")]
        sent = compare_messages("The model was sent", call["messages"], "It should get", wanted)
        return failed(mistake, sent)
    return None


def check(name: str, sentence: str, plans: Callable[..., list[Plan]], **values: Any) -> Check:
    def scenario(code: Callable[..., Any], summary: str, **chosen: Any) -> Trace:
        return play(code, plans(**chosen), summary)

    def verdict(trace: Trace, summary: str, **chosen: Any) -> Failure | None:
        found = (judge_one(plan, trace[at], summary) for at, plan in enumerate(plans(**chosen)))
        return next(filter(None, found), None)

    return Check(name, sentence, scenario, verdict, values)


COMPACT = Exercise(
    name="compact",
    stub=STUB,
    checks=(
        check(
            "summary-first",
            "Older turns, if there are any, give way to one summary. The last `keep` turns stay.",
            first_time,
            old=["I need leeks.", "And some cream.", "Make it double cream."],
            recent=["And some cream.", "Is there any dill?"],
            summary="She wants leeks and cream.",
        ),
        check(
            "safe-to-repeat",
            "An earlier summary is folded into the new one, or left alone if no turn is old.",
            second_time,
            earlier="She is cooking for six.",
            old=["Add two lemons.", "Unwaxed ones."],
            recent=["And a bag of flour.", "Plain will do."],
            summary="She wants lemons, for six.",
        ),
    ),
    hints=(
        "Cut the list in two: the recent messages, which you keep, and the older ones, which the "
        "model reads. How many messages are `keep` turns? And if the cut is measured from the "
        "end, on which side of it does an earlier summary land?",
        "The cut is at `len(messages) - 2 * keep`. An earlier summary lands among the older "
        "messages, which is just where you want it. But one message before the cut is a summary "
        "on its own: it takes two to make a turn that is worth a call.",
        "1. Work out the cut. If fewer than two messages come before it, return a copy.\n"
        "2. Call the model with the messages before the cut, plus one that asks for a summary.\n"
        "3. Make a user message from `SUMMARY_LABEL` and the reply's text.\n"
        "4. Return a list of that message, plus the messages from the cut onwards.",
    ),
)
