"""The ways in which `run_agent` goes wrong."""

from lab.checking import Mistake

NO_TOOLS = Mistake(
    "no-tools",
    "A call went without the shop's system text or its tools.",
    "The model keeps neither from one call to the next. Pass `SHOP_SYSTEM` and `TOOLS` each time.",
)
START_WRONG = Mistake(
    "start-wrong",
    "A request does not begin with the chat so far and the new question.",
    "Put `text` on the end of `messages` as a user message, and send the whole list every time.",
)
QUESTION_AGAIN = Mistake(
    "question-again",
    "The question was added more than once.",
    "The customer asked once. Add the question before the loop, and not inside it.",
)
NO_REQUEST = Mistake(
    "result-without-request",
    "A result was sent without its request just before it.",
    "The model does not remember asking. Append its reply whole, tool blocks and all, and then "
    "the results.",
)
NO_RESULTS = Mistake(
    "results-not-sent",
    "The model's request was not followed by a user message of result blocks.",
    'Results go back as `{"role": "user", "content": results}`, where `results` is a list of the '
    "blocks that `dispatch` returned, just as they are.",
)
IGNORED = Mistake(
    "request-ignored",
    "One reply made several requests, and not all were answered.",
    "Go through every block of the reply's content, and dispatch each whose type is `tool_use`.",
)
SPLIT = Mistake(
    "results-split",
    "The results for one reply were spread over several messages.",
    "Collect them in one list, and append a single user message after you have them all.",
)
STALE = Mistake(
    "stale-results",
    "The results for one reply were mixed with those for another.",
    "Start a new, empty list of results for each reply, inside the loop.",
)
NOT_A_REQUEST = Mistake(
    "words-as-request",
    "A block of words was treated as a tool request.",
    "A reply can hold `text` blocks too, and they have no `id`, `name` or `input`. Dispatch only "
    "the blocks whose type is `tool_use`.",
)
ON_TEXT = Mistake(
    "branching-on-text",
    "The reply's words changed whether the loop went on.",
    "A reply can have words and requests together, in any wording. Go by its `stop_reason`, and "
    "not by its text or its first block.",
)
STOPS_EARLY = Mistake(
    "stops-early",
    "It returned while the model was still asking for tools.",
    "After each batch of results, call the model again, even if one was an error. Return only "
    "when the stop reason is something other than `tool_use`.",
)
GOES_ON = Mistake(
    "goes-on",
    "The model had given its answer, and was called again.",
    "Return as soon as a reply's `stop_reason` is not `tool_use`, whatever its words say.",
)
ENDLESS = Mistake(
    "endless",
    "The loop goes round without calling the model.",
    "Each pass needs a new reply, so the call belongs inside the loop.",
)
NO_LIMIT = Mistake(
    "no-call-limit",
    "The loop did not stop at `max_calls`.",
    "A model can ask for ever, and each call costs more than the last. Count the calls, and give "
    "up when there have been `max_calls`.",
)
MISCOUNTED = Mistake(
    "miscounted",
    "The limit was applied at the wrong moment.",
    "It allows exactly `max_calls` calls to the model, 12 by default, however many tools each "
    "asks for. An answer in the last of them still counts.",
)
SILENT = Mistake(
    "silent-limit",
    "It ran out of calls, and did not raise `RuntimeError`.",
    "Whatever you return will be taken for the model's answer. Raise the error after the loop.",
)
LEFT_OPEN = Mistake(
    "left-open",
    "The list was left with a request that has no result.",
    "The next turn would be refused. Add the results of the last reply before you give up.",
)
NOT_KEPT = Mistake(
    "not-kept",
    "The caller's list does not hold the whole turn.",
    "Append to `messages` itself, and not to a copy: the question, every reply including the "
    "last, and every message of results.",
)
NOT_TEXT = Mistake(
    "not-the-text",
    "It did not return the text of the last reply.",
    "Return `text_of(reply)` for the reply that ends the turn, and nothing else.",
)
UNGUARDED = Mistake(
    "unguarded",
    "A refund above the limit was paid.",
    "Send every request through `dispatch`. If you do, get its own checks passing first.",
)
NOT_RELAYED = Mistake(
    "not-relayed",
    "The results do not match what the shop should have done.",
    "Call `dispatch(block, shop, customer)` once for each request, and send back what it "
    "returns. If you do, get its own checks passing first.",
)
