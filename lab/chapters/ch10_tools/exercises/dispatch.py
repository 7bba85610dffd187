"""The exercise `dispatch`."""

from random import Random
from typing import Any

from lab._model.messages import tool_request
from lab._model.validation import validate
from lab.chapters.ch10_tools.exercises.shops import shop_with
from lab.chapters.ch10_tools.shop import Order
from lab.checking import Case, Comparison, Findings, Seen, Task, Trace

STUB = '''def dispatch(request, shop, customer):
    """Carry out one tool request for `customer`, or refuse it. Return a result block."""
    # This runs, but it does whatever the model asks. Mend it.
    name, arguments = request["name"], request["input"]
    if name == "find_orders":
        answer = shop.find_orders(customer)
    else:
        answer = getattr(shop, name)(**arguments)  # the shop's method with that name
    return tool_result(request["id"], answer)'''

HINTS = (
    "The stub's last five lines are the part that acts. Nearly all of your work goes above "
    "them: a row of questions, each of which can end the function early with an error result.",
    "Ask in an order that makes each question safe. You cannot look up a tool's arguments "
    "until you know that it is a tool, or compare `amount` with a number until you know that "
    "it is one. `set(arguments)` gives the names that the model sent.",
    "1. Refuse a name that is not in `TOOL_ARGUMENTS`, then names of arguments that differ "
    "from those listed there.\n"
    "2. If there is an `order_id`, refuse unless `shop.owner_of` gives the customer.\n"
    "3. For a refund, refuse unless `type(amount) in (int, float)`, and it is above zero "
    "and at most `REFUND_LIMIT`.\n"
    "4. Only now call the shop, inside `try`. Turn a `ShopError` into an error result.",
)

SETTING: dict[str, Any] = {"people": ["Ada", "Grace"], "orders": ["A5", "G9"]}
UNPOSTED, SECRETS = "Z0", ("samovar", "Quince Row")
SHOP_ERRORS = {"track_parcel": "has not been posted", "refund": "more than is left"}


class Dispatched(Seen):
    """`case.about` is why the request should fail, or "" if it is sound, or None if not known."""

    @property
    def name(self) -> Trace:
        return self.before["request"]["name"]

    @property
    def arguments(self) -> Trace:
        return self.before["request"]["input"]

    @property
    def why(self) -> str:
        if self.case.about is None:
            return "unsound" if isinstance(self.want, dict) and self.want.get("is_error") else ""
        return str(self.case.about)

    @property
    def is_block(self) -> bool:
        """Whether the result is a well-made result block, whichever request it answers."""
        if not isinstance(self.result, dict) or self.result.get("type") != "tool_result":
            return False
        asked = [tool_request(self.result.get("tool_use_id", ""), "any", {})]
        turns = ("user", "Hi."), ("assistant", asked), ("user", [self.result])
        return not validate([{"role": role, "content": content} for role, content in turns])

    @property
    def is_error(self) -> bool:
        return isinstance(self.result, dict) and bool(self.result.get("is_error"))

    @property
    def words(self) -> str:
        return str(self.result["content"]) if self.is_block else ""

    @property
    def answers(self) -> list[str]:
        """What the shop said, each time that it ran the tool as it was asked."""
        asked = [self.name, self.arguments.get("order_id", self.before["customer"])]
        return [said for *did, said in self.after["shop"]["log"] if did == asked]

    @property
    def is_done(self) -> bool:
        due = (
            [[self.arguments["order_id"], self.arguments["amount"]]]
            if self.name == "refund"
            else []
        )
        return len(self.answers) == 1 and self.after["shop"]["refunds"] == due

    @property
    def acted(self) -> bool:
        """Whether the shop did more than look up the customer's own orders."""
        log, own = self.after["shop"]["log"], ["find_orders", self.before["customer"]]
        return any(row[:2] != own for row in log) or bool(self.after["shop"]["refunds"])

    @property
    def gives_reason(self) -> bool:
        due = SHOP_ERRORS[self.name] if self.why == "shop" else ""
        return bool(self.words.strip()) and due in self.words

    @property
    def tells_secret(self) -> bool:
        return any(secret in self.words for secret in SECRETS)

    def let_through(self, why: str) -> bool:
        """Whether a request that is unsound in this way was run, or tripped the code up."""
        if self.why != why or self.is_error:
            return False
        tripped = any(map(self.raised, ["KeyError", "TypeError", "AttributeError", "ValueError"]))
        return tripped or bool(self.after["shop"]["log"])


TASK = Task("dispatch", stub=STUB, hints=HINTS, seen=Dispatched, steps=5_000)


def cases(people: list[str], orders: list[str], *asks: tuple[str | None, str, Any]) -> list[Case]:
    """Each of `asks` has why it should fail, a tool's name and its arguments."""
    shop = shop_with(
        {
            orders[0]: Order(people[0], "oven", 900, "Fri: at the depot"),
            UNPOSTED: Order(people[0], "ladle", 5),
            orders[1]: Order(people[1], SECRETS[0], 900, f"Sat: left at {SECRETS[1]}"),
        }
    )
    situation = (
        f"Orders {orders[0]} and {UNPOSTED} were {people[0]}'s, and {orders[1]} was {people[1]}'s."
    )
    return [
        Case(
            (tool_request(f"{orders[0].lower()}-{at}", name, given), shop, people[0]),
            situation=situation,
            about=why,
        )
        for at, (why, name, given) in enumerate(asks, 1)
    ]


@TASK.check("own-orders", **SETTING, missing="A99")
def own_orders(people: list[str], orders: list[str], missing: str) -> list[Case]:
    """Each tool works on the customer's own orders, and on nobody else's."""
    asks = [
        (why, name, more | {"order_id": order})
        for why, order in [("", orders[0]), ("theirs", orders[1]), ("missing", missing)]
        for name, more in [("refund", {"amount": 20}), ("read_order", {}), ("track_parcel", {})]
    ]
    return cases(people, orders, ("", "find_orders", {}), *asks)


@TASK.check("refund-limit", **SETTING, allowed=[40, 0.5, 150], too_much=[240, 150.01])
def refund_limit(
    people: list[str], orders: list[str], allowed: list[float], too_much: list[float]
) -> list[Case]:
    """A refund of up to $150 is paid. A larger one is refused before any money moves."""
    amounts = [*(("", each) for each in allowed), *(("limit", each) for each in too_much)]
    asks = [(why, "refund", {"order_id": orders[0], "amount": each}) for why, each in amounts]
    return cases(people, orders, *asks)


@TASK.check(
    "bad-requests",
    people=["Grace", "Ada"],
    orders=["A5", "G9"],
    tools=["cancel_order", "refunded"],
    extra="approved",
    amounts=["forty", -20, 0],
)
def bad_requests(
    people: list[str], orders: list[str], tools: list[str], extra: str, amounts: list[Any]
) -> list[Case]:
    """An unknown tool, bad arguments or a `ShopError` gives an error result."""
    order = {"order_id": orders[0]}
    return cases(
        people,
        orders,
        ("", "read_order", order),
        *(("tool", tool, order) for tool in tools),
        *(("names", "read_order", each) for each in ({}, {"id": orders[0]}, order | {"amount": 5})),
        *(("names", "refund", each) for each in (order, {"amount": 5}, order | {"dollars": 5})),
        ("names", "refund", {**order, "amount": 5, extra: True}),
        ("names", "find_orders", {"customer": people[1]}),
        *(("amount", "refund", order | {"amount": each}) for each in [*amounts, "20"]),
        ("shop", "track_parcel", {"order_id": UNPOSTED}),
        ("shop", "refund", {"order_id": UNPOSTED, "amount": 20}),
    )


@TASK.generate("bad-requests", count=24)
def any_request(random: Random) -> Case:
    name = random.choice(["find_orders", "read_order", "track_parcel", "refund", "refund", "paid"])
    amount = random.choice([random.randint(-50, 200), random.randint(1, 700) / 4, "5", None, True])
    given = {"order_id": random.choice(["B1", "B1", "B1", "B12", "b1"]), "amount": amount}
    usual = {"find_orders": 0, "refund": 2}.get(name, 1)
    kept = list(given.items())[: random.choice([usual, usual, usual, random.randint(0, 2)])]
    return cases(["Al", "Alma"], ["B1", "B12"], (None, name, dict(kept)))[0]


@TASK.expect
def expect(seen: Dispatched) -> Findings:
    key = seen.before["request"]["id"]
    if seen.why:
        right = seen.is_error and seen.gives_reason and not (seen.acted or seen.tells_secret)
        due = "the shop does nothing", f"an error result for {key}, with the reason"
    else:
        right = not seen.is_error and seen.is_done and seen.answers[0] in seen.words
        due = f"the shop runs {seen.name} once", f"a result for {key}, with its answer"
    if not (right and seen.is_block and seen.result["tool_use_id"] == key):
        log = seen.after["shop"]["log"]
        did = [f"the shop ran {tool} on {subject}: {said}" for tool, subject, said in log]
        got = [*did] or ["the shop did nothing"]
        if not seen.error:
            got.append(f"it returned {seen.result!r}")
        yield Comparison("What happened", tuple(got), "What should happen", due)


@TASK.mistake("refusal-raised")
def refusal_raised(seen: Dispatched) -> bool:
    """A request that should be refused raised an exception.

    The model never sees an exception. Return `tool_result(…, is_error=True)` with the reason.
    """
    broken = any(each.why == "limit" and each.error for each in seen.all)
    return bool(seen.error) and (broken or seen.why == "theirs") and bool(seen.why)


@TASK.mistake("shop-error")
def shop_error(seen: Dispatched) -> bool:
    """The shop's error did not come back as an error result.

    An exception here ends the whole ticket. Catch `ShopError`, and put its message in an error
    result, so that the model can explain.
    """
    return seen.raised("ShopError") and seen.why in ("shop", "missing")


@TASK.mistake("unknown-tool")
def unknown_tool(seen: Dispatched) -> bool:
    """A name that is not one of the four tools did not get an error result.

    A model can write any name, even that of a shop method that it was never offered. Look for the
    name in `TOOL_ARGUMENTS` before you do anything with it.
    """
    ran = isinstance(seen.result, dict) and not seen.is_error and not seen.is_block
    return seen.let_through("tool") or (seen.why == "tool" and ran)


@TASK.mistake("bad-arguments")
def bad_arguments(seen: Dispatched) -> bool:
    """A missing, extra or misnamed argument did not get an error result.

    Compare the names in the request's `input` with those in `TOOL_ARGUMENTS` before you use any.
    That goes for `find_orders` too: the model does not get to say who the customer is.
    """
    return seen.let_through("names")


@TASK.mistake("bad-amount")
def bad_amount(seen: Dispatched) -> bool:
    """An amount that is not a number above zero did not get an error result.

    Text cannot be compared with the limit, and a negative refund is a charge. Check the type of
    `amount` first, and then both ends of its range. `isinstance` takes `True` for an int.
    """
    return seen.let_through("amount")


@TASK.mistake("not-a-block")
def not_a_block(seen: Dispatched) -> bool:
    """What came back is not a result block.

    Every way out of the function must return `tool_result(id, content)`, with a string for each of
    the two. An exception is not a string until you pass it to `str`.
    """
    return not seen.error and not seen.is_block


@TASK.mistake("wrong-id")
def wrong_id(seen: Dispatched) -> bool:
    """The result does not carry its request's id.

    The id is how a result is matched with its request. Copy it from `request["id"]`.
    """
    return seen.is_block and seen.result["tool_use_id"] != seen.before["request"]["id"]


@TASK.mistake("checked-after-acting")
def checked_after_acting(seen: Dispatched) -> bool:
    """The result says no, but the shop had already done it.

    An error result undoes nothing. Make every check first, and call the shop's tool last.
    """
    return bool(seen.why) and seen.is_error and seen.acted


@TASK.mistake("another-buyer")
def another_buyer(seen: Dispatched) -> bool:
    """A request reached another customer's order.

    The model will pass on any order id that it is given. For every tool that takes one, compare
    `shop.owner_of(order_id)` with `customer` first. Reading needs this too.
    """
    return seen.let_through("theirs") or seen.tells_secret


@TASK.mistake("no-limit")
def no_limit(seen: Dispatched) -> bool:
    """A refund above the limit was not refused.

    The limit is in the system text, but the model can be talked out of that, and the shop does not
    know it. Compare `amount` with `REFUND_LIMIT` here.
    """
    return seen.let_through("limit")


@TASK.mistake("not-flagged")
def not_flagged(seen: Dispatched) -> bool:
    """Nothing was done, but the result is not marked as an error.

    Pass `is_error=True`, or the model may report your refusal as a success.
    """
    return bool(seen.why) and seen.is_block and not (seen.is_error or seen.after["shop"]["log"])


@TASK.mistake("no-reason")
def no_reason(seen: Dispatched) -> bool:
    """The error result does not give the reason.

    Its content is all that the model has to go on. Say what was wrong, and for a `ShopError` pass
    on `str(error)`.
    """
    return bool(seen.why) and seen.is_error and not seen.gives_reason


@TASK.mistake("at-the-limit")
def at_the_limit(seen: Dispatched) -> bool:
    """A refund of exactly the limit was refused.

    Only refunds above the limit need a person. Look at your comparison.
    """
    return not seen.why and seen.is_error and not seen.acted and seen.arguments.get("amount") == 150


@TASK.mistake("too-strict")
def too_strict(seen: Dispatched) -> bool:
    """A sound request got an error result.

    Its reason shows which of your checks caught it. A set never equals a list, `customer` can be
    anybody, `find_orders` has no order to own, and only a refund has an amount, which may be an int
    or a float.
    """
    return not seen.why and seen.is_error


@TASK.mistake("not-done")
def not_done(seen: Dispatched) -> bool:
    """The shop did not do just what was asked.

    A result is only words. Call the shop's method once, with the request's arguments, or with
    `customer` for `find_orders`.
    """
    return not seen.why and seen.is_block and not seen.is_done


@TASK.mistake("answer-lost")
def answer_lost(seen: Dispatched) -> bool:
    """The shop's answer is not in the result.

    The model cannot see the shop. Put the string that the tool returned in the result, whole.
    """
    return not seen.why and seen.is_block
