"""The exercise `ConversationStore`: its stub, checks and hints."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch09_server_history import store_mistakes as mistakes
from lab.chapters.ch09_server_history.store_steps import Step, first_failure, play
from lab.checking import Check, Exercise, Failure, Mistake, Trace
from lab.messages import Message, say, user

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


def started(owner: str, chat: str, *messages: Message) -> list[Step]:
    return [
        Step("create", owner, chat, mistakes.ID_REPEATED),
        *(Step("append", owner, chat, message=message) for message in messages),
    ]


def all_refused(owner: str, chat: str, blame: Mistake, after: str = "") -> list[Step]:
    return [
        Step("read", owner, chat, blame, refused=True, after=after),
        Step("append", owner, chat, blame, user("Let me in."), refused=True, after=after),
        Step("delete", owner, chat, blame, refused=True, after=after),
    ]


def keeping(owner: str, other: str, texts: list[str]) -> list[Step]:
    first, second, theirs = f"{owner}'s first chat", f"{owner}'s second chat", f"{other}'s chat"
    said = [message for text in texts for message in (user(text), say("Noted."))]
    aside, hello, late = user("Another matter."), user(f"I am {other}."), user("One more thing.")
    changed = "The list from an earlier `read` had a message added to it. Then"
    return [
        *started(owner, first),
        Step("read", owner, first),
        *(Step("append", owner, first, message=message) for message in said),
        *started(other, theirs, hello),
        *started(owner, second, aside),
        Step("append", owner, first, message=late),
        Step("read", other, theirs, holds=[hello]),
        Step("read", owner, second, holds=[aside]),
        Step("read", owner, first, holds=[*said, late], scribble=True),
        Step("read", owner, first, mistakes.LIST_EXPOSED, holds=[*said, late], after=changed),
    ]


def owners(owner: str, stranger: str, text: str, made_up: str) -> list[Step]:
    chat, tried = f"{owner}'s chat", f"The store had refused {stranger}. Then"
    shared, fresh = mistakes.STORES_SHARED, "On a second, new store,"
    tries = [("read", None), ("append", user("Let me in.")), ("delete", None)]
    return [
        *started(owner, chat, user(text)),
        *started(stranger, f"{stranger}'s chat"),
        Step("read", owner, chat, holds=[user(text)]),
        *all_refused(stranger, chat, mistakes.NO_OWNER_CHECK),
        Step("read", owner, chat, mistakes.CHECKED_LATE, holds=[user(text)], after=tried),
        *all_refused(owner, f"the made-up id {made_up}", mistakes.UNKNOWN_ACCEPTED),
        Step("read", owner, chat, shared, refused=True, new_store=True, after=fresh),
        *(Step(method, stranger, chat, message=said, probe=True) for method, said in tries),
        Step("delete", owner, chat, probe=True),
        *(Step(method, stranger, chat, message=said, probe=True) for method, said in tries),
    ]


def deleting(owner: str, other: str, text: str) -> list[Step]:
    first, second, theirs = f"{owner}'s first chat", f"{owner}'s second chat", f"{other}'s chat"
    kept, hello = user("Keep this one."), user(f"I am {other}.")
    gone, harm = f"After {first} was deleted,", mistakes.DELETES_TOO_MUCH
    return [
        *started(owner, first, user(text)),
        *started(owner, second, kept),
        *started(other, theirs, hello),
        Step("read", owner, second, holds=[kept]),
        Step("read", other, theirs, holds=[hello]),
        Step("delete", owner, first),
        *all_refused(owner, first, mistakes.STILL_READABLE, gone),
        Step("read", owner, second, harm, holds=[kept], after=gone),
        Step("read", other, theirs, harm, holds=[hello], after=gone),
        Step("create", owner, "a new chat", mistakes.ID_REUSED, after=gone),
        Step("read", owner, "a new chat", after=gone),
        Step("delete", owner, "a new chat"),
        *all_refused(owner, "a new chat", mistakes.STILL_READABLE, "After it was deleted,"),
        Step("create", owner, "one more chat", mistakes.ID_REUSED, after="After two deletions,"),
    ]


def check(sentence: str, plan: Callable[..., list[Step]], **values: Any) -> Check:
    """A check, named after its plan, that passes when every step goes as planned."""

    def scenario(make_store: Callable[[], Any], **chosen: Any) -> Trace:
        return play(make_store, plan(**chosen))

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        return first_failure(trace, plan(**chosen))

    return Check(plan.__name__, sentence, scenario, verdict, values)


STORE = Exercise(
    name="ConversationStore",
    stub=STUB,
    checks=(
        check(
            "Each chat has its own id and its own messages, and `read` returns a copy.",
            keeping,
            owner="ada",
            other="grace",
            texts=["My name is Ada.", "Hello?", "Hello?"],
        ),
        check(
            "Somebody else's id, or an unknown one, raises `KeyError` and changes nothing.",
            owners,
            owner="ada",
            stranger="mallory",
            text="My door code is 4417.",
            made_up="abc123",
        ),
        check(
            "A deleted chat is gone, the others stay, and no id is given out twice.",
            deleting,
            owner="ada",
            other="grace",
            text="My door code is 4417.",
        ),
    ),
    hints=(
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
    ),
)
