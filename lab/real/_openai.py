"""OpenAI's chat completions, and the servers that copy them, through OpenAI's SDK."""

from typing import Any

import openai
from openai.types.chat import ChatCompletion

from lab.messages import Block
from lab.model import Request
from lab.real._functions import STOP_REASONS, Wire, functions, turns
from lab.real._ollama_api import WindowGuard
from lab.real.access import Access
from lab.real.errors import mentions
from lab.real.model import Answer
from lab.real.options import Options
from lab.rendering import as_json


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

    def send(self, request: Request) -> Answer:
        limit = self._guard.reply_limit(request)
        response = self._create(request, limit)
        choice, usage = response.choices[0], response.usage
        message = choice.message
        blocks: list[Block] = [{"type": "text", "text": message.content or message.refusal}]
        for each in message.tool_calls or ():
            if each.type != "custom":
                name, arguments = each.function.name, each.function.arguments
                blocks.append({"type": "tool_use", "id": each.id, "name": name, "input": arguments})
        stop_reason = STOP_REASONS.get(choice.finish_reason, "end_turn")
        if stop_reason == "max_tokens" and limit < self._options.max_tokens:
            stop_reason = "window_full"
        details = usage.prompt_tokens_details if usage else None
        return Answer(
            blocks,
            "refusal" if message.refusal else stop_reason,
            input=usage.prompt_tokens if usage else None,
            cache_read=details.cached_tokens if details else None,
            output=usage.completion_tokens if usage else None,
        )

    def _create(self, request: Request, limit: int) -> ChatCompletion:
        arguments: dict[str, Any] = {
            "model": self._options.name,
            "messages": list(turns(request, _calling, lambda block: {"tool_call_id": block["id"]})),
            "tools": functions(request) or openai.omit,
            self._limit_name: limit,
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


def _calling(block: Block) -> Wire:
    function = {"name": block["name"], "arguments": as_json(block["input"])}
    return {"id": block["id"], "type": "function", "function": function}
