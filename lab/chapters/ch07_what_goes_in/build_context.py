"""The exercise `build_context`: its stub, checks, diagnoses and hints.

The wording of the system text and of the pins' message is the learner's. So each check first
makes a call with room to spare, and sets its tight budgets by the size of what came back.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from lab.chapters.ch07_what_goes_in.findings import INPUT_CHANGED, PROMOTED, crash, try_out
from lab.chapters.ch07_what_goes_in.party import SYSTEM
from lab.checking import (
    Check,
    Comparison,
    Exercise,
    Failure,
    Mistake,
    Trace,
    compare_messages,
    compare_values,
    crashed,
    pairs,
    plain,
    was_stopped,
)
from lab.messages import Message, say, text_of, user
from lab.rendering import count_tokens, render_request

STUB = '''\
def build_context(facts, pinned, messages, budget):
    """The system text and the messages for one call, within `budget` tokens."""
    # This runs and it fits, but the facts and the pins never reach the model. Mend it.
    return SYSTEM, trim(SYSTEM, messages, budget)'''

ROOMY = 5_000

NOT_A_PAIR = Mistake(
    "not-a-pair",
    "What comes back is not the system text and a list of messages.",
    "The caller needs both, in the order that `complete` takes them: a string, then one flat "
    "list of messages.",
)
NOT_A_MESSAGE = Mistake(
    "not-a-message",
    "Something in the list that you return is not a message.",
    "Each item is a dict with a role and some text. Join the pins into one string, wrap that with "
    "`user_message`, and put lists together with `+` so that the result stays flat.",
)
SYSTEM_LOST = Mistake(
    "system-lost",
    "The system text does not begin with `SYSTEM`.",
    "The facts are added to the app's standing instruction. Start from `SYSTEM` and build on it.",
)
FACT_LEFT_OUT = Mistake(
    "fact-left-out",
    "A fact's name or value is missing from the system text.",
    "The model will guess what it is not told. Go through `facts.items()` and add every name "
    "with its value, even a value of 0, however tight the budget.",
)
PIN_DROPPED = Mistake(
    "pin-dropped",
    "A pin is missing, or is not word for word.",
    "Every pin goes in every request, as typed. Join the strings themselves, and do not hand "
    "them to `trim`: they are at the front, so they are the first thing that it drops.",
)
PINS_MISPLACED = Mistake(
    "pins-misplaced",
    "The pins are not all in one user message at the front.",
    "Join all of them into one text, even any that are still in the chat. They are the user's "
    "words, so use `user_message`, and put it first.",
)
EMPTY_PINS = Mistake(
    "empty-pins",
    "There are no pins, yet a message is added in front of the chat.",
    "A heading over nothing wastes tokens, and a blank message is refused. Add the message only "
    "when `pinned` has something in it.",
)
NOT_THE_END = Mistake(
    "not-the-end",
    "The messages from the chat are not an unbroken run from its end.",
    "Leave out only the oldest. The rest stay whole and in order, down to the newest question.",
)
NOT_RAISED = Mistake(
    "not-raised",
    "The essentials do not fit, and no `ValueError` is raised.",
    "The facts, the pins and the newest question must all go. If they are too much together, "
    "there is no honest request to return, so `raise ValueError(...)`.",
)
GIVES_UP = Mistake(
    "gives-up",
    "`ValueError` is raised although the essentials fit.",
    "Try every shorter run first, down to the newest question alone. A request of exactly "
    "`budget` tokens fits.",
)
OVER_BUDGET = Mistake(
    "over-budget",
    "The request is over the budget.",
    "The facts and the pins take up room too. Measure exactly what you are about to return, "
    "your own system text with all of the messages, in one `render_request`.",
)
REPLY_FIRST = Mistake(
    "reply-first",
    "The run from the chat begins with a reply.",
    "Its question is gone, so it would seem to answer the pins. Begin the run at a user message.",
)
DROPS_TOO_MUCH = Mistake(
    "drops-too-much",
    "More of the chat is dropped than has to be.",
    "A longer run fits too, and exactly `budget` tokens is allowed. Keep no margin, and measure "
    "the request whole: pieces that are counted apart are each rounded up.",
)


class Plan(NamedTuple):
    """The arguments of one call, but for the budget."""

    facts: dict[str, Any]
    pinned: list[str]
    chat: list[Message]


class Frame(NamedTuple):
    """What a solution puts round the chat: its system text, and its message of pins if any."""

    system: str
    front: list[Message]

    def size(self, run: list[Message]) -> int:
        return count_tokens(render_request(self.system, self.front + run))


Budgets = Callable[[Frame, list[Message]], list[int]]
Finding = tuple[Mistake, Comparison]


def frame_of(result: Trace, plan: Plan) -> Frame | None:
    """None when the result does not have the shape of a request."""
    match result:
        case [str(system), list(messages)] if None not in pairs(messages):
            return Frame(system, messages[: bool(plan.pinned)])
    return None


def squeezed(frame: Frame, chat: list[Message]) -> list[int]:
    """A budget with room for the newest question, and none for the turn before it."""
    return [frame.size(chat[-1:]) + 4]


def every_edge(frame: Frame, chat: list[Message]) -> list[int]:
    """Budgets that the run from each message fills exactly, and misses by one token."""
    return [frame.size(chat[at:]) - less for at in range(len(chat)) for less in (0, 1)]


def fault_in_system(plan: Plan, system: str) -> Finding | None:
    def shown(label: str, *want: str) -> Comparison:
        return Comparison("The system text", tuple(system.split("\n")), label, want)

    typed = [*plan.pinned, *(text_of(each) for each in plan.chat if each["role"] == "user")]
    if leaked := [text for text in typed if text in system]:
        return PROMOTED, shown("It should not hold", *leaked)
    if not system.startswith(SYSTEM):
        return SYSTEM_LOST, shown("It should begin with", SYSTEM)
    missing = [
        f"{name}: {value}"
        for name, value in plan.facts.items()
        if name.lower() not in system.lower() or str(value) not in system
    ]
    return (FACT_LEFT_OUT, shown("It should also hold", *missing)) if missing else None


def fault_in_pins(plan: Plan, sent: list[Message]) -> Finding | None:
    if not plan.pinned:
        added = len(sent) > 1 and pairs(sent)[0] not in pairs(plan.chat)
        if added and pairs(sent[1:]) == pairs(plan.chat[1 - len(sent) :]):
            return EMPTY_PINS, compare_messages("It returned", sent, "It should return", sent[1:])
        return None
    wanted = [user("\n".join(plan.pinned))]
    shown = compare_messages("It returned", sent, "It should begin with something like", wanted)
    if not all(any(pin in text_of(each) for each in sent) for pin in plan.pinned):
        return PIN_DROPPED, shown
    together = all(pin in text_of(sent[0]) for pin in plan.pinned)
    return None if together and sent[0]["role"] == "user" else (PINS_MISPLACED, shown)


def fault_in_run(plan: Plan, frame: Frame, run: list[Message], budget: int) -> Finding | None:
    if not run or pairs(run) != pairs(plan.chat[-len(run) :]):
        return NOT_THE_END, compare_messages("From the chat it kept", run, "The chat", plan.chat)
    if frame.size(run) > budget:
        return OVER_BUDGET, compare_values(frame.size(run), budget, "Its tokens", "The budget")
    if run[0]["role"] != "user":
        return REPLY_FIRST, compare_messages("The run", run, "It could be", run[1:])
    before = [at for at, each in enumerate(plan.chat[: -len(run)]) if each["role"] == "user"]
    if before and frame.size(longer := plan.chat[before[-1] :]) <= budget:
        label = f"This fits too ({frame.size(longer)} tokens in all)"
        return DROPS_TOO_MUCH, compare_messages("From the chat it kept", run, label, longer)
    return None


def fault_in_result(plan: Plan, result: Trace, budget: int) -> Finding | None:
    frame = frame_of(result, plan)
    if frame is None:
        match result:
            case [str(), list(sent)]:
                item, example = sent[pairs(sent).index(None)], user("Some text.")
                return NOT_A_MESSAGE, compare_values(item, example, "This item", "A message")
        got = compare_values(result, None).got
        return NOT_A_PAIR, Comparison("It returned", got, "It should return", ("system, to_send",))
    return (
        fault_in_system(plan, frame.system)
        or fault_in_pins(plan, result[1])
        or fault_in_run(plan, frame, result[1][len(frame.front) :], budget)
    )


def judge_one(plan: Plan, seen: Trace, budget: int, needed: int) -> Failure | None:
    """`needed` is the size of the essentials, or 0 when that is not yet known."""
    error = seen["error"]
    situation = f"The budget was {budget} tokens."
    if needed:
        situation += f" In your wording the facts, pins and newest question come to {needed}."
    refused = bool(error) and "ValueError" in error["kinds"]
    if seen["after"] != list(plan):
        shown = compare_values(seen["after"], list(plan), "The arguments are now", "They were")
        return Failure(INPUT_CHANGED, situation, (shown,))
    if needed > budget and not was_stopped(error):
        got = (crashed(error),) if error else compare_values(seen["result"], None).got
        shown = Comparison("It gave", got, "It should raise", ("ValueError",))
        return None if refused else Failure(NOT_RAISED, situation, (shown,))
    if refused and needed:
        return Failure(GIVES_UP, situation, error=crashed(error))
    if error:
        return crash(error, f"{situation} The facts were {plan.facts} and the pins {plan.pinned}.")
    found = fault_in_result(plan, seen["result"], budget)
    return Failure(found[0], situation, (found[1],)) if found else None


def plan_of(facts: dict[str, Any], pinned: list[str], roles: str, texts: list[str]) -> Plan:
    """`roles` has a letter for each text: u for user, a for assistant."""
    chat = [(user if role == "u" else say)(text) for role, text in zip(roles, texts, strict=True)]
    return Plan(facts, pinned, chat)


def call(code: Callable[..., Any], plan: Plan, budget: int) -> Trace:
    arguments = plain(plan)
    return plain({**try_out(code, *arguments, budget), "after": arguments})


def check(name: str, sentence: str, budgets: Budgets, **values: Any) -> Check:
    def scenario(code: Callable[..., Any], **chosen: Any) -> Trace:
        plan = plan_of(**chosen)
        trace = [call(code, plan, ROOMY)]
        frame = frame_of(trace[0]["result"], plan)
        for budget in budgets(frame, plan.chat) if frame else []:
            trace.append(call(code, plan, budget))
            if was_stopped(trace[-1]["error"]):
                break
        return trace

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        plan = plan_of(**chosen)
        failure = judge_one(plan, trace[0], ROOMY, 0)
        frame = frame_of(trace[0]["result"], plan)
        if failure or frame is None:
            return failure
        needed = frame.size(plan.chat[-1:])
        tight = enumerate(budgets(frame, plan.chat), 1)
        found = (judge_one(plan, trace[at], budget, needed) for at, budget in tight)
        return next(filter(None, found), None)

    return Check(name, sentence, scenario, verdict, values)


BUILD_CONTEXT = Exercise(
    name="build_context",
    stub=STUB,
    checks=(
        check(
            "facts-given",
            "The system text is `SYSTEM` and every fact. With no pins, no message is added.",
            squeezed,
            facts={"date": "14 March 2031", "refund limit": "$150", "unpaid bills": 0},
            pinned=[],
            roles="uau",
            texts=["The eggs were broken.", "I am sorry.", "Can I have my money back?"],
        ),
        check(
            "pins-kept",
            "Every pin is in the first user message, word for word, even when room is short.",
            squeezed,
            facts={},
            pinned=["Grace is allergic to nuts.", 'Alan\'s "small" portion\nis a large one.'],
            roles="uauau",
            texts=["Grace is allergic to nuts.", "Noted.", "Soup first.", "Noted.", "And pudding?"],
        ),
        check(
            "within-budget",
            "As much of the chat as fits comes after them, or else `ValueError` is raised.",
            every_edge,
            facts={"date": "14 March 2031", "customer": "C-4417"},
            pinned=["No lilies in the house."],
            roles="uauuau",
            texts=["Any tulips?", "Red or white?", "White ones.", "A dozen.", "Done.", "How much?"],
        ),
    ),
    hints=(
        "Two parts of the request are the same whatever the budget: the system text, and the "
        "message of pins. Make those first. Only then ask how much of the chat will go with them.",
        "Keep the pins' message in a list of its own, which is empty when there are no pins. Then "
        "`front + messages[start:]` is a possible answer either way. `trim` knows nothing of "
        "`front`, so borrow its loop and change what it measures.",
        "1. Start with `SYSTEM`, and add a line for each name and value in `facts.items()`.\n"
        "2. If there are pins, join them with new lines into one user message, in a list.\n"
        "3. For each `start`, oldest first: if the message there is the user's, measure your "
        "system text with that list plus the slice. If it fits, return both.\n"
        "4. After the loop, raise the error.",
    ),
)
