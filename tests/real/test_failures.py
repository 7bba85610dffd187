"""Each failure has a plain remedy, spends no more than the cap, and keeps the key to itself."""

import pickle
import sys
import threading
import traceback
from dataclasses import replace

import pytest

import lab
from lab import user
from lab.real import errors
from lab.real.access import PROVIDERS, Access
from tests.real.provider import Raw, Reply, address, error
from tests.real.reference import reference
from tests.support.courses import run
from tests.support.notebooks import ROOT

HELLO = [user("Hello")]
KEY = "sk-made-up-Zq81xWv7Lm42Tt09"
TOO_LONG = {
    "ollama": "the input length exceeds the context length",
    "openai": "This model's maximum context length is 8192 tokens.",
    "anthropic": "prompt is too long: 201000 tokens > 200000 maximum",
}


def all_that_shows(failure):
    """The error, and the variables of each frame below the test's own."""
    assert (failure.__cause__, failure.__context__) == (None, None)
    below = failure.__traceback__.tb_next
    told = traceback.TracebackException(type(failure), failure, below, capture_locals=True)
    return "".join(told.format()) + repr(pickle.dumps(failure))


def test_each_failure_names_its_remedy_and_not_the_key(connect, provider, kind):
    echo = f"Bad: Bearer {KEY}, or {KEY[:14]}***.\x1b[2J"
    model = connect(kind, api_key=KEY)
    slow_down = error(kind, 429, echo, headers=[("retry-after", "7")])
    failures = [
        (error(kind, 401, echo), errors.BadKey, f"refused the key.*{kind.upper()}_API_KEY"),
        (error(kind, 404, "model 'x' not found"), errors.ModelNotFound, "ollama pull tiny:1b"),
        (slow_down, errors.RateLimited, "Wait a minute" if kind == "ollama" else "Wait 7 seconds"),
        (error(kind, 402, echo), errors.RateLimited, "out of credit"),
        (error(kind, 500, echo), errors.ServerFailed, "Try again"),
        (error(kind, 529, "Overloaded"), errors.ServerFailed, "It said: Overloaded$"),
        (Raw(502, f"<html>{echo}</html>"), errors.ServerFailed, "502"),
        (error(kind, 400, TOO_LONG[kind]), errors.WindowExceeded, "Trim or compact"),
        (error(kind, 400, echo), errors.Refused, "It said: Bad: Bearer .hidden."),
        (Raw(404, "404 page not found"), errors.Unreachable, "/v1"),
        (Raw(200, f"<html>{echo}</html>"), errors.ServerFailed, "Check the address"),
        (Raw(200, {"echo": KEY}), errors.ServerFailed, "Check the address"),
    ]
    for response, expected, remedy in failures:
        provider.script.append(response)
        with pytest.raises(expected, match=remedy) as caught:
            model.complete("", HELLO)
        shown = all_that_shows(caught.value)
        assert KEY[:12] not in shown
        assert KEY[-8:] not in shown
        assert "\x1b" not in shown
    assert len(provider.bodies) == len(failures)  # Nothing is retried unasked.
    assert all(key.endswith(KEY) for key in provider.keys)
    assert (model.bill, [call.reply for call in model.calls]) == (0, [None] * len(failures))


def test_an_empty_openai_account_is_not_told_to_wait(connect):
    model = connect("openai", error("openai", 429, "Over quota.", "insufficient_quota"))
    with pytest.raises(errors.RateLimited, match="out of credit"):
        model.complete("", HELLO)


def test_a_server_that_is_not_running(kind, closed_port):
    model = lab.connect(f"{kind}:tiny", base_url=address(kind, closed_port, f"/{KEY}"))
    with pytest.raises(errors.Unreachable, match=f"{closed_port} cannot be reached") as caught:
        model.complete("", HELLO)
    assert KEY not in all_that_shows(caught.value) + repr(model)


def test_a_key_in_the_path_is_not_quoted_back(connect, provider, kind):
    provider.base = f"/{KEY}"
    with pytest.raises(errors.Refused, match="No route") as caught:
        connect(kind, error(kind, 400, f"No route /{KEY}/chat")).complete("", HELLO)
    assert KEY not in all_that_shows(caught.value)


def test_a_timeout_counts_towards_the_cap(connect):
    hang = threading.Event()
    for kind in PROVIDERS:
        model = connect(kind, hang, timeout=0.1)
        with pytest.raises(errors.TimedOut, match="larger timeout"):
            model.complete("", HELLO)
        assert (model.bill, model.spent) == (0, model.calls[0].tokens)
    hang.set()


def test_an_interrupt_carries_none_of_the_sdks_frames(connect, monkeypatch):
    def interrupted(request, headers=KEY):
        raise KeyboardInterrupt

    model = connect("ollama", api_key=KEY)
    monkeypatch.setattr(model._adapter, "send", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        model.complete("", HELLO)
    assert KEY not in all_that_shows(caught.value)


def test_the_key_is_not_in_the_model_or_its_replies(connect, kind):
    model = connect(kind, Reply(f"You sent {KEY}."), api_key=KEY)
    assert lab.text_of(model.complete("", HELLO)) == "You sent [hidden]."
    assert KEY not in repr(model) + repr(vars(model)) + repr(pickle.dumps(model.calls))
    with pytest.raises(TypeError, match="Save the messages"):
        pickle.dumps(model)


def test_the_usual_variables_are_honoured(provider, kind, monkeypatch):
    names = {
        "ollama": "OLLAMA_HOST",
        "openai": "OPENAI_BASE_URL",
        "anthropic": "ANTHROPIC_BASE_URL",
    }
    url = provider.url(kind)
    monkeypatch.setenv(names[kind], url.removeprefix("http://") if kind == "ollama" else url)
    provider.script.append(error(kind, 401, "Who are you?"))
    with pytest.raises(errors.BadKey, match="wants a key, and none is set"):
        lab.connect(f"{kind}:tiny").complete("", HELLO)
    monkeypatch.setenv(f"{kind.upper()}_API_KEY", f"{KEY}\n")
    lab.connect(f"{kind}:tiny").complete("", HELLO)
    assert provider.keys[-1].removeprefix("Bearer ") == KEY


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("box", "http://box:11434"),
        (":9", "http://127.0.0.1:9"),
        ("[::1]", "http://[::1]:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:9", "http://127.0.0.1:9"),
        ("[::]:9", "http://[::1]:9"),
    ],
)
def test_short_forms_of_ollama_host(host, url):
    assert Access(host, None).completed(PROVIDERS["ollama"]).url == url


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
def test_the_providers_own_server_needs_a_key(provider, kind, monkeypatch):
    monkeypatch.setitem(PROVIDERS, kind, replace(PROVIDERS[kind], url=provider.url(kind)))
    monkeypatch.delenv(PROVIDERS[kind].url_variable)
    with pytest.raises(errors.BadKey, match=f"no key. Set {kind.upper()}_API_KEY"):
        lab.connect(f"{kind}:tiny")
    lab.connect(f"{kind}:tiny", api_key=KEY).complete("", HELLO)
    assert provider.requests == 1
    assert ("max_completion_tokens" in provider.bodies[0]) == (kind == "openai")


@pytest.mark.parametrize(
    ("spec", "options", "remedy"),
    [
        ("llama3.2:1b", {}, "Name the model as"),
        ("ollama:", {}, "Name the model as"),
        (None, {}, "Name the model as"),
        ("openai:m", {"max_tokens": 0}, "max_tokens must be a whole number, 1 or more"),
        ("openai:m", {"token_cap": "5"}, "token_cap must be"),
        ("openai:m", {"timeout": float("nan")}, "timeout must be"),
        ("openai:m", {"window": 5}, "no window option"),
        ("anthropic:m", {"temperature": 0}, "no temperature option"),
        ("openai:m", {"api_key": f"{KEY}\nmore"}, "Copy it again"),
        ("openai:m", {"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "no password"),
        ("openai:m", {"base_url": f"http://127.0.0.1/v1?key={KEY}"}, "no password"),
        ("openai:m", {"base_url": f"http://127.0.0.1:{KEY}"}, "should look like"),
        ("openai:m", {"base_url": KEY}, "should look like"),
    ],
)
def test_bad_arguments(spec, options, remedy):
    with pytest.raises(lab.ModelError, match=remedy) as caught:
        lab.connect(spec, **{"api_key": KEY, **options})
    assert KEY not in all_that_shows(caught.value)


def test_a_missing_sdk_is_named(kind, monkeypatch):
    monkeypatch.setitem(sys.modules, kind, None)
    with pytest.raises(errors.NotSetUp, match=f"%pip install {kind}`"):
        lab.connect(f"{kind}:tiny")


def test_the_default_cap_stops_a_runaway_loop(connect, provider):
    dear = Reply(usage={"prompt_eval_count": 24_000, "eval_count": 1_000})
    chat, model, messages = reference(5, "safe_chat"), connect("ollama", *[dear] * 9), []
    with pytest.raises(errors.CapReached, match="100,000 tokens are spent"):
        for _ in range(9):
            chat(model, messages, "Again!")
    assert provider.requests == len(model.calls) == 4
    model.token_cap = None
    assert chat(model, messages, "Again!") == "Noted."


def test_one_huge_request_is_not_sent(connect, provider):
    with pytest.raises(errors.CapReached):
        connect("ollama").complete("", [user("word " * 100_000)])
    assert provider.requests == 0


def test_no_sdk_loads_before_it_is_needed():
    code = "import sys, lab; print(*sys.modules); lab.connect; print(*sys.modules)"
    at_first, later = map(str.split, run([sys.executable, "-c", code], ROOT).stdout.splitlines())
    assert "lab.real" in set(later) - set(at_first)
    assert not set(PROVIDERS) & set(later)
