"""Requests and replies, through the real SDKs, against the strict local server."""

import json
from copy import deepcopy

import pytest

import lab
from lab import ScriptedModel, say, text_of, tool_request, tool_result, user, validate
from lab.chapters.ch10_tools.shop import TOOLS, Shop
from tests.real.provider import VET, Raw, Reply, error
from tests.real.reference import reference

HELLO = [user("Hello")]
CUT = {"ollama": "length", "openai": "length", "anthropic": "max_tokens"}


def test_a_reply_and_the_log_are_those_of_the_stand_in(connect, kind):
    model, stand_in = connect(kind), ScriptedModel(["Noted."])
    reply = model.complete("Be brief.", HELLO)
    usage = {"input": 30, "cache_read": 0, "output": 5}
    assert reply == {**stand_in.complete("Be brief.", HELLO), "usage": usage}
    assert model.calls == [lab.Call("Be brief.", HELLO, [], reply)]
    assert (model.bill, model.spent) == (30, 35)
    assert "Noted." in lab.draw.calls(model).text
    with pytest.raises(lab.InvalidRequest, match="begins with the user"):
        model.complete("", [say("Hi")])


def test_the_reference_chat_sends_the_history_and_nothing_else(connect, provider, kind):
    chat, model, messages = reference(1, "chat"), connect(kind, Reply("Hi, Zoë.")), []
    assert chat(model, messages, "I am Zoë.") == "Hi, Zoë."
    messages[0]["mine"] = messages[1]["content"][0]["mine"] = "private"
    before = deepcopy(messages)
    chat(model, messages, "Who am I?")
    body, system = provider.bodies[1], "You are a helpful assistant."
    sent = [user("I am Zoë."), {"role": "assistant", "content": "Hi, Zoë."}, user("Who am I?")]
    if kind == "anthropic":
        assert (body["system"], body["messages"]) == (system, [sent[0], say("Hi, Zoë."), sent[2]])
    else:
        assert body["messages"] == [{"role": "system", "content": system}, *sent]
    assert body["model"] == "tiny:1b"
    assert messages[:2] == before


def test_the_local_server_is_strict(kind):
    body = {"model": "m", "messages": [{**user("Hi"), "usage": {}}]}
    with pytest.raises(AssertionError, match="usage"):
        VET[kind]({**body, "options": {}} if kind == "ollama" else body)


def test_the_later_chapters_solutions_work_unchanged(connect, kind, tmp_path):
    model = connect(kind)
    conversation = reference(4, "Conversation")(model, "Be brief.")
    conversation.ask("My code is 1234.")
    conversation.save(tmp_path / "chat.json")
    conversation = conversation.load(tmp_path / "chat.json", model)
    messages = conversation.messages
    reference(5, "redact")(messages, "1234")
    assert reference(5, "safe_chat")(model, messages, "And now?") == "Noted."
    assert len(reference(3, "turn_costs")("", messages)) == 2
    shorter = reference(7, "compact")(model, messages, 1)
    model.complete("", reference(6, "trim")("", [*shorter, user("Well?")], 500))
    store = reference(9, "ConversationStore")()
    assert reference(9, "handle")(store, model, "ada", {"text": "Hi"})["reply"] == "Noted."
    assert (conversation.total_tokens, len(model.calls)) == (35, 5)


def test_the_reference_agent_runs_tools(connect, provider, kind):
    asks = [("a", "read_order", {"order_id": "A1"}), ("b", "read_order", {"order_id": "G7"})]
    model = connect(kind, Reply("Let me look.", asks), Reply(None, [("c", "find_orders", {})]))
    messages = []
    assert reference(10, "run_agent")(model, messages, "Help!", Shop(), "Ada") == "Noted."
    assert [m["stop_reason"] for m in messages[1::2]] == ["tool_use", "tool_use", "end_turn"]
    assert validate(messages) == []
    body = provider.bodies[1]
    good, bad = "A1: one kettle, $40", "This customer has no such order."
    if kind == "anthropic":
        assert body["tools"] == TOOLS
        assert body["messages"][2]["content"] == [
            tool_result("a", good),
            tool_result("b", bad, True),
        ]
        return
    assert [each["function"]["parameters"] for each in body["tools"]] == [
        each["input_schema"] for each in TOOLS
    ]
    link = [{"tool_call_id": id} if kind == "openai" else {"tool_name": n} for id, n, _ in asks]
    assert body["messages"][3:] == [
        {"role": "tool", "content": good, **link[0]},
        {"role": "tool", "content": f"Error: {bad}", **link[1]},
    ]
    arguments = body["messages"][2]["tool_calls"][1]["function"]["arguments"]
    assert (json.loads(arguments) if kind == "openai" else arguments) == {"order_id": "G7"}


def test_words_before_a_tool_result_are_sent_after_it(connect, provider, kind):
    asked = {"role": "assistant", "content": [tool_request("a", "find_orders", {})]}
    mixed = {
        "role": "user",
        "content": [{"type": "text", "text": "Hurry."}, tool_result("a", "A1")],
    }
    connect(kind).complete("", [*HELLO, asked, mixed], [{**TOOLS[0], "mine": 1}])
    sent = json.dumps(provider.bodies[0])
    assert sent.index('"A1"') < sent.index("Hurry.")
    assert "mine" not in sent
    assert "system" not in sent


@pytest.mark.parametrize(
    ("kind", "usage"),
    [
        ("ollama", {"prompt_eval_count": 100, "prompt_eval_cached_count": 64, "eval_count": 7}),
        (
            "openai",
            {
                "prompt_tokens": 100,
                "completion_tokens": 7,
                "prompt_tokens_details": {"cached_tokens": 64, "cache_write_tokens": 30},
            },
        ),
        (
            "anthropic",
            {
                "input_tokens": 6,
                "cache_creation_input_tokens": 30,
                "cache_read_input_tokens": 64,
                "output_tokens": 7,
            },
        ),
    ],
)
def test_cached_tokens_are_a_part_of_the_input(connect, kind, usage):
    reply = connect(kind, Reply(usage=usage)).complete("", HELLO)
    assert reply["usage"] == {"input": 100, "cache_read": 64, "output": 7}


@pytest.mark.parametrize("kind", ["ollama", "openai"])
def test_usage_that_is_not_reported_is_estimated(connect, kind):
    reply = connect(kind, Reply(usage={})).complete("", HELLO)
    assert reply == ScriptedModel(["Noted."]).complete("", HELLO)


@pytest.mark.parametrize(
    ("kind", "theirs", "ours"),
    [
        ("ollama", "length", "window_full"),  # It stopped short of max_tokens.
        ("openai", "content_filter", "refusal"),
        ("anthropic", "refusal", "refusal"),
        ("anthropic", "stop_sequence", "end_turn"),
        ("anthropic", "pause_turn", "pause_turn"),
        ("anthropic", "model_context_window_exceeded", "window_full"),
    ],
)
def test_stop_reasons(connect, kind, theirs, ours):
    assert connect(kind, Reply(stop=theirs)).complete("", HELLO)["stop_reason"] == ours


def test_openais_refusal_is_the_replys_text(connect):
    body = Reply(None).openai()
    body["choices"][0]["message"]["refusal"] = "I can't help with that."
    reply = connect("openai", Raw(200, body)).complete("", HELLO)
    assert (text_of(reply), reply["stop_reason"]) == ("I can't help with that.", "refusal")


def test_empty_and_cut_off_replies_can_be_sent_back(connect, kind):
    half_a_refund = [("a", "refund", '{"amount": 4' if kind == "openai" else {"amount": 4})]
    script = [Reply(None), Reply(" \n"), Reply("Once up", stop=CUT[kind])]
    model = connect(kind, *script, Reply(None, half_a_refund, CUT[kind]), max_tokens=5)
    chat, messages = reference(1, "chat"), []
    said = [chat(model, messages, "Go on.") for _ in range(5)]
    assert said == ["(empty reply)", "(empty reply)", "Once up", "(empty reply)", "Noted."]
    stops = [message["stop_reason"] for message in messages[1::2]]
    assert stops == ["end_turn", "end_turn", "max_tokens", "max_tokens", "end_turn"]


def test_a_sloppy_tool_call_is_refused_by_dispatch_and_the_loop_goes_on(connect):
    asks = [("a", "find_orders", "{oops"), ("a", "find_orders", ""), (None, "find_orders", "[1]")]
    model, messages, shop = connect("openai", Reply(None, asks, "stop")), [], Shop()
    assert reference(10, "run_agent")(model, messages, "Help!", shop, "Ada") == "Noted."
    assert [result["is_error"] for result in messages[2]["content"]] == [True, False, True]


def test_options_reach_the_server(connect, provider):
    connect("ollama", max_tokens=9, window=512, temperature=0, seed=0).complete("", HELLO)
    connect("openai", max_tokens=9, temperature=0, seed=0).complete("", HELLO)
    connect("anthropic", max_tokens=9).complete("", HELLO)
    ollama, openai, anthropic = provider.bodies
    assert ollama["options"] == {"num_predict": 9, "num_ctx": 512, "temperature": 0, "seed": 0}
    assert (ollama["truncate"], ollama["shift"]) == (False, False)
    assert (openai["max_tokens"], openai["temperature"], openai["seed"]) == (9, 0, 0)
    assert anthropic["max_tokens"] == 9


def test_a_server_that_wants_the_newer_name_for_the_limit_gets_it(connect, provider):
    model = connect("openai", error("openai", 400, "Use 'max_completion_tokens' instead."))
    for _ in range(2):
        model.complete("", HELLO)
    limits = [[key for key in body if key.startswith("max")] for body in provider.bodies]
    assert limits == [["max_tokens"], ["max_completion_tokens"], ["max_completion_tokens"]]
