"""The exercise `ConversationStore`."""

from random import Random
from typing import Any

from lab._model.messages import Message, say, user
from lab.checking import Case, Findings, Kept, Seen, Task, attempt, compare_values, differ, pairs

STUB = '''\
class ConversationStore:
    """Many chats, each under an id, and each for its owner alone."""

    def __init__(self):
        # This runs, but everybody's coat goes on the one hook. Mend it.
        self.messages = []

    def create(self, owner):
        """Start an empty chat for `owner`. Return its id."""
        return "chat-1"

    def read(self, owner, chat_id):
        """A copy of the chat's list of messages."""
        return self.messages

    def append(self, owner, chat_id, message):
        """Put one message on the end of the chat."""
        self.messages.append(message)

    def delete(self, owner, chat_id):
        """Remove the chat."""'''

HINTS = (
    "Given an id, the store must be able to find two things: whose chat it is, and what is "
    "in it. What would you keep in `self` to look those up?",
    "Keep a dict from each id to that chat's owner and list. Three methods begin with the "
    "same test, so give it a method of its own: it raises `KeyError` unless the id is there "
    "and the owner matches. Looking up a missing key in a dict already raises `KeyError`.",
    "1. `__init__` makes an empty dict.\n2. `create` makes an id with `secrets.token_hex(8)`, "
    "files the owner and a new empty list under it, and returns the id.\n3. Your extra "
    "method looks the id up, raises if the owner differs, and returns the stored list.\n"
    "4. `read` returns a copy of that list, and `append` adds to the list itself.\n"
    "5. `delete` calls the extra method too, and then removes the id with `del`.",
)

SCRIBBLE = user("This was added to the list that `read` returned.")


class Step(Seen):
    """One call of a method. `case.about` says what it is there to find out."""

    @property
    def other_ids(self) -> list[Any]:
        return [each.result for each in self.earlier if each.case.method == "create"]

    @property
    def is_wrong_read(self) -> bool:
        return self.case.method == "read" and not self.error and bool(self.wrong_result())

    def accepted(self, about: str) -> bool:
        return self.case.about == about and bool(self.case.raises) and not self.error

    @property
    def other_wording(self) -> str:
        """How the same refusal read before the chat was deleted, if it read differently."""
        twins = [each for each in self.earlier if each.case == self.case and each.error]
        was = twins[-1].error["message"] if twins and self.raised("KeyError") else None
        return "" if was is None or was == self.error["message"] else was or "(nothing)"


TASK = Task("ConversationStore", stub=STUB, hints=HINTS, seen=Step)


def do(method: str, *args: Any, on: str = "store", **more: Any) -> Case:
    return Case(args, on=on, method=method, **more)


def started(owner: str, chat: str, *messages: Message) -> list[Case]:
    appends = (do("append", owner, Kept(chat), message) for message in messages)
    return [do("create", owner, keep=chat), *appends]


def refused(owner: str, chat: Kept | str, about: str) -> list[Case]:
    tries = ("read",), ("append", user("Let me in.")), ("delete",)
    return [do(name, owner, chat, *more, raises="KeyError", about=about) for name, *more in tries]


@TASK.check("keeping", owner="ada", other="grace", texts=["My name is Ada.", "Hello?", "Hello?"])
def keeping(owner: str, other: str, texts: list[str]) -> list[Case]:
    """Each chat has its own id and its own messages, and `read` returns a copy."""
    said = [message for text in texts for message in (user(text), say("Noted."))]
    aside, hello, first = user("Another matter."), user(f"I am {other}."), Kept("first")
    late = say("One more thing.") | {"stop_reason": "end_turn"}
    return [
        Case(keep="store"),
        *started(owner, "first"),
        do("read", owner, first, want=[], keep="copy"),
        do("append", SCRIBBLE, on="copy"),
        do("read", owner, first, want=[]),
        *(do("append", owner, first, each) for each in [*said, said[-1]]),
        *started(other, "theirs", hello),
        *started(owner, "second", aside),
        do("append", owner, first, late),
        do("read", other, Kept("theirs"), want=[hello]),
        do("read", owner, Kept("second"), want=[aside]),
        do("read", owner, first, want=[*said, said[-1], late], keep="copy"),
        do("append", SCRIBBLE, on="copy"),
        do("read", owner, first, want=[*said, said[-1], late]),
    ]


@TASK.check(
    "owners", owner="ada", stranger="mallory", text="My door code is 4417.", made_up="abc123"
)
def owners(owner: str, stranger: str, text: str, made_up: str) -> list[Case]:
    """Somebody else's id, or an unknown one, raises `KeyError` and changes nothing."""
    chat, holds = Kept("chat"), [user(text)]
    return [
        Case(keep="store"),
        *started(owner, "chat", *holds),
        *started(stranger, "theirs"),
        do("read", owner, chat, want=holds),
        *refused(stranger, chat, "stranger"),
        do("read", owner, chat, want=holds, about="after a refusal"),
        *refused(owner, f"made-up-{made_up}", "made up"),
        Case(keep="another"),
        do("read", owner, chat, on="another", raises="KeyError", about="two stores"),
        do("read", owner, chat, want=holds, about="two stores"),
        do("delete", owner, chat),
        *refused(stranger, chat, "stranger"),
    ]


@TASK.check("deleting", owner="ada", other="grace", text="My door code is 4417.")
def deleting(owner: str, other: str, text: str) -> list[Case]:
    """A deleted chat is gone, the others stay, and no id is given out twice."""
    rest = [(owner, "second", user("Keep this one.")), (other, "theirs", user(f"I am {other}."))]

    def reads(about: str) -> list[Case]:
        return [do("read", who, Kept(chat), want=[said], about=about) for who, chat, said in rest]

    return [
        Case(keep="store"),
        *started(owner, "first", user(text)),
        *(case for each in rest for case in started(*each)),
        *reads(""),
        do("delete", owner, Kept("first")),
        *refused(owner, Kept("first"), "deleted"),
        *reads("after a deletion"),
        *started(owner, "new"),
        do("read", owner, Kept("new"), want=[]),
        do("delete", owner, Kept("new")),
        *refused(owner, Kept("new"), "deleted"),
        *started(owner, "last"),
    ]


def outcomes(make: Any, calls: list[str]) -> list[str]:
    """What each call led to on a new store. Ids differ from run to run, so chats have numbers."""
    store, ids, told = make(), list[Any](), []
    for at, (method, owner, *chat) in enumerate(map(str.split, calls)):
        args: list[object] = [ids[int(each)] for each in chat]
        if method == "append":
            args.append(user(f"Call {at}."))
        result, error = attempt(getattr(store, method), owner, *args).values()
        if error and "Exception" not in error["kinds"]:
            getattr(store, method)(owner, *args)  # It was stopped, which the card has to say.
        if method == "create":
            ids, result = [*ids, result], "an old id" if result in ids else "a new id"
        result = result if method in ("create", "read") else "done"
        kind = error and ("KeyError" if "KeyError" in error["kinds"] else error["type"])
        told.append(f"{calls[at]}: {kind or (pairs(result) if method == 'read' else result)}")
    return told


@TASK.generate("deleting", count=6)
def any_calls(random: Random) -> Case:
    calls, made = ["create al"], 1
    for method in random.choices(
        ["create", "read", "append", "delete"], [2, 3, 3, 2], k=random.randint(4, 24)
    ):
        chat = "" if method == "create" else random.randrange(made)
        calls.append(f"{method} {random.choice(['al', 'al', 'alma'])} {chat}".strip())
        made += method == "create"
    situation = "Chats are numbered from 0, as they are created."
    return Case(situation=situation, kwargs={"calls": calls}, call=outcomes)


@TASK.expect
def expect(seen: Step) -> Findings:
    yield seen.wrong_result()
    if seen.case.method == "create" and not seen.error:
        if not (isinstance(seen.result, str) and seen.result):
            yield compare_values(seen.result, "9f2c41d0", want_label="An id looks like")
        elif seen.result in seen.other_ids:
            yield compare_values(seen.result, seen.other_ids, want_label="It should be none of")
    if was := seen.other_wording:
        yield differ(was, seen.error["message"], "While the chat existed", "Once it was deleted")


@TASK.mistake("id-not-text")
def id_not_text(seen: Step) -> bool:
    """`create` does not return a string.

    The id is all that the caller has to find the chat by. Make a string, file the new chat under
    it, and `return` it.
    """
    is_text = isinstance(seen.result, str) and seen.result
    return seen.case.method == "create" and not seen.error and not is_text


@TASK.mistake("id-reused")
def id_reused(seen: Step) -> bool:
    """After a deletion, an id is given out for a second time.

    An id made from the number of chats comes round again when that number falls. Use a random id,
    or a counter that only goes up.
    """
    deleted = any(each.case.method == "delete" for each in seen.earlier)
    return deleted and seen.case.method == "create" and seen.result in seen.other_ids


@TASK.mistake("id-repeated")
def id_repeated(seen: Step) -> bool:
    """Two chats get the same id.

    Every call of `create` needs a new one, whoever the owner is. One person may have many chats.
    """
    return seen.case.method == "create" and seen.result in seen.other_ids


@TASK.mistake("wrong-error")
def wrong_error(seen: Step) -> bool:
    """The error is not a `KeyError`.

    Every refusal has to look the same, so that the caller has one error to catch and a stranger
    cannot tell which ids exist. Use `raise KeyError(chat_id)`.
    """
    slip = any(map(seen.raised, ["NameError", "AttributeError", "TypeError"]))
    return bool(seen.case.raises and seen.error) and not seen.raised("KeyError") and not slip


@TASK.mistake("errors-differ")
def errors_differ(seen: Step) -> bool:
    """The error tells a stranger whether the chat exists.

    If “not yours” reads differently from “no such chat”, Mallory can try ids until she finds a real
    one. Use `raise KeyError(chat_id)` for both.
    """
    return bool(seen.other_wording)


@TASK.mistake("stores-shared")
def stores_shared(seen: Step) -> bool:
    """Two stores share their chats.

    A dict made directly under `class`, or outside it, is shared by every store. Make it in
    `__init__`, and keep it in `self`.
    """
    return bool(seen.case.about == "two stores")


@TASK.mistake("no-owner-check")
def no_owner_check(seen: Step) -> bool:
    """Somebody else's chat is not refused.

    Having the id is not enough. `read`, `append` and `delete` must each compare `owner` with the
    owner of that very chat, and raise `KeyError` if they differ.
    """
    deleted = any(each.case.method == "delete" and not each.case.raises for each in seen.earlier)
    return seen.accepted("stranger") and not deleted


@TASK.mistake("unknown-accepted")
def unknown_accepted(seen: Step) -> bool:
    """An id that was never given out is not refused.

    Only `create` makes a chat. For an unknown id, the other three methods raise `KeyError`. They do
    not return quietly, or start a chat.
    """
    return seen.accepted("made up")


@TASK.mistake("still-readable")
def still_readable(seen: Step) -> bool:
    """A deleted chat is not refused.

    After `delete`, its id should raise `KeyError` like one that never existed. Emptying the list,
    or marking the chat as deleted, is not enough by itself. Take it out of the store.
    """
    return seen.accepted("deleted") or seen.accepted("stranger")


@TASK.mistake("checked-late")
def checked_late(seen: Step) -> bool:
    """A call is refused, but changes the chat all the same.

    Raising an error undoes nothing. Check the owner first, and only then add or remove.
    """
    return bool(seen.case.about == "after a refusal")


@TASK.mistake("deletes-too-much")
def deletes_too_much(seen: Step) -> bool:
    """Deleting one chat harms another.

    Remove only the chat with that id. All the others stay, the same owner's included.
    """
    return bool(seen.case.about == "after a deletion")


@TASK.mistake("own-chat-refused")
def own_chat_refused(seen: Step) -> bool:
    """The owner's own chat is refused.

    Check that `create` files the chat under the id that it returns, and that the other methods look
    it up in the same way. An empty list counts as false, but an empty chat exists.
    """
    own = seen.case.method in ("read", "append", "delete") and not seen.case.raises
    return (
        own and seen.raised("KeyError") and str(seen.before.get("chat_id")) in seen.error["message"]
    )


@TASK.mistake("list-exposed")
def list_exposed(seen: Step) -> bool:
    """`read` hands out the stored list itself.

    A caller who adds to it changes the chat without going through `append`. `list(...)` makes a
    copy.
    """
    return seen.is_wrong_read and isinstance(seen.result, list) and SCRIBBLE in seen.result


@TASK.mistake("one-list")
def one_list(seen: Step) -> bool:
    """One chat's messages turn up in another.

    They share a list. Each call of `create` should make an empty list for that chat alone.
    """
    others = [each for each in seen.earlier if each.case.args[1:2] != seen.case.args[1:2]]
    theirs = pairs([each.before["message"] for each in others if "message" in each.before])
    strays = [pair for pair in pairs(seen.result) if pair not in pairs(seen.want)]
    return seen.is_wrong_read and any(pair in theirs for pair in strays)


@TASK.mistake("not-kept")
def not_kept(seen: Step) -> bool:
    """`read` does not give back a list of what was appended.

    It should return a list of every message, as it came, oldest first. Check that `append` adds the
    message to the end of the stored list, and not to a copy such as `read` returns.
    """
    return seen.is_wrong_read or seen.case.on == "copy"
