"""The exercise `from_openai`: its stub, checks, diagnoses and hints."""

from typing import Any

from lab.chapters.ch11_real_models.translations import Example, translates
from lab.checking import Exercise, Mistake, Trace
from lab.checking.evidence import RAISED
from lab.messages import say

STUB = '''\
def from_openai(response):
    """OpenAI's response as one of our replies, with its stop reason and usage."""
    # This runs, but it keeps the words and throws away the meter. Mend it.
    return response["choices"][0]["message"]'''

NOT_OUR_REPLY = Mistake(
    "not-our-reply",
    "The result does not have the four keys of a reply.",
    "They are `role`, `content`, `stop_reason` and `usage`, and the role is `assistant`.",
)
NOT_BLOCKS = Mistake(
    "not-blocks",
    "The content is not a list with one text block in it.",
    "OpenAI gives a string. Put it, unaltered, in a dict with a `type` and a `text`, in a list.",
)
NO_WORDS = Mistake(
    "no-words",
    "A response with no words was not given an empty list as its content.",
    "Its `content` may be `None` or the empty string. `if text` is false for both.",
)
STOP_REASON = Mistake(
    "stop-reason",
    "The stop reason is not the one in the exercise's table.",
    "Translate `stop` and `length`, and pass on any other as it is. A reply that was cut off "
    "must not look finished.",
)
USAGE = Mistake(
    "usage",
    "`usage` does not have the right three counts under our names.",
    "They are `input`, `cache_read` and `output`. `total_tokens` is input and output together.",
)
CACHED_ADDED = Mistake(
    "cached-added",
    "The cached tokens were counted twice.",
    "`prompt_tokens` already includes them. It is Anthropic whose counts have to be added up.",
)
CACHED_TAKEN_OFF = Mistake(
    "cached-taken-off",
    "The cached tokens were taken off the input.",
    "Our `input` is all that the model read. `cache_read` says how much of that was cheaper.",
)
CACHED_IGNORED = Mistake(
    "cached-ignored",
    "The response reports cached tokens, but `cache_read` is 0.",
    "The count is two levels down: in `usage`, then in `prompt_tokens_details`.",
)
NO_DETAILS = Mistake(
    "no-details",
    "A response that says nothing about a cache was not given a `cache_read` of 0.",
    "Each of the two keys may be missing or `None`. The default in `.get(key, default)` covers "
    "only a missing key; `.get(key) or default` covers both.",
)


def _example(
    situation: str,
    text: str | None,
    tokens: list[int],
    *,
    stop: tuple[str, str] = ("stop", "end_turn"),
    cached: int = 0,
    details: dict[str, Any] | None = None,
    trap: Mistake = RAISED,
) -> Example:
    """`stop` is their word and ours. `details` replaces what the usage says about the cache."""
    read, written = tokens
    if details is None:
        details = {"prompt_tokens_details": {"cached_tokens": cached, "audio_tokens": 0}}
    message = {"role": "assistant", "content": text, "refusal": None}
    counts = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    response = {
        "id": "chatcmpl-1",
        "choices": [{"index": 0, "message": message, "finish_reason": stop[0]}],
        "usage": counts | details,
    }
    want = say(text) if text else {"role": "assistant", "content": []}
    want |= {"stop_reason": stop[1]}
    want |= {"usage": {"input": read, "cache_read": cached, "output": written}}
    return Example(situation, (response,), want, trap)


def endings(text: str, tokens: list[int], other: str) -> list[Example]:
    return [
        _example("The model had finished.", text, tokens),
        _example("The reply was cut off.", text[:-2], tokens, stop=("length", "max_tokens")),
        _example(
            f"It stopped with `{other}`.", text, tokens, stop=(other, other), trap=STOP_REASON
        ),
        _example("The content was `None`.", None, tokens, trap=NO_WORDS),
        _example("The content was the empty string.", "", tokens),
    ]


def caches(text: str, tokens: list[int], cached: int) -> list[Example]:
    silences: dict[str, dict[str, Any]] = {
        "There was no `prompt_tokens_details`.": {},
        "`prompt_tokens_details` was `None`.": {"prompt_tokens_details": None},
        "There was no `cached_tokens`.": {"prompt_tokens_details": {"audio_tokens": 0}},
        "`cached_tokens` was `None`.": {"prompt_tokens_details": {"cached_tokens": None}},
    }
    return [
        _example(f"Of {tokens[0]:,} tokens, {cached:,} were cached.", text, tokens, cached=cached),
        *(
            _example(situation, text, tokens, details=details, trap=NO_DETAILS)
            for situation, details in silences.items()
        ),
    ]


def diagnose(example: Example, got: Trace) -> Mistake:
    want = example.want
    if set(got) != set(want) or got["role"] != want["role"]:
        return NOT_OUR_REPLY
    if got["content"] != want["content"]:
        return NOT_BLOCKS if want["content"] else NO_WORDS
    if got["stop_reason"] != want["stop_reason"]:
        return STOP_REASON
    usage, true = got["usage"], want["usage"]
    signs = (
        (true | {"input": true["input"] + true["cache_read"]}, CACHED_ADDED),
        (true | {"input": true["input"] - true["cache_read"]}, CACHED_TAKEN_OFF),
        (true | {"cache_read": 0}, CACHED_IGNORED),
        (true | {"cache_read": None}, CACHED_IGNORED if true["cache_read"] else NO_DETAILS),
    )
    return next((mistake for counts, mistake in signs if usage == counts), USAGE)


FROM_OPENAI = Exercise(
    name="from_openai",
    stub=STUB,
    checks=(
        translates(
            "reply-shape",
            "A response becomes one of our replies, however it ended, and even with no words.",
            endings,
            diagnose,
            text="Call her Pebble.\n",
            tokens=[42, 7],
            other="content_filter",
        ),
        translates(
            "cached-tokens",
            "Cached tokens are part of the input, and are 0 when the server does not say.",
            caches,
            diagnose,
            text="Pebble.",
            tokens=[1500, 4],
            cached=1280,
        ),
    ),
    hints=(
        'Give names to the two parts that you need, `response["choices"][0]` and '
        '`response["usage"]`. Then work out the content, the stop reason and the counts in turn.',
        "`names.get(reason, reason)` looks a word up in a dict, and keeps it if it is not there. "
        "`usage.get(key) or {}` gives an empty dict when a key is missing or `None`.",
        "1. The content is a list of one text block if there is any text, and `[]` if not.\n"
        "2. Look up `finish_reason` in a dict of the two translations, with itself as default.\n"
        "3. Get `prompt_tokens_details`, or `{}`. From that get `cached_tokens`, or 0.\n"
        "4. Return the four keys. No count needs any arithmetic.",
    ),
)
