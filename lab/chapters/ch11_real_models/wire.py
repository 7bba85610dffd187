"""One HTTP request to Ollama, with nothing but the standard library."""

import json
from contextlib import closing
from http import client
from typing import Any
from urllib.parse import urlsplit

from lab._model.scripted import ModelError
from lab.chapters.ch11_real_models.recording import Exchange

TIMEOUT = 300


def post(address: str, path: str, body: dict[str, Any]) -> tuple[int, bytes]:
    """Send `body` as JSON. Return the response's status and its body."""
    server = urlsplit(address)
    kind = client.HTTPSConnection if server.scheme == "https" else client.HTTPConnection
    with closing(kind(server.netloc, timeout=TIMEOUT)) as connection:
        headers = {"Content-Type": "application/json"}
        connection.request("POST", server.path + path, json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read()


def exchange(address: str, path: str, body: dict[str, Any]) -> Exchange:
    """An answer or a refusal, which are both worth looking at. Anything else is an error."""
    try:
        status, raw = post(address, path, body)
    except (OSError, client.HTTPException) as error:
        raise ModelError(
            f"Ollama did not answer ({error}). Start it (its app, or `ollama serve`), or go back "
            "to the recording with `real = Real()`."
        ) from None
    if status not in (200, 400):
        raise ModelError(
            f"Ollama answered {status}: {raw[:300].decode(errors='replace')} "
            "`ollama list` shows its models, and `ollama pull NAME` fetches one."
        )
    try:
        return Exchange(path, json.loads(json.dumps(body)), status, json.loads(raw))
    except ValueError:
        raise ModelError(
            'The response is not one piece of JSON. Is "stream": False in the body?'
        ) from None
