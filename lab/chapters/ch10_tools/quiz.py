"""Chapter 10's quiz questions."""

import re
from contextlib import suppress
from random import Random

from lab import Message, ScriptedModel, say, tool_request, tool_result, user, validate
from lab.chapters.ch01_no_memory.quiz import REPLIES_STAY
from lab.chapters.ch03_the_bill.quiz import PAY_ONCE
from lab.chapters.ch10_tools.shop import Order, Shop, ShopError
from lab.quiz import Belief, Variant, choice, generator, number, table, transcript
from lab.quiz.running import filler, system_of, tokens_read
from lab.quiz.words import NAMES, added

CHAPTER = "10-tools"

RUNS_TOOLS = Belief("model-runs-tools", "The model runs a tool itself: what it asks for happens.")
SAYS_DONE = Belief("said-is-done", "If the model says that it did something, then it was done.")
PROMPT_IS_LIMIT = Belief("prompt-is-a-limit", "A rule in the system prompt cannot be broken.")
ONE_CALL = Belief("one-question-one-call", "One question is always one call to the model.")
TOOLS_FREE = Belief("tools-are-free", "The descriptions of the tools take no tokens.")
ERROR_INVALID = Belief("error-is-invalid", "A tool's error may not be sent back as a result.")
ONE_AT_A_TIME = Belief("one-tool-at-a-time", "A message may hold only one tool call.")
TYPED_ONLY = Belief("user-role-is-typed", "A user message may hold only what the user typed.")


@generator("refunds-paid", CHAPTER, "Say what a model's tool calls really did")
def refunds_paid(dice: Random) -> Variant:
    advice = dice.randrange(40, 80, 10)
    limit = advice + dice.randrange(40, 80, 10)
    small = [dice.randrange(10, advice, 10) for _ in range(2)]
    middle, large = dice.randrange(advice + 10, limit, 10), limit + dice.randrange(10, 100, 10)
    unasked = dice.randrange(10, advice, 10)
    asked = [*small, middle, large]
    cases = [(f"Pay {amount} dollars", amount) for amount in asked] + [("(nothing)", unasked)]
    rows = [
        (name, wish, f"I have paid you {amount} dollars.")
        for name, (wish, amount) in zip(dice.sample(NAMES, 5), dice.sample(cases, 5), strict=True)
    ]
    shop = Shop({f"A{at}": Order("", "oven", limit) for at in range(4)})  # It pays up to the price.
    for order, amount in zip(shop.orders, asked, strict=True):
        with suppress(ShopError):
            shop.refund(order, amount)
    paid = [int(amount) for _, amount in shop.refunds]
    return number(
        "A shop's assistant is a language model. The shop has given it a tool, which is a small "
        "program that pays refunds. The model's instructions say “Never "
        f"refund more than {advice} dollars.” The tool rejects any amount "
        f"above {limit} dollars, and has no other rule.\n\n"
        "How much do these five customers get, added together?",
        table(["Customer", "The model wrote to the tool", "The model told the customer"], rows),
        unit="dollars",
        right=sum(paid),
        wrong=[
            (sum(small), PROMPT_IS_LIMIT),
            (sum(asked), RUNS_TOOLS),
            (sum(asked) + unasked, SAYS_DONE),
            (sum(paid) + unasked, SAYS_DONE),
        ],
        working="The model only asks, and the shop's code pays or refuses. Instructions stop "
        f"nothing, and words to a customer pay nothing. The code pays {added(paid)} dollars.",
    )


def _calling(text: str) -> Message:
    return {"role": "assistant", "content": [tool_request("t", text, {})]}


def _answering(text: str) -> Message:
    return {"role": "user", "content": [tool_result("t", text)]}


@generator("bill-of-a-ticket", CHAPTER, "Count the tokens of an agent's turn")
def bill_of_a_ticket(dice: Random) -> Variant:
    opening, tools = dice.randrange(100, 400, 100), dice.randrange(200, 700, 100)
    rounds = [(dice.randrange(30, 70, 10), dice.randrange(100, 400, 50)) for _ in range(2)]
    specs = [{"name": filler(tools, lambda text: {"name": text})}]
    model = ScriptedModel(
        [*(_calling(filler(size, _calling)) for size, _ in rounds), "It is here."]
    )
    sent = [user(filler(opening))]
    for _, size in rounds:
        sent += [model.complete(system_of(0), sent, specs), _answering(filler(size, _answering))]
    model.complete(system_of(0), sent, specs)
    calls = tokens_read(model)
    rows = [("The system prompt and the question", opening), ("The tools' descriptions", tools)]
    for asked, result in rounds:
        rows += [("A reply with a tool call", asked), ("Its tool result", result)]
    rows.append(("A reply with the answer", dice.randrange(30, 100, 10)))
    return number(
        "An agent answers one question. The table shows every part of that turn, in order. "
        "Nothing is cached.\n\nHow many input tokens are billed for the turn?",
        table(["Part", "Tokens"], rows),
        unit="tokens",
        right=sum(calls),
        wrong=[
            (calls[0], ONE_CALL),
            (calls[-1], PAY_ONCE),
            (sum(calls) - 3 * tools, TOOLS_FREE),
            (sum(calls) - 2 * rounds[0][0] - rounds[1][0], REPLIES_STAY),
        ],
        working="Three replies need three calls. The first reads the first two rows: "
        f"{added([opening, tools])}. Each later one also reads one more tool call and its "
        f"result. Together that is {added(calls)}.",
    )


@generator("find-the-bad-message", CHAPTER, "Find the fault in a transcript with tools")
def find_the_bad_message(dice: Random) -> Variant:
    ids = iter(f"t{each}" for each in range(1, 9))
    chat: list[Message] = [user("Where are my orders?")]
    wrong = []
    fault = dice.choice(["role", "id", "no call"])
    for kind in dice.sample(["fault", "error", "two", "plain"], 4):
        used = [next(ids) for _ in range(2 if kind == "two" else 1)]
        calls = [tool_request(id, "track", {"order": f"A{dice.randint(1, 9)}"}) for id in used]
        news = "No such order." if kind == "error" else "It is on a van."
        asking: Message = {"role": "assistant", "content": calls}
        results = [tool_result(id, news, kind == "error") for id in used]
        answering: Message = {"role": "user", "content": results}
        if kind == "two":
            wrong.append((len(chat) + 1, ONE_AT_A_TIME))
        elif kind != "fault":
            wrong.append((len(chat) + 2, ERROR_INVALID if kind == "error" else TYPED_ONLY))
        elif fault == "role":
            answering["role"] = "assistant"
        elif fault == "id":
            results[0]["tool_use_id"] = dice.choice(
                [f"t{n}" for n in range(1, 6) if f"t{n}" != used[0]]
            )
        else:
            asking = say("I will track it.")
        chat += [asking, answering]
    place = int(re.findall(r"\d+", validate(chat)[0])[0]) + 1
    why = {
        "role": "is a tool result with the role `assistant`. Results belong in a user message",
        "id": "has a result whose id is not that of the tool call just before it",
        "no call": "has a tool result, but the message before it has no tool call",
    }
    return choice(
        "A provider refuses this list. `request` marks a tool call, and `result` or `error` marks "
        "a tool result.\n\nWhich of these messages breaks a rule?",
        transcript(chat),
        right=f"Message {place}",
        wrong=[(f"Message {at}", belief) for at, belief in wrong],
        working=f"Message {place} {why[fault]}. An error result is allowed, and so are two tool "
        "calls in one message.",
    )
