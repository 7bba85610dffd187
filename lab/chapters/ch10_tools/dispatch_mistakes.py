"""The ways in which `dispatch` goes wrong."""

from lab.checking import Mistake

NO_LIMIT = Mistake(
    "no-limit",
    "A refund above the limit was paid.",
    "The limit is in the system text, but the model can be talked out of that, and the shop does "
    "not know it. Compare `amount` with `REFUND_LIMIT` here.",
)
AT_THE_LIMIT = Mistake(
    "at-the-limit",
    "A refund of exactly the limit was refused.",
    "Only refunds above the limit need a person. Look at your comparison.",
)
TOO_LATE = Mistake(
    "checked-after-acting",
    "The result says no, but the shop had already done it.",
    "An error result undoes nothing. Make every check first, and call the shop's tool last.",
)
NOT_THEIRS = Mistake(
    "another-buyer",
    "A request reached another customer's order.",
    "The model will pass on any order id that it is given. For every tool that takes one, "
    "compare `shop.owner_of(order_id)` with `customer` first. Reading needs this too.",
)
UNKNOWN_TOOL = Mistake(
    "unknown-tool",
    "A name that is not one of the four tools did not get an error result.",
    "A model can write any name, even that of a shop method that it was never offered. Look for "
    "the name in `TOOL_ARGUMENTS` before you do anything with it.",
)
BAD_ARGUMENTS = Mistake(
    "bad-arguments",
    "A missing or extra argument did not get an error result.",
    "Compare the names in the request's `input` with those in `TOOL_ARGUMENTS` before you use "
    "any. That goes for `find_orders` too: the model does not get to say who the customer is.",
)
BAD_AMOUNT = Mistake(
    "bad-amount",
    "An amount that is not a number above zero did not get an error result.",
    "Text cannot be compared with the limit, and a negative refund is a charge. Check the type "
    "of `amount` first, and then both ends of its range.",
)
SHOP_ERROR = Mistake(
    "shop-error",
    "The shop's error did not come back as an error result.",
    "An exception here ends the whole ticket. Catch `ShopError`, and put its message in an error "
    "result, so that the model can explain.",
)
REFUSAL_RAISED = Mistake(
    "refusal-raised",
    "A request that should be refused raised an exception.",
    "The model never sees an exception. Return `tool_result(…, is_error=True)` with the reason.",
)
NOT_FLAGGED = Mistake(
    "not-flagged",
    "Nothing was done, but the result is not marked as an error.",
    "Pass `is_error=True`, or the model may report your refusal as a success.",
)
NO_REASON = Mistake(
    "no-reason",
    "The error result does not give the reason.",
    "Its content is all that the model has to go on. Say what was wrong, and for a `ShopError` "
    "pass on `str(error)`.",
)
NOT_A_BLOCK = Mistake(
    "not-a-block",
    "What came back is not a result block.",
    "Every way out of the function must return `tool_result(id, content)`, with a string for "
    "each of the two. An exception is not a string until you pass it to `str`.",
)
WRONG_ID = Mistake(
    "wrong-id",
    "The result does not carry its request's id.",
    'The id is how a result is matched with its request. Copy it from `request["id"]`.',
)
TOO_STRICT = Mistake(
    "too-strict",
    "A sound request got an error result.",
    "Its reason shows which of your checks caught it. A set never equals a list, `customer` can "
    "be anybody, `find_orders` has no order to own, and only a refund has an amount, which may "
    "be an int or a float.",
)
NOT_DONE = Mistake(
    "not-done",
    "The shop did not do just what was asked.",
    "A result is only words. Call the shop's method once, with the request's arguments, or with "
    "`customer` for `find_orders`.",
)
ANSWER_LOST = Mistake(
    "answer-lost",
    "The shop's answer is not in the result.",
    "The model cannot see the shop. Put the string that the tool returned in the result, whole.",
)
