"""What can be wrong with the body that `to_openai` or `to_anthropic` returns."""

from lab.chapters.ch11_real_models.translations import Example
from lab.checking import Mistake, Trace
from lab.messages import blocks_of, text_of

WRONG_KEYS = Mistake(
    "wrong-keys",
    "The body does not have the keys that the exercise shows.",
    "The list goes under `messages`. Leave the model's name and any settings to the caller.",
)
SYSTEM_TWICE = Mistake(
    "system-twice",
    "The system text is in the body more than once.",
    "Each API has one place for it, and it goes there once, however long the chat is.",
)
SYSTEM_MISSING = Mistake(
    "system-missing",
    "The system text that was passed in is not in the body.",
    "Use the argument `system`, exactly as it is. The server kept nothing from the last call.",
)
SYSTEM_NOT_FIRST = Mistake(
    "system-not-first",
    "The system text is in the body, but not where this API looks for it.",
    "OpenAI takes it as the first item of `messages`, with the role `system`.",
)
SYSTEM_IN_LIST = Mistake(
    "system-in-list",
    "The system text is inside the list of messages.",
    "That is OpenAI's layout. Anthropic takes it as a string beside the list, under `system`.",
)
SYSTEM_WRAPPED = Mistake(
    "system-wrapped",
    "The body's `system` is not just the system text.",
    "Put the string there as it is. It is not a message, so it needs no role, dict or list.",
)
EMPTY_SYSTEM = Mistake(
    "empty-system",
    "There was no system text, but the body has a place for one.",
    "When `system` is the empty string, leave it out altogether.",
)
LEAKED = Mistake(
    "leaked",
    "A key that is only for your app, such as `usage`, went on the wire.",
    "Build each message from `role` and `content`. Removing keys by name misses the next one "
    "that somebody adds.",
)
FIRST_BLOCK = Mistake(
    "first-block",
    "Only the first block of a message was sent.",
    "Content can be a list of several blocks, and the model needs all of them.",
)
STILL_BLOCKS = Mistake(
    "still-blocks",
    "A message's content is a list, where this exercise asks for a string.",
    "`text_of` gives the words of a message of either shape.",
)
RESHAPED = Mistake(
    "reshaped",
    "A message's content was changed from blocks to a string, or the other way round.",
    "This API takes our content as it is. Flatten it and any tool blocks are lost.",
)
TOOLS_LOST = Mistake(
    "tools-lost",
    "A tool request or a tool result was left out.",
    "Blocks of every type go to this API. The model has no other record of what it asked for.",
)
NOT_ONE_FOR_ONE = Mistake(
    "not-one-for-one",
    "The messages in the body are not those of the transcript, one for one.",
    "Send every one, in order and under its own role, even when a speaker or a text repeats.",
)
TEXT_CHANGED = Mistake(
    "text-changed",
    "The content of a message was altered.",
    "Add nothing and strip nothing, not even a space between two blocks.",
)


def for_openai(example: Example, got: Trace) -> Mistake:
    system, wanted = example.arguments[0], example.want["messages"]
    if found := _about_the_body(system, got):
        return found
    sent = got["messages"]
    if system and not (sent and sent[0]["role"] == "system" and sent[0]["content"] == system):
        return SYSTEM_NOT_FIRST
    if any(isinstance(each["content"], list) for each in sent):
        return STILL_BLOCKS
    return _about_the_list(example, sent[bool(system) :], wanted[bool(system) :])


def for_anthropic(example: Example, got: Trace) -> Mistake:
    system, wanted = example.arguments[0], example.want["messages"]
    if found := _about_the_body(system, got):
        return found
    if system and got.get("system") != system:
        return SYSTEM_WRAPPED if _times_in(got.get("system"), system) else SYSTEM_IN_LIST
    return _about_the_list(example, got["messages"], wanted)


def _about_the_body(system: str, got: Trace) -> Mistake | None:
    sent = got.get("messages")
    if not isinstance(sent, list) or set(got) - {"system", "messages"}:
        return WRONG_KEYS
    if not all(isinstance(each, dict) and {"role", "content"} <= set(each) for each in sent):
        return NOT_ONE_FOR_ONE
    if not system:
        has_place = "system" in got or any(each["role"] == "system" for each in sent)
        return EMPTY_SYSTEM if has_place else None
    times = _times_in(got, system)
    return SYSTEM_MISSING if times == 0 else SYSTEM_TWICE if times > 1 else None


def _times_in(value: Trace, text: str) -> int:
    if isinstance(value, str):
        return value.count(text)
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(_times_in(item, text) for item in inside)


def _about_the_list(example: Example, sent: Trace, wanted: Trace) -> Mistake:
    if [each["role"] for each in sent] != [each["role"] for each in wanted]:
        return NOT_ONE_FOR_ONE
    if any(len(each) > 2 for each in sent):
        return LEAKED
    for got, want, given in zip(sent, wanted, example.arguments[1], strict=True):
        if got == want:
            continue
        blocks = given["content"] if isinstance(given["content"], list) else []
        if blocks_of(given, "tool_use", "tool_result"):
            return TOOLS_LOST
        if len(blocks) > 1 and got["content"] in (blocks[:1], blocks[0], blocks[0].get("text")):
            return FIRST_BLOCK
        if type(got["content"]) is not type(want["content"]):
            return RESHAPED
        moved = any(got["content"] == text_of(other) for other in wanted)
        return NOT_ONE_FOR_ONE if moved else TEXT_CHANGED
    return WRONG_KEYS
