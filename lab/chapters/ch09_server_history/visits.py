"""Sending `handle` planned web requests, and reading the record afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lab.checking import Trace, attempt, bounded, calls_of, pairs, plain
from lab.messages import Message, say, user
from lab.model import ScriptedModel

SYSTEM = "You are a helpful assistant."


@dataclass(frozen=True)
class Visit:
    """A planned web request. Its `chat_id` holds `earlier`, and is `owner`'s (or else `user`'s).

    `status` is the one that is due, or None when the model is going to time out.
    """

    situation: str
    user: str
    request: dict[str, Any]
    earlier: Sequence[Message] = ()
    status: int | None = 200
    reply: str = "Noted."
    owner: str = ""

    @property
    def is_new(self) -> bool:
        return self.request.get("chat_id") is None

    @property
    def fresh_id(self) -> str:
        """What `create` is scripted to answer."""
        return f"new-for-{self.user}"

    @property
    def chat_id(self) -> str:
        return self.fresh_id if self.is_new else str(self.request["chat_id"])


class ScriptedStore:
    """Stands in for a store during one web request: it has set answers, and notes each call."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._noted: list[Trace] = []

    def create(self, owner: Any) -> str:
        self._note("create", owner, self._visit.fresh_id)
        return self._visit.fresh_id

    def read(self, owner: Any, chat_id: Any) -> Any:
        self._note("read", owner, chat_id)
        earlier = self._visit.earlier if chat_id == self._visit.chat_id else ()
        added = [each["message"] for each in self._noted if each["method"] == "append"]
        return plain([*earlier, *added])

    def append(self, owner: Any, chat_id: Any, message: Any) -> None:
        self._note("append", owner, chat_id, message)

    def delete(self, owner: Any, chat_id: Any) -> None:
        self._note("delete", owner, chat_id)

    def _note(self, method: str, owner: Any, chat_id: Any, message: Any = None) -> None:
        visit = self._visit
        scripted = [(visit.owner or visit.user, visit.chat_id), (visit.user, visit.fresh_id)]
        refused = method != "create" and (owner, chat_id) not in scripted
        call = {"method": method, "owner": owner, "chat_id": chat_id, "message": message}
        self._noted.append(plain({**call, "refused": refused}))
        if refused:
            raise KeyError(chat_id)


def play(handle: Callable[..., Any], plan: Sequence[Visit]) -> Trace:
    """What each visit led to. Each has a store and a model of its own."""
    trace = []
    for visit in plan:
        step = visit.reply if visit.status else TimeoutError("The model took too long.")
        store, model = ScriptedStore(visit), ScriptedModel([step] * 3)
        outcome = attempt(bounded(handle), store, model, visit.user, plain(visit.request))
        trace.append({"asked": store._noted, "calls": calls_of(model.calls), **plain(outcome)})
    return trace


@dataclass
class Seen:
    """What happened in one visit. `asked` is the calls to the store, `calls` those to the model."""

    visit: Visit
    asked: Trace
    calls: Trace
    result: Trace
    error: Trace

    def done(self, method: str) -> list[Trace]:
        return [each for each in self.asked if each["method"] == method and not each["refused"]]

    @property
    def stored(self) -> list[Trace]:
        return [each["message"] for each in self.done("append")]

    @property
    def request(self) -> Trace:
        return self.calls[-1]["messages"] if self.calls else []

    @property
    def sent(self) -> list[tuple[str, str] | None]:
        return pairs(self.request)

    @property
    def question(self) -> tuple[str, Any]:
        return "user", self.visit.request.get("text")

    @property
    def status(self) -> Trace:
        return self.result.get("status") if isinstance(self.result, dict) else None

    @property
    def due_request(self) -> list[Message]:
        if self.visit.status in (400, 404):
            return []
        return [*self.visit.earlier, user(self.visit.request["text"])]

    @property
    def due_stored(self) -> list[Message]:
        return [self.due_request[-1], say(self.visit.reply)] if self.visit.status == 200 else []

    @property
    def due_response(self) -> dict[str, Any]:
        visit = self.visit
        rest = {"chat_id": visit.chat_id, "reply": visit.reply} if visit.status == 200 else {}
        return {"status": visit.status, **rest}

    @property
    def response_is_right(self) -> bool:
        if self.visit.status is None:
            return bool(self.error) and "TimeoutError" in self.error["kinds"]
        due = self.due_response.items()
        return isinstance(self.result, dict) and all(self.result.get(k) == v for k, v in due)

    @property
    def is_right(self) -> bool:
        visit = self.visit
        return (
            self.response_is_right
            and [call["system"] for call in self.calls] == [SYSTEM] * bool(self.due_request)
            and self.sent == pairs(self.due_request)
            and pairs(self.stored) == pairs(self.due_stored)
            and len(self.done("create")) == (visit.is_new and visit.status == 200)
            and all(each["owner"] == visit.user for each in self.asked)
            and not self.done("delete")
        )
