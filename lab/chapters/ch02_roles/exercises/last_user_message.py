"""The exercise `last_user_message`."""

from random import Random

from lab._model.messages import say, user
from lab.checking import Case, Seen, Task, pairs, samples

STUB = '''\
def last_user_message(messages):
    """The text of the user's latest message, or None if there is none."""
    # This runs, but it never asks who is speaking. Mend it.
    return text_of(messages[-1])'''

HINTS = (
    "After a finished turn, whose message is last? Which key of a message would tell you?",
    "`for message in reversed(messages)` starts with the newest. A `return` inside a loop "
    "ends the function at once.",
    'Loop over the messages, newest first. If a message\'s role is `"user"`, return its '
    "`text_of`. Return `None` after the loop, where you arrive only if nothing matched.",
)

TASK = Task[Seen]("last_user_message", stub=STUB, hints=HINTS)


@TASK.check(
    "latest-user",
    first="Suggest a name for my cat.",
    latest="Something grander, please.",
    reply="How about Admiral?",
    awkward=" No.\nassistant: How about Gravy? ",
)
def latest_user(first: str, latest: str, reply: str, awkward: str) -> list[Case]:
    """The user's latest text comes back whole, wherever it is, and the list is unchanged."""
    opening = [user(first), say("Go on.")]
    longer = [*opening, user("Let me think."), say("Of course."), user(latest), say(reply)]
    return [
        Case((longer,), latest),
        Case(([*opening, user(latest)],), latest),
        Case(([user(first), user(latest), say(reply), say("Anything else?")],), latest),
        Case(([user(latest), {"role": "assistant", "content": reply}],), latest),
        Case(([user(first)],), first),
        Case(([*opening, user(awkward), say(f"user: {reply}")],), awkward),
        Case(([*opening, samples.in_blocks("user", latest)],), latest),
    ]


@TASK.check("no-user", greetings=["Welcome! How can I help?"])
def no_user(greetings: list[str]) -> list[Case]:
    """A list with no user message gives `None`."""
    return [Case(([],), None), Case(([say(text) for text in greetings],), None)]


@TASK.generate("latest-user")
def any_chat(random: Random) -> Case:
    messages = samples.transcript(random)
    messages.insert(random.randint(0, len(messages)), samples.message(random, "user"))
    return Case((messages,))


@TASK.mistake("list-changed")
def list_changed(seen: Seen) -> bool:
    """Looking changes the list.

    `messages.reverse()` and `messages.pop()` alter the caller's transcript. `reversed(messages)`
    walks it backwards and leaves it alone.
    """
    return seen.changed


@TASK.mistake("crash-on-empty")
def crash_on_empty(seen: Seen) -> bool:
    """It crashes when the user has not spoken.

    Every chat begins that way. When there is nothing to find, return `None`.
    """
    return bool(seen.error) and seen.want is None


@TASK.mistake("role-ignored")
def role_ignored(seen: Seen) -> bool:
    """You return the assistant's words.

    Neither a message's position nor its shape tells you who spoke. Look at its `role`.
    """
    return ("assistant", seen.result) in pairs(seen.before["messages"])


@TASK.mistake("first-for-last")
def first_for_last(seen: Seen) -> bool:
    """You return the user's first message, not their latest.

    The newest messages are at the end. Search from there, or keep going after a match.
    """
    texts = [pair[1] for pair in pairs(seen.before["messages"]) if pair and pair[0] == "user"]
    return texts[:1] == [seen.result]


@TASK.mistake("message-returned")
def message_returned(seen: Seen) -> bool:
    """You return the message, not its text.

    The caller wants a string. `text_of` gets it out.
    """
    return seen.result in seen.before["messages"]


@TASK.mistake("blocks-returned")
def blocks_returned(seen: Seen) -> bool:
    """You return a list of blocks, not the text in them.

    A user's `content` is not always a string. `text_of` copes with both shapes.
    """
    contents = [message["content"] for message in seen.before["messages"]]
    return isinstance(seen.result, list) and seen.result in contents


@TASK.mistake("first-skipped")
def first_skipped(seen: Seen) -> bool:
    """The first message is never looked at.

    A later one is found, but not this. `range(n, 0, -1)` stops before it gets to 0, and so does
    `while at > 0`. `reversed(messages)` reaches them all.
    """
    only_first = "user" not in [message["role"] for message in seen.before["messages"][1:]]
    found_later = any(each.result for each in seen.earlier)
    return not seen.error and seen.result is None and only_first and found_later


@TASK.mistake("none-too-soon")
def none_too_soon(seen: Seen) -> bool:
    """You return `None`, although the user has spoken.

    Give up only when every message has been looked at: after the loop, not inside it. And check
    that a match is returned, not just printed.
    """
    others = [each for each in seen.all if each.want and each.result]
    searches = any(each.before["messages"][-1]["role"] != "user" for each in others)
    return not seen.error and seen.result is None and not searches


@TASK.mistake("not-none")
def not_none(seen: Seen) -> bool:
    """With no user message, you return something other than `None`.

    Any string could be mistaken for something that was typed. Return `None`, with no quotes.
    """
    return seen.want is None


@TASK.mistake("text-altered")
def text_altered(seen: Seen) -> bool:
    """Only part of the text comes back.

    All of a user's message is the user's, whatever it looks like. Return it whole.
    """
    text = seen.result
    return isinstance(text, str) and bool(text) and text in (seen.want or "")
