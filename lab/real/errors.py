"""What can go wrong with a real model, said plainly and with nothing of the key attached."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from lab._model.scripted import InvalidRequest, ModelError

if TYPE_CHECKING:
    from lab.real.access import Access
    from lab.real.options import Options

T = TypeVar("T")
_TOO_LONG = (
    r"context[ _](length|window|size|limit)|prompt is too long|input length exceeds"
    r"|input token count.{0,20} exceeds|maximum prompt length"
)


class NotSetUp(ModelError):
    """An argument of `connect` is wrong, or the SDK is missing."""


class WhileGrading(ModelError):
    """Work that is being checked or graded may not call a real model."""


class Unreachable(ModelError):
    """No server answered at the address."""


class ModelNotFound(ModelError):
    """The server has no model of that name."""


class BadKey(ModelError):
    """The key is missing, or the server refused it."""


class RateLimited(ModelError):
    """The server wants fewer requests, or the account has no credit."""


class TimedOut(ModelError):
    """The reply did not come in time."""


class ServerFailed(ModelError):
    """The server broke down, or sent something that is not a reply."""


class CapReached(ModelError):
    """The call was not made, because it would pass the cap on tokens."""


class Refused(ModelError, InvalidRequest):
    """The server would not take this request."""


class WindowExceeded(Refused):
    """The request does not fit the model's window."""


class Reported(Exception):
    """A failure inside a response whose status was 200. It has the fields of an SDK's error."""

    def __init__(self, body: Any) -> None:
        super().__init__(body)
        code = body.get("code") if isinstance(body, dict) else None
        self.body, self.status_code = body, code if code in range(400, 600) else 200

    @classmethod
    def raise_from(cls, response: object) -> None:
        if failure := getattr(response, "error", None):
            raise cls(failure)


def plainly(action: Callable[[], T], access: "Access", options: "Options") -> T:
    """Run code that uses an SDK. An SDK's errors and frames hold the key, so none gets out."""
    failure: BaseException
    try:
        return action()
    except KeyboardInterrupt:
        failure = KeyboardInterrupt()
    except Exception as error:
        failure = _translated(error, access, options)
    raise failure  # Out here it has no __context__, which `from None` would only hide.


def mentions(error: Exception, pattern: str) -> bool:
    """Whether an SDK's error, or the response that it came from, has these words in it."""
    return bool(re.search(pattern, f"{error} {getattr(error, 'body', '')}", re.IGNORECASE))


def is_too_long(error: Exception) -> bool:
    """Whether an SDK's error says that the request is larger than the window."""
    status = getattr(error, "status_code", None)
    return status in (200, 400, 413, 422, 500, 502) and mentions(error, _TOO_LONG)


def _translated(error: Exception, access: "Access", options: "Options") -> ModelError:
    status = getattr(error, "status_code", None)
    if isinstance(status, int) and (status >= 400 or isinstance(error, Reported)):
        return _from_status(status, error, access, options)
    # The three SDKs sit on two HTTP libraries, whose errors have only their names in common.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if kinds & {"APITimeoutError", "TimeoutException"}:
        return TimedOut(
            f"{access.server} gave no reply within {options.timeout:g} seconds. A model is slow "
            "while it loads, so try again, or connect with a larger timeout."
        )
    if kinds & {"APIConnectionError", "ConnectionError", "TransportError"}:
        ollama = access.provider.kind == "ollama"
        start = "Start Ollama (its app, or `ollama serve`)" if ollama else "See that it is running"
        return Unreachable(
            f"The server at {access.server} cannot be reached. {start}, and check the network and "
            f"the address in base_url or {access.provider.url_variable}."
        )
    detail = f"{type(error).__name__}: {access.quotable(str(error))}"
    if isinstance(error, ImportError):
        kind = access.provider.kind
        return NotSetUp(f"The package {kind} does not load ({detail}). Install it again.")
    if isinstance(error, UnicodeEncodeError):
        return Refused("The request has a broken character in it. Type that text again.")
    return ServerFailed(
        f"The exchange with {access.server} did not go as the {access.provider.kind} API should "
        f"({detail}). Check the address in base_url or {access.provider.url_variable}."
    )


def _from_status(status: int, error: Exception, access: "Access", options: "Options") -> ModelError:
    provider, server = access.provider, access.server
    complaint = _complaint(error)
    said = f"It said: {access.quotable(complaint)}"
    if status == 403 and mentions(error, "moderation|flagged"):
        return Refused(f"{server} refused this request ({status}). {said}")
    if status in (401, 403) or (status == 400 and mentions(error, "API key not valid")):
        fault = "refused the key" if access.key else "wants a key, and none is set"
        return BadKey(
            f"{server} {fault} ({status}). Put a key that may use {options.name} in "
            f"{provider.key_variable} or api_key, and connect again."
            + f" {said}"
            * (status != 401)  # The words of a 401 often quote a part of the key.
        )
    if status in (413, 429) and mentions(error, "request too large.* per min"):
        return RateLimited(
            f"This one request is more than the account at {server} may use in a minute, so "
            f"waiting will not help. Trim the list, or connect with a smaller max_tokens. {said}"
        )
    if is_too_long(error):
        larger = ", or connect with a larger window" if provider.kind == "ollama" else ""
        return WindowExceeded(
            f"The request does not fit the window of {options.name}. Trim or compact the "
            f"list{larger}. {said}"
        )
    if status == 404 and "model" in complaint.lower():
        pull = f"`ollama pull {options.name}`"
        remedy = f"Check the name. If the server is Ollama, run {pull}."
        if provider.kind == "ollama":
            remedy = f"Run {pull}, or `ollama list` to see what it has."
        return ModelNotFound(f"{server} has no model called {options.name}. {remedy} {said}")
    if status in (404, 405):
        ending = "usually ends" if provider.kind == "openai" else "does not end"
        return Unreachable(
            f"{server} has no {provider.kind} API at that path. The address in base_url or "
            f"{provider.url_variable} {ending} in /v1. {said}"
        )
    if status == 402 or mentions(error, "insufficient_quota|credit balance"):
        return RateLimited(f"The account at {server} is out of credit. See to its billing. {said}")
    if status == 429 or mentions(error, "rate_limit_exceeded"):
        wait = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
        pause = f"{wait} seconds" if re.fullmatch(r"\d{1,5}", wait) else "a minute"
        return RateLimited(f"{server} has a rate limit. Wait {pause} and try again. {said}")
    if status >= 500 or status in (200, 408):
        how = "while it was answering" if status == 200 else f"({status})"
        return ServerFailed(f"{server} failed {how}. Try again in a moment. {said}")
    remedy = "It is too large: trim or compact the list. " if status == 413 else ""
    if mentions(error, "tools with reasoning_effort"):
        remedy = 'For tools, connect with reasoning_effort="none". '
    return Refused(f"{server} refused this request ({status}). {remedy}{said}")


def _complaint(error: Exception) -> str:
    """The server's own sentence, from wherever this SDK keeps it."""
    body: Any = getattr(error, "body", None) or getattr(error, "error", None) or str(error)
    body = body[0] if isinstance(body, list) else body  # Gemini's comes in a list.
    body = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(body, dict):
        return str(body)
    relayed = body.get("metadata")  # OpenRouter's, with the words of the provider behind it.
    raw = relayed.get("raw", "") if isinstance(relayed, dict) else ""
    return f"{body.get('message', body)} {raw}"
