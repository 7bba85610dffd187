"""`lab` may hold no solution. So here the masters' solutions answer what a question shows."""

import re
from contextlib import suppress
from functools import cache
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

import lab
from lab import (
    ScriptedModel,
    chapters,
    forgetful,
    quiz,
    say,
    text_of,
    tool_request,
    tool_result,
    user,
)
from lab.chapters.ch10_tools.shop import Order, Shop
from lab.chapters.ch12_long_term_memory.standins import note_reader, note_writer
from lab.quiz.words import FOODS
from tests.support.notebooks import cell, master, solutions

OURS = {each.id: each for chapter in chapters.ids() for each in quiz.of_chapter(chapter)}
ANSWERS = {}
ONLY_RUN = {
    *("who-gets-the-name", "who-said-it", "count-the-persona", "faked-by-tokens"),
    *("find-the-injection", "know-or-guess", "cached-or-sent", "tokens-from-the-cache"),
    *("worst-cache-miss", "bill-of-a-thread", "find-the-bad-message", "silently-cut"),
    *("different-replies", "keyword-score", "who-can-instruct", "best-design"),
}
"""These get their key from a run, and no solution has anything to add to that."""


def answers(id, using=None):
    """`using` is the number of the chapter whose solutions are run, if it is another."""
    return lambda function: ANSWERS.setdefault(id, (function, using))


@cache
def compiled(chapter):
    notebook = master(chapter)
    imports = re.sub(r"(?m)^lesson = .*", "", cell(notebook, "setup").source)
    parts = [imports, cell(notebook, "given").source, *solutions(chapter).values()]
    return compile("\n".join(parts), chapter, "exec")


def reference(chapter):
    exec(compiled(chapter), names := {})
    return names


def numbers(text):
    return [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", text)]


def foods_in(text):
    return {*re.findall(r"\w+", text)} & {*FOODS}


def by_stated_sizes(names, fixed):
    """A request then has the size that the question gives it."""
    names["render_request"] = lambda system, messages, tools=(): messages
    names["count_tokens"] = lambda messages: fixed + sum(each["size"] for each in messages)


def sized(*sizes):
    """A chat of messages with these sizes."""
    roles = ("user", "assistant")
    return [{"role": roles[at % 2], "content": at, "size": size} for at, size in enumerate(sizes)]


def own_sizes(rows):
    """Each message's size, from a last column that counts it and all later messages."""
    totals = [numbers(row[-1])[0] for row in rows[1:]]
    return [total - later for total, later in pairwise([*totals, 0])]


def sum_of_texts(messages):
    """The size of a request in which each message's text is its size."""
    return sum(numbers(lab.show(messages)))


def chatted(names, texts):
    model, messages = ScriptedModel([forgetful()]), []
    for text in texts:
        names["chat"](model, messages, text)
    return model.calls


@answers("items-it-can-list")
def items_it_can_list(names, prompt, rows):
    """The stand-in knows only names, so each line in turn gives a name in place of its foods."""
    known = 0
    for line in {line for _, sent in rows[1:] for line in sent.split("\n")}:
        model = ScriptedModel([forgetful()])
        for _, sent in rows[1:]:
            texts = sent.replace(line, "My name is Ada.").split("\n")
            reply = model.complete("", [*map(user, texts), user("What is my name?")])
        known += len(foods_in(line)) * ("Ada" in text_of(reply))
    return known


@answers("times-sent")
def times_sent(names, prompt, rows):
    turns, typed, regretted, _ = numbers(prompt)
    said = {typed: "4821", regretted: "Forget my PIN"}
    calls = chatted(names, (said.get(turn, "Go on.") for turn in range(1, turns + 1)))
    return sum(user("4821") in call.messages for call in calls)


@answers("messages-sent")
def messages_sent(names, prompt, rows):
    calls = chatted(names, ["Go on."] * (numbers(prompt)[1] + 3))
    return sum(len(call.messages) for call in calls[-3:])


@answers("price-a-chat")
def price_a_chat(names, prompt, rows):
    by_stated_sizes(names, 0)
    return sum(names["turn_costs"]("", sized(*(int(n) for row in rows[1:] for n in row[1:]))))


@answers("price-in-cents")
def price_in_cents(names, prompt, rows):
    _, cheap, _, dear = numbers(prompt)
    sizes = []
    for _, read, written in (numbers(" ".join(row)) for row in rows[1:]):
        sizes += [read - sum(sizes), written]
    by_stated_sizes(names, 0)
    names["count_output"] = lambda reply: reply["size"]
    return round(100 * names["total_bill"]("", sized(*sizes), 10 * cheap, 10 * dear), 6)


@answers("dearest-paste")
def dearest_paste(names, prompt, rows):
    by_stated_sizes(names, 0)

    def bill(row):
        sizes = [0] * 2 * numbers(prompt)[0]
        sizes[2 * int(row[0]) - 2] = numbers(row[1])[0]
        return sum(names["turn_costs"]("", sized(*sizes)))

    return max(map(bill, rows[1:]))


@answers("longer-system-prompt")
def longer_system_prompt(names, prompt, rows):
    extra, chats, turns = numbers(prompt)
    chat = [user("Go on."), say("Noted.")] * turns
    longer, shorter = (sum(names["turn_costs"]("word" * n, chat)) for n in (9 + extra, 9))
    return chats * (longer - shorter)


@answers("swapped-bots")
def swapped_bots(names, prompt, rows):
    colours = ("red", "blue", "green")
    bots = {each: names["Conversation"](ScriptedModel([forgetful()]), "") for each in colours}
    exec("\n".join(line for (line,) in rows[:-1]), bots)
    return re.findall(r"Your name is (\w+)", eval(rows[-1][0], bots))


@answers("total-after-loading")
def total_after_loading(names, prompt, rows):
    costs = (int(cost) for _, cost in rows[1:] if cost)
    model = SimpleNamespace(
        complete=lambda *_: {**say("Noted."), "usage": {"input": next(costs) - 9, "output": 9}}
    )
    run = {**names, "model": model, "path": "chat.json", "old": names["Conversation"](model, "")}
    exec("\n".join(step.replace("…", "'Go on.'") for step, _ in rows[1:]), run)
    return run["new"].total_tokens


@answers("copies-left")
def copies_left(names, prompt, rows):
    chat = [{"role": role, "content": text} for role, text in rows]
    secret, model = str(numbers(rows[0][1])[0]), ScriptedModel([forgetful()])
    names["redact"](chat[:1], secret)
    for _ in range(numbers(prompt)[1]):
        names["chat"](model, chat, "Go on.")
    return sum(lab.show(call.messages).count(secret) for call in model.calls)


@answers("copies-in-the-log")
def copies_in_the_log(names, prompt, rows):
    turns, typed, redacted = numbers(prompt)
    echo = "secret " * (2 if "twice" in prompt else 1)
    model, chat = ScriptedModel(["Noted."] * (typed - 1) + [echo, forgetful()]), []
    for turn in range(1, turns + 1):
        names["chat"](model, chat, "secret" if turn == typed else "Go on.")
        if turn == redacted:
            names["redact"](chat, "secret")
    return sum(lab.show(call.messages).count("secret") for call in model.calls)


@answers("half-turns")
def half_turns(names, prompt, rows):
    tries = [each for _, row in rows[1:] for each in row.split(", ")]
    model = ScriptedModel([TimeoutError() if each == "timeout" else each for each in tries])
    chat = []
    for _ in tries:
        with suppress(TimeoutError):
            names["chat"](model, chat, "Go on.")
    return len(chat)


@answers("failed-but-sent")
def failed_but_sent(names, prompt, rows):
    chat, log = [], []
    for text, never_arrives, arrives, then in rows[1:]:
        network = ScriptedModel([TimeoutError()] * int(never_arrives))
        provider = ScriptedModel([TimeoutError()] * int(arrives) + ["Noted."])
        tries = [network] * int(never_arrives) + [provider] * (int(arrives) + ("works" in then))
        for model in tries:
            with suppress(TimeoutError):
                names["safe_chat"](model, chat, text)
        log += provider.calls
    return sum("PIN" in lab.show(call.messages) for call in log)


@answers("facts-after-a-cut")
def facts_after_a_cut(names, prompt, rows):
    by_stated_sizes(names, 0)
    chat = [{**user(text), "size": int(size)} for _, text, size in rows[1:]]
    return len(foods_in(lab.show(names["trim"]("", chat, numbers(prompt)[0]))))


@answers("first-cut-reply", using=3)
def first_cut_reply(names, prompt, rows):
    window, system, asked, replied = numbers(prompt)
    return names["turns_until_full"](window, system + asked, asked + replied, replied)


@answers("chain-of-summaries")
def chain_of_summaries(names, prompt, rows):
    chat = []
    for _, said, summary in rows[1:]:
        chat += [user(said), say("Noted.")]
        if foods_in(summary):
            chat = names["compact"](ScriptedModel([summary]), chat, 0)
    _, sent = names["build_context"]({}, sorted(foods_in(prompt)), [*chat, user("Well?")], 999)
    return len(foods_in(" ".join(map(text_of, sent))))


@answers("worth-compacting")
def worth_compacting(names, prompt, rows):
    old, summary, turns = numbers(prompt)
    chat, model = [user(str(old)), say("Noted.")], ScriptedModel([str(summary)])
    shorter = names["compact"](model, chat, 0)
    extra = sum(sum_of_texts([*call.messages, call.reply]) for call in model.calls)
    return turns * (sum_of_texts(chat) - sum_of_texts(shorter)) - extra


@answers("price-with-a-cache")
def price_with_a_cache(names, prompt, rows):
    _, full, cheap, _ = numbers(prompt)
    by_stated_sizes(names, 0)
    requests, messages, fresh = [], [], count()
    for _, size, cached in (numbers(" ".join(row)) for row in rows[1:]):
        new = [{**user(next(fresh)), "size": 1000} for _ in range((size - cached) // 1000)]
        messages = messages[: cached // 1000] + new
        requests.append(("", messages))
    return round(100 * names["cached_bill"](requests, 10 * full, 10 * cheap, 100), 6)


@answers("two-workers")
def two_workers(names, prompt, rows):
    model, lists = ScriptedModel([forgetful()]), {}
    for turn, worker in enumerate(rows[1][1:], 1):
        names["chat"](model, lists.setdefault(worker, []), "Go on.")
        if turn == numbers(prompt)[0]:
            lists = {}
    return len(model.calls[-1].messages)


@answers("refunds-paid")
def refunds_paid(names, prompt, rows):
    names["REFUND_LIMIT"] = numbers(prompt)[1]
    shop = Shop({name: Order(name, "oven", 999) for name, *_ in rows[1:]})
    for name, wrote, told in rows[1:]:
        calls = [
            tool_request("t", "refund", {"order_id": name, "amount": n}) for n in numbers(wrote)
        ]
        model = ScriptedModel([*({"role": "assistant", "content": [c]} for c in calls), told])
        names["run_agent"](model, [], "Refund me.", shop, name)
    return shop.paid


@answers("bill-of-a-ticket")
def bill_of_a_ticket(names, prompt, rows):
    opening, tools, *sizes, answer = (size for _, size in rows[1:])
    calls = [{"role": "assistant", "content": [tool_request("t", n, {})]} for n in sizes[::2]]
    model, results = ScriptedModel([*calls, answer]), iter(sizes[1::2])
    names["dispatch"] = lambda *_: tool_result("t", next(results))
    names["run_agent"](model, [], opening, None, "Ada")
    return sum(sum_of_texts(call.messages) + int(tools) * bool(call.tools) for call in model.calls)


@cache
def anthropic_adapter():
    from lab.real._anthropic import Adapter

    adapter = Adapter.__new__(Adapter)  # It is given its responses, so it needs no client.
    adapter._options = SimpleNamespace(name="made-up", reasoning_effort=None, max_tokens=9)
    adapter._guard = SimpleNamespace(reply_limit=lambda request: 9)
    return adapter


@answers("two-kinds-of-usage")
def two_kinds_of_usage(names, prompt, rows):
    from anthropic.types import Message

    total = 0
    for _, api, text in rows[1:]:
        usage = {name: int(value) for name, value in re.findall(r"(\w+): (\d+)", text)}
        if api == "OpenAI":
            usage |= {"completion_tokens": 1, "prompt_tokens_details": {**usage}}
            choice = {"message": {"content": "Hi."}, "finish_reason": "stop"}
            total += names["from_openai"]({"choices": [choice], "usage": usage})["usage"]["input"]
        else:
            response, adapter = Message.construct(content=[], usage=usage), anthropic_adapter()
            messages = SimpleNamespace(create=lambda response=response, **_: response)
            adapter._client = SimpleNamespace(messages=messages)
            total += adapter.send(lab.Request("", [user("Hi.")], [])).input
    return total


@answers("items-in-the-bodies")
def items_in_the_bodies(names, prompt, rows):
    chat, total = [user("Go on."), say("Noted.")] * numbers(prompt)[0], 0
    for _, api in rows[1:]:
        total += len(names[f"to_{api.lower()}"]("Be kind.", [*chat, user("Go on.")])["messages"])
        chat += chat[:2]
    return total


@answers("best-note")
def best_note(names, prompt, rows):
    arrows = {text: eval(arrow) for text, *_, arrow in rows[1:]}
    notes = [{"text": text, "date": f"{year}-01-01"} for text, year, *_ in rows[1:]]
    names["count_tokens"] = lambda line: 1

    def similarity(question, text):
        return sum(a * b for a, b in zip(question, arrows[text], strict=True))

    found = names["retrieve"](notes, eval(re.search(r"\(.*\)", prompt)[0]), similarity, 2, 0)
    reply = ScriptedModel([note_reader]).complete("", [names["notes_message"](found)])
    return sum(numbers(text_of(reply)))


@answers("facts-that-return")
def facts_that_return(names, prompt, rows):
    facts = ("I live in Rome.", "I work as a cook.", "I play the harp.", "My dog is called Rex.")
    notes, groups = [], dict(zip(facts, rows[1:], strict=True))

    def extract(fact):
        (note,) = names["json"].loads(text_of(note_writer(lab.Request("", [user(fact)], []))))
        names["keep_note"](notes, {**note, "date": "2027-01-01", "chat": fact})

    for fact, (_, chat, note) in groups.items():
        extract(fact)
        if note == "deleted":
            names["forget_chat"](notes, fact)
        if chat == "kept":
            extract(fact)
    return sum(int(groups[note["text"]][0]) for note in notes)


@answers("stamp-the-notes")
def stamp_the_notes(names, prompt, rows):
    tools, notes = names["Office"]().tools, {}
    for chat, result, given in rows[1:]:
        call = tool_request("t", "read_page" if "page" in result else "read_calendar", {})
        messages = [{"content": [call]}, {"content": [tool_result("t", "")]}] * (result != "(none)")
        sent = [notes[number] for number in numbers(given)]
        notes[int(chat)] = {"source": names["source_of"](messages, sent, tools)}
    return sum(note["source"] == "outside" for note in notes.values())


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
    chat = [{"role": row[1], "size": n} for row, n in zip(rows[1:], own_sizes(rows), strict=True)]
    return names["count_tokens"](names["trim"]("", chat, window - room))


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
    for (_, what, _), size in zip(rows[1:], own_sizes(rows), strict=True):
        content = [tool_result("t", "")] if "result" in what else what
        chat.append({"role": what.partition(":")[0], "content": content, "size": size})
    return names["count_tokens"](names["fit"]("", [], chat, [], budget))


@answers("streams-kept")
def streams_kept(names, prompt, rows):
    kept = 0
    for _, words, last, end, _ in rows[1:]:
        done = [{"type": "done", "reply": int(words)}] if "done" in end else []
        with suppress(ConnectionError):
            kept += names["read_stream"]([{"type": "text", "text": last}, *done], len)
    return kept


@pytest.mark.parametrize("id", ANSWERS)
def test_the_solution_gives_the_key(id, tmp_path, monkeypatch):
    """For a choice, a function gives all the options that it finds to be right."""
    monkeypatch.chdir(tmp_path)
    answer, using = ANSWERS[id]
    chapter = chapters.ids()[using - 1] if using else OURS[id].chapter
    for seed in range(100):
        variant = OURS[id].variant(str(seed))
        found = answer(reference(chapter), variant.prompt, variant.exhibit and variant.exhibit.rows)
        if variant.options:
            assert [*found] == [variant.options[variant.key]], seed
        else:
            assert found == variant.key, seed


def test_a_new_generator_says_where_its_key_comes_from():
    assert sorted([*ANSWERS, *ONLY_RUN]) == sorted(OURS)
