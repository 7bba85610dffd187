"""The exercise `Conversation`: the steps that it is put through."""

import json
from dataclasses import replace
from random import Random
from typing import Any

from lab._model.forgetful import forgetful
from lab._model.messages import Message, say, user
from lab.chapters.ch04_memory_is_a_file import windows
from lab.chapters.ch04_memory_is_a_file.exercises.conversation_faults import Moment, first_fault
from lab.checking import Case, File, Script, Task, samples

STUB = '''\
class Conversation:
    """One chat: its model, its system text, its messages, and the tokens that it has used."""

    def __init__(self, model, system):
        self.model = model
        self.system = system
        self.total_tokens = 0

    def ask(self, text):
        """Take one turn. Return the reply's text."""
        # This runs, but the object keeps nothing. Mend it, then work downwards.
        reply = self.model.complete(self.system, [user_message(text)])
        return text_of(reply)

    def history(self):
        """The messages so far, oldest first."""
        return []

    def reset(self):
        """Start a new chat, with the same system text."""

    def save(self, path):
        """Write this chat to a JSON file."""

    @classmethod
    def load(cls, path, model):
        """The chat that is saved in a file, ready to carry on with `model`."""
        return cls(model, SYSTEM)'''

HINTS = (
    "Go one check at a time. The starting object has a model, a system text and a total, but "
    "nowhere to keep the chat. Where did `Bot` make its list? Once you have one, `ask` is "
    "`chat` with `self.` in the right places, and one more line for the total.",
    "`history` and `reset` are a line each. For `save`, first make a dict with the layout's "
    "four keys, then write it as we wrote Ada's list. `load` runs that backwards: file, "
    "text, dict, object. `Path(path)` takes a string or a `Path`.",
    "`ask`: append the question, call with `self.system` and the list, append the reply, "
    'then `+=` both `reply["usage"]["input"]` and `reply["usage"]["output"]`.\n'
    '`save`: `json.dumps` with `ensure_ascii=False`; `write_text` with `encoding="utf-8"`.\n'
    "`load`:\n1. Read the text with the same encoding, and give it to `json.loads`.\n"
    "2. Unless its version is 1, raise the error.\n"
    "3. Make an object with `cls`, from `model` and the saved system text. Give it a name.\n"
    "4. Set that object's list and total from the saved ones, and return it.",
)

ASK = "What is my name?"
PIRATE = "You are a pirate."


def value_of(conversation: Any, name: str) -> Any:
    """`history` or `total_tokens`, whether it is a method or an attribute."""
    found = getattr(conversation, name)
    return found() if callable(found) else found


def state_of(conversation: Any) -> list[Any]:
    return [value_of(conversation, name) for name in ("history", "total_tokens")]


def new(who: str, system: str, model: str = "model") -> Case:
    return Case((Script([forgetful()], model), system), keep=who, look=state_of)


def ask(who: str, text: str, reply: str = "Noted.") -> Case:
    return Case((text,), reply, on=who, method="ask", look=state_of)


def introduce(who: str, name: str) -> Case:
    return ask(who, f"My name is {name}.")


def recall(who: str, name: str) -> Case:
    return ask(who, ASK, f"Your name is {name}.")


def reset(who: str) -> Case:
    return Case(on=who, method="reset", look=state_of)


def save(who: str, *, as_str: bool = False) -> Case:
    return Case((File("chat.json", as_str=as_str),), on=who, method="save", look=state_of)


def load(who: str, data: dict[str, Any], *, as_str: bool = False) -> Case:
    """Write `data` to the file, as someone might by hand, and load it with a model of its own."""
    file = File("chat.json", json.dumps(data, ensure_ascii=False, indent=1), as_str)
    return Case(
        (file, Script([forgetful()], f"{who}_model")),
        situation=f"The file was written by hand, with version {data['version']!r}.",
        raises="" if data["version"] == 1 else "ValueError",
        about=data,
        keep=who,
        method="load",
        look=lambda x: state_of(x) if hasattr(x, "ask") and not isinstance(x, type) else None,
    )


def saved(system: str, messages: list[Message], total: int, version: int = 1) -> dict[str, Any]:
    return {"version": version, "system": system, "messages": messages, "total_tokens": total}


def meeting(name: str) -> list[Message]:
    return [user(f"My name is {name}."), say("Pleased to meet you.")]


def on_windows(case: Case) -> Case:
    def call(target: Any, *args: Any) -> Any:
        with windows.default_encoding():
            return getattr(target, case.method)(*args)

    return replace(case, call=call)


def steps(*cases: Case) -> list[Case]:
    """A list on the class outlives a check. After a stranger's chat, it shows on the first run."""
    stranger = new("stranger", "Be brief.", "far_model"), ask("stranger", "This is another chat.")
    return [*(replace(case, probe=True) for case in stranger), *cases]


TASK = Task("Conversation", stub=STUB, hints=HINTS, seen=Moment)
TASK.expect(first_fault)


@TASK.check("asking", system=PIRATE, name="Ada", small_talk=[' I said "hello". '] * 2)
def asking(system: str, name: str, small_talk: list[str]) -> list[Case]:
    """`ask` sends its own system text and the whole chat, and `history` gives the messages."""
    chatter = [ask("talk", text) for text in small_talk]
    return steps(new("talk", system), introduce("talk", name), *chatter, recall("talk", name))


@TASK.check(
    "separate", system=PIRATE, other_system="You are a butler.", name="Ada", other_name="Grace"
)
def separate(system: str, other_system: str, name: str, other_name: str) -> list[Case]:
    """Conversations never mix, whether or not they share a model."""
    return steps(
        new("first", system),
        introduce("first", name),
        new("second", other_system),
        introduce("second", other_name),
        recall("first", name),
        new("third", system, "another_model"),
        recall("second", other_name),
        ask("third", ASK, "I don't know your name."),
    )


@TASK.check("meter", system=PIRATE, texts=["Hello.", "I keep bees.", "They swarmed in May."])
def meter(system: str, texts: list[str]) -> list[Case]:
    """`total_tokens` adds up the input and output of this conversation's calls."""
    return steps(
        new("first", system),
        *(ask("first", text) for text in texts),
        new("second", system),
        ask("second", texts[-1]),
        ask("first", texts[0]),
    )


@TASK.check("resetting", system=PIRATE, name="Ada", other_name="Grace")
def resetting(system: str, name: str, other_name: str) -> list[Case]:
    """`reset` empties the chat, and keeps the system text and the total."""
    return steps(
        new("talk", system),
        introduce("talk", name),
        reset("talk"),
        ask("talk", ASK, "I don't know your name."),
        reset("talk"),
        reset("talk"),
        introduce("talk", other_name),
        recall("talk", other_name),
    )


@TASK.check("saving", system=PIRATE, name="Ada", awkward='It\'s in "C:\\notes".\nI think.')
def saving(system: str, name: str, awkward: str) -> list[Case]:
    """`save` writes the chat as JSON, in the stated layout, and changes nothing."""
    return steps(
        new("talk", system),
        introduce("talk", name),
        save("talk"),
        ask("talk", awkward),
        save("talk", as_str=True),
        recall("talk", name),
        new("empty", system),
        save("empty"),
    )


@TASK.check("loading", system=PIRATE, name="Ada", other_name="Grace", total=500, version=2)
def loading(system: str, name: str, other_name: str, total: int, version: int) -> list[Case]:
    """`load` carries on from whatever the file says, and refuses another version."""
    return steps(
        load("talk", saved(system, meeting(name), total)),
        recall("talk", name),
        load("edited", saved(system, meeting(other_name), total), as_str=True),
        recall("edited", other_name),
        recall("talk", name),
        load("empty", saved(system, [], total + 1)),
        ask("empty", ASK, "I don't know your name."),
        load("other", saved(system, meeting(name), total, version)),
    )


@TASK.check("any-name", system="You run a café.", name="Zoë", other_name="美咲")
def any_name(system: str, name: str, other_name: str) -> list[Case]:
    """A name in any alphabet is readable in the file, and comes back from it unharmed."""
    return steps(
        new("talk", system),
        introduce("talk", name),
        on_windows(save("talk")),
        on_windows(load("loaded", saved(system, meeting(other_name), 60))),
        recall("loaded", other_name),
        on_windows(save("loaded")),
    )


@TASK.generate("loading", count=6, probes=steps())
def carrying_on(random: Random) -> list[Case]:
    """Any chat that could be saved. Its words are plain: `any-name` has the other alphabets."""
    system, text = (samples.text(random, awkward=False) for _ in range(2))
    messages = samples.turns(random, awkward=False)
    for reply in messages[1 :: random.choice([2, 4, 9])]:
        reply["usage"] = {"input": random.randint(20, 90), "cache_read": 0, "output": 9}
    return [load("talk", saved(system, messages, random.randint(0, 900))), ask("talk", text)]
