"""The `run_agent` exercise: the turns that it is tried on."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch10_tools.run_verdict import first_failure
from lab.chapters.ch10_tools.runs import DEFAULT_CALLS, Plan, play
from lab.checking import Check, Exercise, Failure, Trace
from lab.messages import Block, Message, say, tool_request, user

STUB = '''def run_agent(model, messages, text, shop, customer, max_calls=12):
    """Take one turn, running tools until the model has its answer. Return the answer's text."""
    # This runs, but it expects the model to see to the tools. Mend it.
    messages.append(user_message(text))
    reply = model.complete(SHOP_SYSTEM, messages, TOOLS)
    messages.append(reply)
    return text_of(reply)'''


def reply(words: str, *requests: Block) -> Message:
    return {"role": "assistant", "content": [*(say(words)["content"] if words else []), *requests]}


def ordinary(customer: str, order: str, text: str, chatter: str, answer: str) -> list[Plan]:
    """Three tools in silence, the same with words, and answers that need no tool."""
    steps = [
        tool_request("t1", "find_orders", {}),
        tool_request("t2", "read_order", {"order_id": order}),
        tool_request("t3", "track_parcel", {"order_id": order}),
    ]
    earlier = [user("Hello."), say("How can I help?")]
    cut_off = {**say(answer), "stop_reason": "max_tokens"}
    return [
        *(
            Plan(
                customer,
                order,
                [],
                text,
                [*(reply(words, s) for s in steps), say(answer)],
                twin=True,
            )
            for words in ("", chatter, answer)
        ),
        Plan(customer, order, earlier, text, [say(chatter)]),
        Plan(customer, order, earlier, text, [reply("", steps[0]), cut_off]),
    ]


def several(customer: str, order: str, amounts: list[float]) -> list[Plan]:
    """A reply that reads and tracks, then one with a refund for each amount."""
    looks = [
        tool_request(name, name, {"order_id": order}) for name in ("read_order", "track_parcel")
    ]
    refunds = [
        tool_request(f"r{at}", "refund", {"order_id": order, "amount": amount})
        for at, amount in enumerate(amounts, 1)
    ]
    replies = [reply("", *looks), reply("Refunding.", *refunds), say("That is all I can do.")]
    return [Plan(customer, order, [], "Refund my oven.", replies)]


def runaway(customer: str, order: str, limit: int) -> list[Plan]:
    """A model that never stops, and one that answers in the last call allowed."""

    def asking(calls: int, tools: int) -> list[Message]:
        arguments = {"order_id": order}
        return [
            reply("", *(tool_request(f"t{at}{x}", "track_parcel", arguments) for x in "ab"[:tools]))
            for at in range(1, calls + 1)
        ]

    return [
        Plan(customer, order, [], "Any news?", asking(limit + 2, 2), limit),
        Plan(customer, order, [], "Any news?", [*asking(limit - 1, 1), say("Friday.")], limit),
        Plan(customer, order, [], "Any news?", asking(DEFAULT_CALLS + 2, 1)),
    ]


def check(name: str, sentence: str, plans: Callable[..., list[Plan]], **values: Any) -> Check:
    def scenario(code: Callable[..., Any], **chosen: Any) -> Trace:
        return [play(code, plan) for plan in plans(**chosen)]

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        return first_failure(plans(**chosen), trace)

    return Check(name, sentence, scenario, verdict, {"customer": "Ada", "order": "A5", **values})


RUN_AGENT = Exercise(
    name="run_agent",
    stub=STUB,
    checks=(
        check(
            "agent-loop",
            "Tools are run and their results sent back, until a reply stops for another reason.",
            ordinary,
            text="Where is my oven?",
            chatter="Let me check.",
            answer="It is at the depot.",
        ),
        check(
            "every-request",
            "Every request in a reply goes through `dispatch`, and is answered in one message.",
            several,
            amounts=[30, 400, 15],
        ),
        check(
            "call-limit",
            "After `max_calls` calls without an answer it raises, and leaves no request open.",
            runaway,
            limit=3,
        ),
    ),
    hints=(
        "Go back to the ticket that you stepped through. What happened once, and what happened "
        "again and again? What was different about the reply that ended it?",
        "The stub's call, and the line that keeps the reply, belong inside a loop. `for` over a "
        "`range` counts the calls for you: the only way to reach the line after it is to run out.",
        "1. Append the question. Then, up to `max_calls` times:\n"
        "2. Call the model and append the reply. Unless it stopped for `tool_use`, return its "
        "text.\n"
        "3. Make a list of what `dispatch` returns for each block whose type is `tool_use`.\n"
        "4. Append one user message with that list as its content.\n"
        "5. After the loop, raise the error.",
    ),
)
