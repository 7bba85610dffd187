"""A recorded run of a real model, and a model that plays it back."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab._lesson.formats import Format, NewerFormat
from lab._model.messages import Message
from lab._model.rendering import as_json, render_request
from lab._model.scripted import Call, ModelError, RecordingModel, Request

RECORDING = Format("recording")
FILE = Path(__file__).with_name("recording.json")


class NotRecorded(LookupError):
    """A request that the recording has no answer to."""


@dataclass(frozen=True)
class Exchange:
    """One HTTP request and its response."""

    path: str
    request: dict[str, Any]
    status: int
    response: dict[str, Any]

    @property
    def complaint(self) -> str:
        """The server's reason for a refusal. Ollama's own API gives it bare, the others nested."""
        error = self.response.get("error", self.response)
        return str(error.get("message", error) if isinstance(error, dict) else error)

    def accepted(self) -> dict[str, Any]:
        """The response, for code that needs an answer. A refusal is raised, in its own words."""
        if self.status != 200:
            raise ModelError(
                f"The server refused the body posted to {self.path}, with status {self.status}. "
                f"It said: {self.complaint}"
            )
        return self.response


class Recording:
    """A request that was made several times gets its recorded answers in turn, round and round."""

    def __init__(self, file: Path = FILE) -> None:
        stored = json.loads(file.read_text(encoding="utf-8"))
        try:
            saved = RECORDING.read(stored)
        except (NewerFormat, ValueError) as error:
            raise ValueError(f"{file.name}, format {stored.get('format')}: {error}.") from None
        self.name: str = saved["name"]
        self.label = f"{saved['model']} on {saved['server']}, {saved['date']}"
        self._takes: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._played: Counter[str] = Counter()
        for each in saved["exchanges"]:
            if call := each.get("call"):
                key = call["api"] + render_request(call["system"], call["messages"])
            else:
                key = each["path"] + as_json(each["request"])
            self._takes[key].append(each)

    def post(self, path: str, body: dict[str, Any]) -> Exchange:
        return exchange_of(self._next(path + as_json(body)))

    def reply(self, api: str, request: Request) -> Message:
        key = api + render_request(request.system, request.messages, request.tools)
        reply: Message = self._next(key)["call"]["reply"]
        return reply

    def first_call(self, api: str) -> Exchange:
        """What `lab.connect` put on the wire for the first call through this API."""
        takes = next(takes for key, takes in self._takes.items() if key.startswith(api))
        return exchange_of(deepcopy(takes[0]))

    def _next(self, key: str) -> dict[str, Any]:
        takes = self._takes.get(key)
        if not takes:
            raise NotRecorded(
                "This request is not in the recording, and a recording cannot answer anything "
                "new. To ask your own questions, connect a model at the top of the chapter."
            )
        self._played[key] += 1
        return deepcopy(takes[(self._played[key] - 1) % len(takes)])


def exchange_of(saved: dict[str, Any]) -> Exchange:
    return Exchange(saved["path"], saved["request"], saved["status"], saved["response"])


class Replay(RecordingModel):
    """A model whose replies, and their usage, are those that the real one gave."""

    def __init__(self, recorded: Callable[[Request], Message]) -> None:
        super().__init__()
        self._recorded = recorded

    def __repr__(self) -> str:
        return f"<recording of a real model: {len(self.calls)} calls, {self.bill} input tokens>"

    def _reply(self, call: Call) -> Message:
        return self._recorded(call)
