"""`readback chat`."""

import json
import os
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from lab import ScriptedModel, forgetful
from readback.cli import commands
from readback.learner.gathering import gather
from tests.real.provider import Reply, error
from tests.real.reference import reference, source_of
from tests.real.test_providers import THINKING, thinking
from tests.support.notebooks import ONE, ROOT, handout, save, solution

ADA, WHO = "My name is Ada.", "What is my name?"
SOUND = {"version": 1, "system": "", "messages": [], "total_tokens": 0}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("readback.cli.learning.DEFAULT_WORK", str(tmp_path / "work"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "harness", None)
    Path("harness.py").write_text(source_of(1), encoding="utf-8")


def chat(*lines, options=(), status=0):
    typed = "".join(f"{line}\n" for line in lines)
    done = CliRunner().invoke(
        commands, ["chat", *options], input=typed, catch_exceptions=False, color=True
    )
    assert done.exit_code == status, done.output
    return done.output


def on(provider):
    return ["--model", "ollama:tiny:1b", "--base-url", provider.url("ollama")]


def saved(name="a.json"):
    return json.loads(Path(name).read_bytes())


def test_a_gathered_harness_remembers_until_reset(tmp_path):
    Path("harness.py").unlink()
    assert "run `readback harness`" in chat(status=1)
    save(handout(chat=solution()), tmp_path / "work" / f"{ONE}.ipynb")
    gather(tmp_path / "work", tmp_path / "work" / "harness.py")
    said = chat(ADA, "", WHO, "/request", "/reset", WHO, "//help", "/help", "/quit", "Unread")
    expected = reference(4, "Conversation")(
        ScriptedModel([forgetful()]), "You are a helpful assistant."
    )
    for text in (ADA, WHO):
        expected.ask(text)
    usage = expected.messages[-1]["usage"]
    line = f"{usage['input']} in, {usage['output']} out; {expected.total_tokens} in total; 4 mess"
    assert line in said
    assert said.index("model> Your name is Ada.") < said.index("model> I don't know your name.")
    assert f'messages:\n{{"content": "{ADA}", "role": "user"}}' in said
    assert (said.count("model>"), said.count("/save FILE")) == (4, 1)


def test_saved_chats_go_to_chapter_4_and_back():
    conversation = reference(4, "Conversation")(ScriptedModel([forgetful()]), "Talk like a pirate.")
    conversation.ask("My name is Zoë.")
    conversation.save("from notebook.json")
    assert "Your name is Zoë." in chat('/load "from notebook.json"', WHO, "/save a.json")
    conversation.ask(WHO)
    assert vars(conversation.load("a.json", conversation.model)) == vars(conversation)


def test_a_file_is_replaced_only_after_a_yes():
    Path("a.json").write_text("mine")
    chat(ADA, "/save a.json", "", "/save a.json", "no", "/save a.json", status=1)
    assert Path("a.json").read_text() == "mine"
    chat(ADA, "/save a.json", "y")
    assert len(saved()["messages"]) == 2


@pytest.mark.parametrize(
    ("line", "content", "cause"),
    [
        ("/load b", "{", "is not JSON"),
        ("/load b", [], 'no "version"'),
        ("/load b", {**SOUND, "version": 2}, "has version 2"),
        ("/load b", {**SOUND, "total_tokens": "9"}, '"total_tokens" is missing, or is not'),
        ("/load b", {**SOUND, "messages": [{"role": "bot"}]}, "messages[0] has no 'content'"),
        ("/load c", "", "There is no file c"),
        ("/load", "", "Name a file"),
        ("/save .", "", "is a folder"),
        ("/save b/c", "", "does not exist"),
        ("/sav", "", "no command /sav"),
    ],
)
def test_a_bad_command_loses_nothing(line, content, cause):
    Path("b").write_text(content if isinstance(content, str) else json.dumps(content))
    assert cause in chat(ADA, line, "/save a.json", status=1)
    assert len(saved()["messages"]) == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def chat(:", "does not load: SyntaxError"),
        ("\nimport absent", "No module named 'absent' (line 2 of mine.py)"),
        ("chat = 1", "has no chat()"),
        ("def chat(model, messages, text):\n    1 / 0", "division by zero (line 2 of mine.py)"),
        ("def chat(model, messages, text): raise SystemExit", "failed: SystemExit"),
        ("def chat(model, messages, text): pass", "returned None"),
        ("def chat(model, messages, text): messages += [text]; return ''", "messages[0] is a str"),
    ],
)
def test_a_broken_harness_gets_its_cause(source, cause):
    Path("mine.py").write_text(source)
    assert cause in chat("Hi", options=["--harness", "mine.py"], status=1)


def test_bad_options():
    assert "Name the model as" in chat(options=["--model", "llama"], status=1)
    assert "--token-cap needs a real model" in chat(options=["--token-cap", "5"], status=1)


def test_a_failed_call_leaves_the_list_as_it_was(provider):
    cached = {"prompt_eval_count": 1200, "prompt_eval_cached_count": 1024, "eval_count": 3}
    provider.script += [Reply(), error("ollama", 500, "Oops"), Reply("Cut", [], "length", cached)]
    options = [*on(provider), "--max-tokens", "3"]
    said = chat("One", "Lost", "Two", "/save a.json", options=options, status=1)
    assert "It said: Oops" in said
    assert "cut off at the limit" in said
    assert "1,200 in (1,024 cached), 3 out; 1,238 in total" in said
    assert [each["content"] for each in saved()["messages"][::2]] == ["One", "Two"]


def test_thinking_is_sent_back_after_save_and_load(provider):
    options = ["--model", "anthropic:m", "--base-url", provider.url("anthropic")]
    provider.script += [thinking(), Reply("Half a", stop="abort")]
    assert "unfinished" not in chat(ADA, "/save a.json", options=options)
    assert "unfinished. Its stop reason is: abort" in chat("/load a.json", WHO, options=options)
    assert provider.bodies[1]["messages"][1]["content"][0] == THINKING


def test_a_reply_cannot_steer_the_terminal(provider):
    text = "\x1b]0;title\x07\x9b2J\r\u202e[bold]é👩‍🔬[/]\nyou> fake"
    provider.script.append(Reply(text))
    printing = source_of(1).replace("return text_of(reply)", "print(r := text_of(reply)); return r")
    Path("harness.py").write_text(printing, encoding="utf-8")
    said = chat("Hi", "Again", "/request", "/save a.json", options=on(provider))
    assert "model> \\x1b]0;title\\x07\\x9b2J\\r\\u202e[bold]é👩‍🔬[/]\n       you> fake" in said
    assert not any(each in said for each in ("\x1b]", "\x07", "\x9b", "\r", "\u202e"))
    assert saved()["messages"][1]["content"][0]["text"] == text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_in_a_real_terminal(provider):
    import pexpect

    class Hang(threading.Event):
        def wait(self, seconds):
            terminal.sendintr()
            return super().wait(seconds)

    provider.script += [Reply("Hello."), hang := Hang()]
    arguments = ["-m", "readback", "chat", *on(provider)]
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    with pexpect.spawn(sys.executable, arguments, env=env, timeout=120) as terminal:
        for line, answer in [("Hi", "Hello."), ("Lost", "Stopped."), ("/save a.json", "Saved 2")]:
            terminal.expect_exact("you> ")
            terminal.sendline(line)
            terminal.expect_exact(answer)
        hang.set()
        terminal.expect_exact("you> ")
        terminal.sendeof()
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0
