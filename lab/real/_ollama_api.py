"""Ollama's own API, which alone can refuse a request that is too long instead of cutting it."""

from typing import Any

from lab._model.scripted import Request
from lab.real._functions import Wire, functions, turns
from lab.real.access import Access
from lab.real.errors import is_too_long
from lab.real.options import Options


def chat_body(request: Request, name: str, options: Wire) -> Wire:
    messages = turns(
        request,
        calling=lambda block: {"function": {"name": block["name"], "arguments": block["input"]}},
        answering=lambda block: {"tool_name": block["name"]},
    )
    return {
        "model": name,
        "messages": [{"content": "", **message} for message in messages],
        **({"tools": functions(request)} if request.tools else {}),
        "options": options,
        "stream": False,
        "truncate": False,
        "shift": False,
    }


class WindowGuard:
    """For the OpenAI and Anthropic APIs, when the server behind them turns out to be Ollama."""

    def __init__(self, client: Any, access: Access, options: Options) -> None:
        self._client, self._options = client, options
        self._root = access.url.rstrip("/").removesuffix("/v1")
        self._is_ollama = False if access.is_default else None

    def reply_limit(self, request: Request) -> int:
        """The longest reply that pushes nothing out. Raises if the request itself is too long."""
        wanted = self._options.max_tokens
        if self._is_ollama is None:
            self._is_ollama = self._recognised()
        if not self._is_ollama:
            return wanted
        try:
            if (window := self._window()) is None:
                return wanted
            trial = self._chat(chat_body(request, self._options.name, {"num_predict": 1}))
        except Exception as error:
            if is_too_long(error) or not hasattr(error, "status_code"):
                raise
            return wanted  # The request itself will meet this fault, and report it.
        return max(1, min(wanted, window - int(trial["prompt_eval_count"])))

    def _recognised(self) -> bool | None:
        """None if the server is too busy to tell, so that the next call asks again."""
        try:
            return isinstance(self._loaded(), list)
        except (TypeError, KeyError, ValueError):
            return False
        except Exception as error:
            if (status := getattr(error, "status_code", None)) is None:
                raise
            return None if status == 429 or status >= 500 else False

    def _window(self) -> int | None:
        """None for a model that this server only relays, such as one in Ollama's cloud."""
        name = self._options.name
        self._chat({"model": name, "messages": [], "stream": False})  # This loads it.
        windows = {each["name"].lower(): each.get("context_length") for each in self._loaded()}
        return windows.get(name.lower()) or windows.get(f"{name.lower()}:latest")

    def _loaded(self) -> Any:
        return self._client.get(f"{self._root}/api/ps", cast_to=object)["models"]

    def _chat(self, body: Wire) -> Any:
        return self._client.post(f"{self._root}/api/chat", cast_to=object, body=body)
