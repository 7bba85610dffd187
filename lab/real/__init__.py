"""Real models with the stand-in's interface. A provider's SDK loads when it is asked for.

A reply's `stop_reason`:

- `end_turn` is Ollama's and OpenAI's `stop`, and any `eos`, `eos_token` or `stop_sequence`.
- `tool_use` is any finished reply with tool calls.
- `max_tokens` is Ollama's and OpenAI's `length`.
- `window_full` is Ollama's `length` short of `max_tokens`, Mistral's `model_length`, and
  Anthropic's `model_context_window_exceeded`.
- `refusal` is also OpenAI's `content_filter`, or a `refusal` text.
- `unknown` is no reason, or one that asks for tools with no tool call.

Its `usage`, from Ollama's, OpenAI's and Anthropic's fields:

- `input` is `prompt_eval_count`, `prompt_tokens`, or the sum of `input_tokens`,
  `cache_creation_input_tokens` and `cache_read_input_tokens`.
- `cache_read`, a part of `input`, is `prompt_eval_cached_count`, `cached_tokens` or
  `cache_read_input_tokens`. Anthropic caches only when asked to, and `lab` does not ask.
- `output` is `eval_count`, `completion_tokens` or `output_tokens`.
- If Ollama or OpenAI reports no usage, the course's rule of thumb stands in.

An empty reply gets the text "(empty reply)", because a blank message cannot be sent back. An
unfinished one loses its tool calls, which may be incomplete. Tool arguments that are not a JSON
object arrive under `unreadable_arguments`. Ollama and OpenAI have no `is_error`, so such a result
is sent with "Error: " in front. Of content that comes in parts, only the text is kept. Keys of your
own, `usage` and `stop_reason` are not sent.

`spent` includes the estimated input of calls that timed out or were interrupted. An address with a
password or a query is refused, and a real model cannot be pickled. Ollama's OpenAI and Anthropic
APIs cannot be told to refuse a long request. So at any address but the provider's own, `lab` asks
for `/api/ps`. If Ollama answers, each request is first tried on `/api/chat` for one token, and the
reply is limited to the room that is left.
"""

import os
import sys
from importlib import import_module, invalidate_caches
from importlib.util import find_spec

from lab.real.access import PROVIDERS, Access
from lab.real.errors import NotSetUp, WhileGrading, plainly
from lab.real.model import RealModel
from lab.real.options import Options

__all__ = ["RealModel", "connect"]


def connect(
    spec: str,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    max_tokens: int = 1024,
    token_cap: int | None = 100_000,
    timeout: float = 120,
    window: int | None = None,
    temperature: float | None = None,
    seed: int | None = None,
    reasoning_effort: str | None = None,
) -> RealModel:
    """A real model, named as "ollama:NAME", "openai:NAME" or "anthropic:NAME".

    Nothing is sent until the first call. `base_url` and `api_key` default to the provider's usual
    environment variables. `max_tokens` limits one reply, `token_cap` the input and output of all
    calls together, and `timeout` the wait in seconds. `window` is for Ollama alone.
    `reasoning_effort="none"` turns a model's thinking off.
    """
    given = Access(base_url, api_key)
    del base_url, api_key  # A verbose traceback prints each frame's variables.
    if os.environ.get("NBGRADER_EXECUTION"):  # Set by nbgrader, and by readback's sandbox.
        raise WhileGrading(
            "lab.connect is switched off while work is checked or graded, so that no real model "
            "is called. Use a stand-in here, such as ScriptedModel([forgetful()])."
        )
    kind, _, name = spec.strip().partition(":") if isinstance(spec, str) else ("", "", "")
    kind, name = kind.lower(), name.strip()
    if kind not in PROVIDERS or not name:
        raise NotSetUp(
            'Name the model as "ollama:NAME", "openai:NAME" or "anthropic:NAME". '
            'For example: "ollama:llama3.2:1b".'
        )
    options = Options(name, max_tokens, timeout, window, temperature, seed, reasoning_effort)
    options.check(kind, token_cap)
    access = given.completed(PROVIDERS[kind])
    invalidate_caches()  # The SDK may have been installed a moment ago, from this notebook.
    if find_spec(kind) is None:
        raise NotSetUp(
            f"The Python package {kind} is not installed. In a notebook, run `%pip install {kind}` "
            f'and try again. In a terminal: "{sys.executable}" -m pip install {kind}'
        )
    adapter = plainly(
        lambda: import_module(f"lab.real._{kind}").Adapter(access, options), access, options
    )
    return RealModel(adapter, access, options, token_cap)
