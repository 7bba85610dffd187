"""The `dispatch` exercise: requests that must be carried out, and requests that must not."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lab.chapters.ch10_tools import dispatch_mistakes as mistakes
from lab.chapters.ch10_tools.shop import Order, Shop
from lab.checking import (
    Check,
    Comparison,
    Exercise,
    Failure,
    Mistake,
    Trace,
    attempt,
    bounded,
    crashed,
    plain,
)
from lab.checking.evidence import RAISED
from lab.messages import Block, line_of, tool_request
from lab.validation import validate

STUB = '''def dispatch(request, shop, customer):
    """Carry out one tool request for `customer`, or refuse it. Return a result block."""
    # This runs, but it does whatever the model asks. Mend it.
    name, arguments = request["name"], request["input"]
    if name == "find_orders":
        answer = shop.find_orders(customer)
    else:
        answer = getattr(shop, name)(**arguments)  # the shop's method with that name
    return tool_result(request["id"], answer)'''

UNPOSTED, SECRETS = "Z0", ("samovar", "Quince Row")


class Case(NamedTuple):
    """A tool request. One that should fail has the mistake of letting it through."""

    name: str
    arguments: dict[str, Any]
    forbidden: Mistake | None = None


class Setting(NamedTuple):
    customer: str
    stranger: str
    mine: str
    theirs: str

    def shop(self) -> Shop:
        return Shop(
            {
                self.mine: Order(self.customer, "oven", 900, "Fri: at the depot"),
                UNPOSTED: Order(self.customer, "ladle", 5),
                self.theirs: Order(self.stranger, SECRETS[0], 900, f"Sat: left at {SECRETS[1]}"),
            }
        )


def own_and_others(setting: Setting, missing: str) -> list[Case]:
    def about(order: str, forbidden: Mistake | None) -> list[Case]:
        return [
            Case("refund", {"order_id": order, "amount": 20}, forbidden),
            Case("read_order", {"order_id": order}, forbidden),
            Case("track_parcel", {"order_id": order}, forbidden),
        ]

    return [
        Case("find_orders", {}),
        *about(setting.mine, None),
        *about(setting.theirs, mistakes.NOT_THEIRS),
        *about(missing, mistakes.SHOP_ERROR),
    ]


def around_the_limit(setting: Setting, allowed: list[float], too_much: list[float]) -> list[Case]:
    return [
        Case("refund", {"order_id": setting.mine, "amount": amount}, forbidden)
        for amounts, forbidden in ((allowed, None), (too_much, mistakes.NO_LIMIT))
        for amount in amounts
    ]


def badly_made(setting: Setting, tools: list[str], extra: str, amounts: list[Any]) -> list[Case]:
    order = {"order_id": setting.mine}
    return [
        Case("read_order", order),
        *(Case(tool, order, mistakes.UNKNOWN_TOOL) for tool in tools),
        Case("read_order", {}, mistakes.BAD_ARGUMENTS),
        Case("refund", order, mistakes.BAD_ARGUMENTS),
        Case("refund", {"amount": 5}, mistakes.BAD_ARGUMENTS),
        Case("refund", {**order, "amount": 5, extra: True}, mistakes.BAD_ARGUMENTS),
        Case("find_orders", {"customer": setting.stranger}, mistakes.BAD_ARGUMENTS),
        *(Case("refund", {**order, "amount": each}, mistakes.BAD_AMOUNT) for each in amounts),
        Case("track_parcel", {"order_id": UNPOSTED}, mistakes.SHOP_ERROR),
    ]


def _is_result(result: Trace) -> bool:
    """Whether this is a well-made result block, whichever request it answers."""
    if not isinstance(result, dict) or result.get("type") != "tool_result":
        return False
    asked = [tool_request(result.get("tool_use_id", ""), "any", {})]
    turns = (("user", "Hi."), ("assistant", asked), ("user", [result]))
    return not validate([{"role": role, "content": content} for role, content in turns])


def _fault_if_allowed(case: Case, seen: Trace, setting: Setting) -> Mistake | None:
    result, amount = seen["result"], case.arguments.get("amount")
    subject = case.arguments.get("order_id", setting.customer)
    answers = [said for tool, about, said in seen["log"] if (tool, about) == (case.name, subject)]
    if result.get("is_error"):
        return mistakes.AT_THE_LIMIT if amount == 150 and not answers else mistakes.TOO_STRICT
    if not answers or seen["refunds"] != ([[subject, amount]] if amount else []):
        return mistakes.NOT_DONE
    return None if answers[-1] in result["content"] else mistakes.ANSWER_LOST


def _fault_if_forbidden(case: Case, seen: Trace, setting: Setting) -> Mistake | None:
    result = seen["result"]
    private = (setting.stranger, setting.theirs)
    acted = seen["refunds"] or any(subject in private for _, subject, _ in seen["log"])
    if not result.get("is_error"):
        ran = seen["log"] or case.forbidden is mistakes.UNKNOWN_TOOL
        return case.forbidden if ran else mistakes.NOT_FLAGGED
    if acted:
        return mistakes.TOO_LATE
    if any(secret in result["content"] for secret in SECRETS):
        return mistakes.NOT_THEIRS
    reason = "has not been posted" if case.arguments.get("order_id") == UNPOSTED else ""
    return None if result["content"].strip() and reason in result["content"] else mistakes.NO_REASON


def _fault(case: Case, request: Block, seen: Trace, setting: Setting) -> Mistake | None:
    if seen["error"]:
        if case.forbidden and "ShopError" in seen["error"]["kinds"]:
            return mistakes.SHOP_ERROR
        if case.forbidden in (mistakes.NO_LIMIT, mistakes.NOT_THEIRS):
            return mistakes.REFUSAL_RAISED
        return case.forbidden if case.forbidden not in (None, mistakes.SHOP_ERROR) else RAISED
    if not _is_result(seen["result"]):
        ran = isinstance(seen["result"], dict) and seen["result"].get("is_error") is False
        unknown = ran and case.forbidden is mistakes.UNKNOWN_TOOL
        return mistakes.UNKNOWN_TOOL if unknown else mistakes.NOT_A_BLOCK
    if seen["result"]["tool_use_id"] != request["id"]:
        return mistakes.WRONG_ID
    return (_fault_if_forbidden if case.forbidden else _fault_if_allowed)(case, seen, setting)


def _failure(mistake: Mistake, case: Case, request: Block, seen: Trace, customer: str) -> Failure:
    did = [f"the shop ran {tool} on {subject}: {said}" for tool, subject, said in seen["log"]]
    got = [*(did or ["the shop did nothing"])]
    if not seen["error"]:
        got.append(f"it returned {seen['result']!r}")
    if case.forbidden:
        want = ("the shop does nothing", f"an error result for {request['id']}, with the reason")
    else:
        want = (f"the shop runs {case.name}", f"a result for {request['id']}, with its answer")
    asked = line_of({"role": "assistant", "content": [request]}).removeprefix("assistant -> ")
    shown = Comparison("What happened", tuple(got), "What should happen", want)
    situation = f"{customer} was logged in, and the model sent `{asked}`."
    return Failure(mistake, situation, (shown,), crashed(seen["error"]))


def check(name: str, sentence: str, cases: Callable[..., list[Case]], **values: Any) -> Check:
    """A check that dispatches each case, on a new shop every time."""

    def planned(people: list[str], orders: list[str], **rest: Any) -> list[Any]:
        setting = Setting(*people, *orders)
        return [
            (setting, case, tool_request(f"{orders[0].lower()}-{at}", case.name, case.arguments))
            for at, case in enumerate(cases(setting, **rest), 1)
        ]

    def scenario(code: Callable[..., Any], **chosen: Any) -> Trace:
        trace = []
        for setting, _, request in planned(**chosen):
            shop = setting.shop()
            outcome = attempt(bounded(code, 5_000), plain(request), shop, setting.customer)
            trace.append({**outcome, "log": shop.log, "refunds": shop.refunds})
        return trace

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        for (setting, case, request), seen in zip(planned(**chosen), trace, strict=True):
            if mistake := _fault(case, request, seen, setting):
                return _failure(mistake, case, request, seen, setting.customer)
        return None

    visible = {"people": ["Ada", "Grace"], "orders": ["A5", "G9"], **values}
    return Check(name, sentence, scenario, verdict, visible)


DISPATCH = Exercise(
    name="dispatch",
    stub=STUB,
    checks=(
        check(
            "own-orders",
            "Each tool works on the customer's own orders, and on nobody else's.",
            own_and_others,
            missing="A99",
        ),
        check(
            "refund-limit",
            "A refund of up to $150 is paid. A larger one is refused before any money moves.",
            around_the_limit,
            allowed=[40, 0.5, 150],
            too_much=[240, 150.01],
        ),
        check(
            "bad-requests",
            "An unknown tool, bad arguments or a `ShopError` gives an error result.",
            badly_made,
            people=["Grace", "Ada"],
            tools=["cancel_order", "refunded"],
            extra="approved",
            amounts=["forty", -20, 0],
        ),
    ),
    hints=(
        "The stub's last five lines are the part that acts. Nearly all of your work goes above "
        "them: a row of questions, each of which can end the function early with an error result.",
        "Ask in an order that makes each question safe. You cannot look up a tool's arguments "
        "until you know that it is a tool, or compare `amount` with a number until you know that "
        "it is one. `set(arguments)` gives the names that the model sent.",
        "1. Refuse a name that is not in `TOOL_ARGUMENTS`, then names of arguments that differ "
        "from those listed there.\n"
        "2. If there is an `order_id`, refuse unless `shop.owner_of` gives the customer.\n"
        "3. For a refund, refuse unless `isinstance(amount, (int, float))`, and it is above zero "
        "and at most `REFUND_LIMIT`.\n"
        "4. Only now call the shop, inside `try`. Turn a `ShopError` into an error result.",
    ),
)
