"""`lab` may hold no solution. So here the masters' solutions answer what a question shows."""

import re
from contextlib import suppress
from functools import cache

import pytest

from lab import ScriptedModel, chapters, forgetful, quiz, say, tool_request, tool_result, user
from lab.chapters.ch08_caching.standins import CachingModel
from tests.support.notebooks import cell, master, solutions

OURS = {each.id: each for chapter in chapters.ids() for each in quiz.of_chapter(chapter)}
ANSWERS = {}


def answers(id):
    return lambda function: ANSWERS.setdefault(id, function)


@cache
def reference(chapter):
    notebook, names = master(chapter), {}
    imports = re.sub(r"(?m)^lesson = .*", "", cell(notebook, "setup").source)
    exec("\n".join([imports, cell(notebook, "given").source, *solutions(chapter).values()]), names)
    return names


def numbers(text):
    return [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", text)]


def by_stated_sizes(names, fixed):
    """A request then has the size that the question gives it."""
    names["render_request"] = lambda system, messages, tools=(): messages
    names["count_tokens"] = lambda messages: fixed + sum(each["size"] for each in messages)


@answers("after-loading")
def after_loading(names, prompt, rows):
    model = ScriptedModel([forgetful()])
    old = names["Conversation"](model, "")
    exec("\n".join(line for (line,) in rows), {**names, "model": model, "old": old})
    return len(model.calls[-1].messages)


@answers("survives-the-trim")
def survives_the_trim(names, prompt, rows):
    window, room, system, *_ = numbers(prompt)
    by_stated_sizes(names, system)
    chat = [{"role": role, "size": int(size)} for _, role, size in rows[1:]]
    return names["count_tokens"](names["trim"]("", chat, window - room))


@answers("tokens-from-the-cache")
def tokens_from_the_cache(names, prompt, rows):
    def request(column):
        system, *texts = (row[column].ljust(500) for row in rows[1:] if row[column] != "(none)")
        return system, [say(text) if at % 2 else user(text) for at, text in enumerate(texts)]

    model, (system, messages) = CachingModel(), request(2)
    model.complete(*request(1))
    read = model.complete(system, messages)["usage"]["cache_read"]
    sizes = [names["count_tokens"](names["render_request"](system, messages[:n])) for n in range(9)]
    return sum(int(row[3]) for row in rows[1 : sizes.index(read) + 2])


@answers("owner-check")
def owner_check(names, prompt, rows):
    store, model = names["ConversationStore"](), ScriptedModel([forgetful()])
    ids = {id: store.create(owner) for owner, id in re.findall(r"(\w+) owns (\w+)", prompt)}
    for _, login, id, claim in rows[1:]:
        names["handle"](store, model, login, {"chat_id": ids[id], "user": claim, "text": "Hi."})
    return len(model.calls)


@answers("guard-asks")
def guard_asks(names, prompt, rows):
    tools = {n: {"trusted": t == "yes", "risk": r, "run": lambda: "Done."} for _, n, t, r in rows}
    chat, asked = [user("Go.")], []
    for id, name, *_ in rows[1:]:
        call, source = tool_request(id, name, {}), names["source_of"](chat, [], tools)
        result = names["run_guarded"](call, tools, source, lambda each: not asked.append(each))
        chat += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    return len(asked)


@answers("whole-turns")
def whole_turns(names, prompt, rows):
    budget, fixed, tools, *_ = numbers(prompt)
    by_stated_sizes(names, fixed + tools)
    chat = []
    for _, what, size in rows[1:]:
        content = [tool_result("t", "")] if "result" in what else what
        chat.append({"role": what.partition(":")[0], "content": content, "size": int(size)})
    return sum(each["size"] for each in names["fit"]("", [], chat, [], budget))


@answers("streams-kept")
def streams_kept(names, prompt, rows):
    kept = 0
    for _, words, last, end in rows[1:]:
        done = [{"type": "done", "reply": int(words)}] if "done" in end else []
        with suppress(ConnectionError):
            kept += names["read_stream"]([{"type": "text", "text": last}, *done], len)
    return kept


@pytest.mark.parametrize("id", ANSWERS)
def test_the_solution_gives_the_key(id, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(100):
        variant = OURS[id].variant(str(seed))
        names = reference(OURS[id].chapter)
        assert ANSWERS[id](names, variant.prompt, variant.exhibit.rows) == variant.key, seed
