"""The exercise `Conversation`: its stub, checks and hints."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from lab.chapters.ch04_memory_is_a_file import windows
from lab.chapters.ch04_memory_is_a_file.moments import moments
from lab.chapters.ch04_memory_is_a_file.playing import play
from lab.chapters.ch04_memory_is_a_file.steps import Ask, Load, New, Reset, Save, Step
from lab.chapters.ch04_memory_is_a_file.verdicts import fault
from lab.checking import Check, Exercise, Failure, Trace
from lab.messages import say, user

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

ASK = "What is my name?"


def introduce(who: str, name: str) -> Ask:
    return Ask(who, f"My name is {name}.")


def recall(who: str, name: str) -> Ask:
    return Ask(who, ASK, f"Your name is {name}.")


def typed_file(system: str, name: str, total: int, version: int = 1) -> dict[str, Any]:
    """A saved chat of one turn, as someone might type it."""
    messages = [user(f"My name is {name}."), say("Pleased to meet you.")]
    return {"version": version, "system": system, "messages": messages, "total_tokens": total}


def asking(system: str, name: str, small_talk: list[str]) -> list[Step]:
    chatter = [Ask("talk", text) for text in small_talk]
    return [New("talk", system), introduce("talk", name), *chatter, recall("talk", name)]


def two_chats(system: str, other_system: str, name: str, other_name: str) -> list[Step]:
    return [
        New("first", system),
        introduce("first", name),
        New("second", other_system),
        introduce("second", other_name),
        recall("first", name),
        New("third", system, model="another model"),
        recall("second", other_name),
        Ask("third", ASK, "I don't know your name."),
    ]


def metering(system: str, texts: list[str]) -> list[Step]:
    return [
        New("first", system),
        *(Ask("first", text) for text in texts),
        New("second", system),
        Ask("second", texts[-1]),
        Ask("first", texts[0]),
    ]


def resetting(system: str, name: str, other_name: str) -> list[Step]:
    return [
        New("talk", system),
        introduce("talk", name),
        Reset("talk"),
        Ask("talk", ASK, "I don't know your name."),
        Reset("talk"),
        Reset("talk"),
        introduce("talk", other_name),
        recall("talk", other_name),
    ]


def saving(system: str, name: str, awkward: str) -> list[Step]:
    return [
        New("talk", system),
        introduce("talk", name),
        Save("talk"),
        Ask("talk", awkward),
        Save("talk", as_str=True),
        recall("talk", name),
        New("empty", system),
        Save("empty"),
    ]


def loading(system: str, name: str, other_name: str, total: int, version: int) -> list[Step]:
    return [
        Load("talk", typed_file(system, name, total)),
        recall("talk", name),
        Load("edited", typed_file(system, other_name, total), as_str=True),
        recall("edited", other_name),
        recall("talk", name),
        Load("empty", {**typed_file(system, name, total + 1), "messages": []}),
        Ask("empty", ASK, "I don't know your name."),
        Load("other", typed_file(system, name, total, version)),
    ]


def any_name(system: str, name: str, other_name: str) -> list[Step]:
    return [
        New("talk", system),
        introduce("talk", name),
        Save("talk"),
        Load("loaded", typed_file(system, other_name, 60)),
        recall("loaded", other_name),
        Save("loaded"),
    ]


def check(
    name: str,
    sentence: str,
    plan: Callable[..., list[Step]],
    values: dict[str, Any],
    *,
    metered: bool = False,
    as_on_windows: bool = False,
) -> Check:
    """A check that plays a plan, and fails at the first step that goes wrong."""

    def scenario(kind: Any, **chosen: Any) -> Trace:
        with windows.default_encoding() if as_on_windows else nullcontext():
            return play(kind, plan(**chosen))

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        faults = (fault(moment, metered=metered) for moment in moments(trace, plan(**chosen)))
        return next(filter(None, faults), None)

    return Check(name, sentence, scenario, verdict, values)


PIRATE = "You are a pirate."

CONVERSATION = Exercise(
    name="Conversation",
    stub=STUB,
    checks=(
        check(
            "asking",
            "`ask` sends its own system text and the whole chat, and `history` gives the messages.",
            asking,
            {"system": PIRATE, "name": "Ada", "small_talk": [' I said "hello". '] * 2},
        ),
        check(
            "separate",
            "Conversations never mix, whether or not they share a model.",
            two_chats,
            {
                "system": PIRATE,
                "other_system": "You are a butler.",
                "name": "Ada",
                "other_name": "Grace",
            },
        ),
        check(
            "meter",
            "`total_tokens` adds up the input and output of this conversation's calls.",
            metering,
            {"system": PIRATE, "texts": ["Hello.", "I keep bees.", "They swarmed in May."]},
            metered=True,
        ),
        check(
            "resetting",
            "`reset` empties the chat, and keeps the system text and the total.",
            resetting,
            {"system": PIRATE, "name": "Ada", "other_name": "Grace"},
        ),
        check(
            "saving",
            "`save` writes the chat as JSON, in the stated layout, and changes nothing.",
            saving,
            {"system": PIRATE, "name": "Ada", "awkward": 'It\'s in "C:\\notes".\nI think.'},
        ),
        check(
            "loading",
            "`load` carries on from whatever the file says, and refuses another version.",
            loading,
            {"system": PIRATE, "name": "Ada", "other_name": "Grace", "total": 500, "version": 2},
            metered=True,
        ),
        check(
            "any-name",
            "A name in any alphabet is readable in the file, and comes back from it unharmed.",
            any_name,
            {"system": "You run a café.", "name": "Zoë", "other_name": "美咲"},
            as_on_windows=True,
        ),
    ),
    hints=(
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
    ),
)
