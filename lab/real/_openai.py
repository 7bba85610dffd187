"""OpenAI's chat completions, and the servers that copy them, through OpenAI's SDK."""

from typing import Any

import openai
from openai.types.chat import ChatCompletion

from lab._model.messages import Block
from lab._model.rendering import as_json
from lab._model.scripted import Request
from lab.real._functions import STOP_REASONS, Wire, functions, turns
from lab.real._ollama_api import WindowGuard
from lab.real._reasoning import parts_of
from lab.real.access import Access
from lab.real.errors import Reported, mentions
from lab.real.model import ProviderReply
from lab.real.options import Options

_SENT_BACK = ("extra_content", "reasoning_content", "reasoning_details")
"""Where Gemini, DeepSeek and OpenRouter put reasoning, on a message or on a tool call."""


class Adapter:
    def __init__(self, access: Access, options: Options) -> None:
        self._client = openai.OpenAI(
            base_url=access.url,
            api_key=access.key or "none",
            timeout=options.timeout,
            max_retries=0,
        )
        self._options = options
        self._guard = WindowGuard(self._client, access, options)
        # OpenAI has renamed the limit. Ollama and others ignore the new name, and write on.
        self._limit_name = "max_completion_tokens" if access.is_default else "max_tokens"

    def send(self, request: Request) -> ProviderReply:
        limit = self._guard.reply_limit(request)
        response = self._create(request, limit)
        Reported.raise_from(response)
        choice, usage = response.choices[0], response.usage
        message = choice.message
        finish: str = choice.finish_reason or ""
        Reported.raise_from(choice)
        if finish == "error":
            raise Reported(getattr(choice, "native_finish_reason", None) or finish)
        blocks: list[Block] = [{"type": "text", "text": _text(message.content) or message.refusal}]
        calls = []
        for each in message.tool_calls or ():
            if each.type != "custom":
                name, arguments = each.function.name, each.function.arguments
                blocks.append({"type": "tool_use", "id": each.id, "name": name, "input": arguments})
                calls.append(_sent_back(each))
        reasoning = {"message": _sent_back(message), "calls": calls}
        stop_reason = STOP_REASONS.get(finish, finish)
        if stop_reason == "max_tokens" and limit < self._options.max_tokens:
            stop_reason = "window_full"
        details = usage.prompt_tokens_details if usage else None
        return ProviderReply(
            blocks,
            "refusal" if message.refusal else stop_reason,
            input=usage.prompt_tokens if usage else None,
            cache_read=details.cached_tokens if details else None,
            output=usage.completion_tokens if usage else None,
            reasoning=reasoning if reasoning["message"] or any(calls) else None,
        )

    def _create(self, request: Request, limit: int) -> ChatCompletion:
        arguments: dict[str, Any] = {
            "model": self._options.name,
            "messages": _messages(request),
            "tools": functions(request) or openai.omit,
            self._limit_name: limit,
            "reasoning_effort": self._options.reasoning_effort or openai.omit,
            **self._options.sampling,
        }
        try:
            response: ChatCompletion = self._client.chat.completions.create(**arguments)
        except openai.BadRequestError as error:
            if self._limit_name != "max_tokens" or not mentions(error, "max_completion_tokens"):
                raise
            self._limit_name = "max_completion_tokens"
            return self._create(request, limit)
        return response


def _text(content: Any) -> str | None:
    """Mistral's reasoning models give a list of parts, of which only some are the answer."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return None if content is None else str(content)


def _sent_back(given: openai.BaseModel) -> Wire:
    extra = given.model_extra or {}
    return {key: extra[key] for key in _SENT_BACK if extra.get(key) is not None}


def _messages(request: Request) -> list[Wire]:
    sent = list(turns(request, _calling, lambda block: {"tool_call_id": block["id"]}))
    ours, theirs = (
        [m for m in each if m["role"] == "assistant"] for each in (request.messages, sent)
    )
    for reply, turn in zip(ours, theirs, strict=True):
        if reasoning := parts_of(reply):
            turn |= reasoning["message"]
            for call, more in zip(turn.get("tool_calls", ()), reasoning["calls"], strict=False):
                call |= more
    return sent


def _calling(block: Block) -> Wire:
    function = {"name": block["name"], "arguments": as_json(block["input"])}
    return {"id": block["id"], "type": "function", "function": function}
