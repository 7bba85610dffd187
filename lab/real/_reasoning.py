"""A model's reasoning, which its provider wants back, kept in the first block of its reply.

So it goes wherever the list goes, a saved chat included, and nothing else remembers it. Anthropic
refuses reasoning once anything before it has changed, and it may repeat what has been redacted.
Each therefore has a hash of the chat up to its own reply, and is left out if that no longer fits.

It is stored under `reasoning`, with the `model`, the hash that it came `after`, and the provider's
`parts`. It goes only to a model of the same name. An `openai:` chat with tools sends it whatever
the hash, since Gemini and DeepSeek refuse to go on without it. One of a later version stays in the
list, and is not sent.
"""

import hashlib
from typing import Any

from lab._lesson.formats import Format, NewerFormat
from lab._model.messages import Block, Message, blocks_of
from lab._model.rendering import as_json
from lab._model.scripted import Request

KEY = "reasoning"
FORMAT = Format("reasoning")


class Trail:
    """`request` has only the reasoning to be sent, as the adapter gave it."""

    def __init__(self, request: Request, spec: str) -> None:
        self._spec = spec
        self._hash = _hashed("", [request.system, request.tools])
        # Gemini and DeepSeek refuse to go on with tools without it, whatever has changed.
        self._always = spec.startswith("openai:") and bool(
            request.tools or any(blocks_of(each, "tool_use") for each in request.messages)
        )
        messages = [self._followed(each) for each in request.messages]
        self.request = Request(request.system, messages, request.tools)

    def marked(self, content: list[Block], parts: Any) -> list[Block]:
        """The content of the reply to this request, with its reasoning in it."""
        after = _hashed(self._hash, ["assistant", content])
        kept = FORMAT.stamp({"model": self._spec, "after": after, "parts": parts})
        return [{**content[0], KEY: kept}, *content[1:]]

    def _followed(self, message: Message) -> Message:
        content, kept = message["content"], None
        if isinstance(content, list):
            kept = content[0].get(KEY)
            content = [{k: v for k, v in block.items() if k != KEY} for block in content]
        self._hash = _hashed(self._hash, [message["role"], content])
        if parts := self._usable(kept):
            content[0][KEY] = parts
            self._hash = _hashed(self._hash, parts)
        return {"role": message["role"], "content": content}

    def _usable(self, kept: Any) -> Any:
        try:
            held = FORMAT.read(kept)
        except (ValueError, NewerFormat):
            return None
        fits = held.get("model") == self._spec and (self._always or held.get("after") == self._hash)
        return held.get("parts") if fits else None


def parts_of(message: Message) -> Any:
    """The reasoning in a message of a trail's request, if it has any."""
    return None if isinstance(message["content"], str) else message["content"][0].get(KEY)


def _hashed(earlier: str, more: Any) -> str:
    return hashlib.sha256((earlier + as_json(more)).encode(errors="replace")).hexdigest()[:16]
