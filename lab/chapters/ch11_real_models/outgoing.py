"""The exercises `to_openai` and `to_anthropic`: their stubs, checks and hints."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lab.chapters.ch11_real_models.outgoing_mistakes import for_anthropic, for_openai
from lab.chapters.ch11_real_models.translations import Example, translates
from lab.checking import Exercise
from lab.messages import Message, say, text_of, tool_request, tool_result, user

OPENAI_STUB = '''\
def to_openai(system, messages):
    """The body of a request to OpenAI's Chat Completions API, without the model's name."""
    # This runs, but it sends our own list just as it is, and no system text. Mend it.
    return {"messages": messages}'''

ANTHROPIC_STUB = '''\
def to_anthropic(system, messages):
    """The body of a request to Anthropic's Messages API, without the model's name or settings."""
    # This runs, but it takes every provider to be OpenAI. Mend it.
    return {"messages": [{"role": "system", "content": system}, *messages]}'''


class Chat(NamedTuple):
    """A transcript with only the keys that may be sent, and what an app has added to each."""

    situation: str
    system: str
    messages: list[Message]
    private: tuple[dict[str, Any], ...] = ()

    def example(self, want: dict[str, Any]) -> Example:
        added = self.private or ({},) * len(self.messages)
        kept = [message | keys for message, keys in zip(self.messages, added, strict=True)]
        return Example(self.situation, (self.system, kept), want)


def _in_blocks(role: str, texts: list[str]) -> Message:
    return {"role": role, "content": [{"type": "text", "text": text} for text in texts]}


def layouts(system: str, texts: list[str], pieces: list[str]) -> list[Chat]:
    first, reply, second = user(texts[0]), say(texts[1]), user(texts[2])
    split = [first, _in_blocks("assistant", pieces), _in_blocks("user", pieces[::-1])]
    repeats = [first, first, {"role": "assistant", "content": texts[1]}, reply, second]
    return [
        Chat("The chat had one message.", system, [first]),
        Chat("The chat was on its second turn.", system, [first, reply, second]),
        Chat("Two messages had several blocks each.", system, split),
        Chat("Each side spoke twice in a row.", system, repeats),
        Chat("The system text was empty.", "", [first, reply, second]),
    ]


def with_private_keys(system: str, texts: list[str], key: str) -> list[Chat]:
    messages = [user(texts[0]), say(texts[1]), user(texts[2])]
    meter = {"stop_reason": "end_turn", "usage": {"input": 31, "cache_read": 0, "output": 9}}
    return [
        Chat("The reply had its `stop_reason` and `usage`.", system, messages, ({}, meter, {})),
        Chat(f"The app had added a key, `{key}`.", system, messages, ({key: 1}, {key: 2}, {})),
    ]


def with_tools(system: str, texts: list[str], pieces: list[str]) -> list[Chat]:
    asks = say(texts[1])
    asks["content"].append(tool_request("t1", "look_up", {"words": texts[0]}))
    results = {"role": "user", "content": [tool_result("t1", texts[2])]}
    used = Chat("The model had asked for a tool.", system, [user(texts[0]), asks, results])
    return [*layouts(system, texts, pieces), used]


def _openai(chats: Callable[..., list[Chat]]) -> Callable[..., list[Example]]:
    def example(chat: Chat) -> Example:
        said = [("system", chat.system)] * bool(chat.system)
        said += [(each["role"], text_of(each)) for each in chat.messages]
        return chat.example({"messages": [{"role": who, "content": what} for who, what in said]})

    return lambda **values: [example(chat) for chat in chats(**values)]


def _anthropic(chats: Callable[..., list[Chat]]) -> Callable[..., list[Example]]:
    def example(chat: Chat) -> Example:
        parts = {"system": chat.system, "messages": chat.messages}
        return chat.example({key: part for key, part in parts.items() if part})

    return lambda **values: [example(chat) for chat in chats(**values)]


SYSTEM = "You name cats."
TEXTS = ["She is grey.", "Pebble.", " Another, please.\n"]
PIECES = ["Smoke", ", or ", "Ash."]
CLEAN = "Only `role` and `content` are sent, and the transcript keeps the rest."

TO_OPENAI = Exercise(
    name="to_openai",
    stub=OPENAI_STUB,
    checks=(
        translates(
            "openai-layout",
            "The system text comes first, if there is one. Then comes each message, as a string.",
            _openai(layouts),
            for_openai,
            system=SYSTEM,
            texts=TEXTS,
            pieces=PIECES,
        ),
        translates(
            "openai-clean",
            CLEAN,
            _openai(with_private_keys),
            for_openai,
            system=SYSTEM,
            texts=TEXTS,
            key="sent_at",
        ),
    ),
    hints=(
        "Do not try to tidy up the list that you were given. Start an empty one, and think "
        "about what goes into it first.",
        "For each message, make a new dict with just two keys. `text_of(message)` joins the "
        "blocks for you, and leaves a string as it is.",
        "1. Start an empty list.\n"
        "2. If `system` is not empty, append a dict with the role `system` and that content.\n"
        "3. For each message, append a new dict with its role, and its text as the content.\n"
        "4. Return a dict with that list under `messages`.",
    ),
)

TO_ANTHROPIC = Exercise(
    name="to_anthropic",
    stub=ANTHROPIC_STUB,
    checks=(
        translates(
            "anthropic-layout",
            "The system text is beside the list, if there is one. All content goes as it is.",
            _anthropic(with_tools),
            for_anthropic,
            system=SYSTEM,
            texts=TEXTS,
            pieces=PIECES,
        ),
        translates(
            "anthropic-clean",
            CLEAN,
            _anthropic(with_private_keys),
            for_anthropic,
            system=SYSTEM,
            texts=TEXTS,
            key="sent_at",
        ),
    ),
    hints=(
        "Start from your `to_openai`. Two things differ: where the system text goes, and what "
        "happens to the content.",
        "You do not need `text_of` here, since it would drop the tool blocks. A key can be added "
        "to a dict after you have made it, inside an `if`.",
        "1. Make a list with a new dict for each message: its role, and its content untouched.\n"
        "2. Make the body, with that list under `messages`.\n"
        "3. If `system` is not empty, put it in the body under `system`.\n"
        "4. Return the body.",
    ),
)
