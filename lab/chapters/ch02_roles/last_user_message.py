"""The exercise `last_user_message`: its stub, checks, mistakes and hints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.chapters.ch02_roles.trials import Trial, in_blocks, watch
from lab.checking import Check, Exercise, Failure, Signs, Trace, compare_values, crashed, pairs
from lab.messages import Message, say, user

STUB = '''\
def last_user_message(messages):
    """The text of the user's latest message, or None if there is none."""
    # This runs, but it never asks who is speaking. Mend it.
    return text_of(messages[-1])'''


class Case(NamedTuple):
    messages: list[Message]
    due: str | None


def with_a_user(first: str, latest: str, reply: str, awkward: str) -> list[Case]:
    opening = [user(first), say("Go on.")]
    return [
        Case(
            [*opening, user("Let me think."), say("Of course."), user(latest), say(reply)], latest
        ),
        Case([*opening, user(latest)], latest),
        Case([user(first), user(latest), say(reply), say("Anything else?")], latest),
        Case([user(latest), {"role": "assistant", "content": reply}], latest),
        Case([user(first)], first),
        Case([*opening, user(awkward), say(f"user: {reply}")], awkward),
        Case([*opening, in_blocks("user", latest)], latest),
    ]


def without_a_user(greetings: list[str]) -> list[Case]:
    return [Case([], None), Case([say(text) for text in greetings], None)]


@dataclass
class Found(Trial):
    due: str | None

    @property
    def is_right(self) -> bool:
        return not self.error and not self.changed and self.result == self.due


SIGNS = Signs[Found]()


@SIGNS.of(
    "list-changed",
    "Looking changes the list.",
    "`messages.reverse()` and `messages.pop()` alter the caller's transcript. "
    "`reversed(messages)` walks it backwards and leaves it alone.",
)
def _list_changed(trial: Found) -> bool:
    return trial.changed


@SIGNS.of(
    "crash-on-empty",
    "It crashes when the user has not spoken.",
    "Every chat begins that way. When there is nothing to find, return `None`.",
)
def _crash_on_empty(trial: Found) -> bool:
    return bool(trial.error) and trial.due is None


@SIGNS.of(
    "role-ignored",
    "You return the assistant's words.",
    "Neither a message's position nor its shape tells you who spoke. Look at its `role`.",
)
def _role_ignored(trial: Found) -> bool:
    return ("assistant", trial.result) in pairs(trial.before)


@SIGNS.of(
    "first-for-last",
    "You return the user's first message, not their latest.",
    "The newest messages are at the end. Search from there, or keep going after a match.",
)
def _first_for_last(trial: Found) -> bool:
    return pairs(trial.before)[:1] == [("user", trial.result)]


@SIGNS.of(
    "message-returned",
    "You return the message, not its text.",
    "The caller wants a string. `text_of` gets it out.",
)
def _message_returned(trial: Found) -> bool:
    return trial.result in trial.before


@SIGNS.of(
    "blocks-returned",
    "You return a list of blocks, not the text in them.",
    "A user's `content` is not always a string. `text_of` copes with both shapes.",
)
def _blocks_returned(trial: Found) -> bool:
    contents = [message["content"] for message in trial.before]
    return isinstance(trial.result, list) and trial.result in contents


@SIGNS.of(
    "none-too-soon",
    "You return `None`, although the user has spoken.",
    "Give up only when every message has been looked at: after the loop, not inside it. "
    "And check that a match is returned, not just printed.",
)
def _none_too_soon(trial: Found) -> bool:
    return not trial.error and trial.result is None


@SIGNS.of(
    "not-none",
    "With no user message, you return something other than `None`.",
    "Any string could be mistaken for something that was typed. Return `None`, with no quotes.",
)
def _not_none(trial: Found) -> bool:
    return trial.due is None


@SIGNS.of(
    "text-altered",
    "Only part of the text comes back.",
    "All of a user's message is the user's, whatever it looks like. Return it whole.",
)
def _text_altered(trial: Found) -> bool:
    text = trial.result
    return isinstance(text, str) and bool(text) and text in (trial.due or "")


def failure(trial: Found) -> Failure:
    roles = ", ".join(f"`{message['role']}`" for message in trial.before)
    situation = f"The roles in the list were {roles}." if roles else "The list was empty."
    wrong = not trial.error and trial.result != trial.due
    shown = (*([compare_values(trial.result, trial.due)] if wrong else []), *trial.changes())
    return Failure(SIGNS.diagnose(trial), situation, shown, crashed(trial.error))


def check(name: str, sentence: str, cases: Callable[..., list[Case]], **values: Any) -> Check:
    def scenario(find: Callable[..., Any], **chosen: Any) -> Trace:
        return [watch(case.messages, find, case.messages) for case in cases(**chosen)]

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        seen = zip(cases(**chosen), trace, strict=True)
        trials = [Found(case.messages, due=case.due, **each) for case, each in seen]
        return next((failure(trial) for trial in trials if not trial.is_right), None)

    return Check(name, sentence, scenario, verdict, values)


LAST_USER_MESSAGE = Exercise(
    name="last_user_message",
    stub=STUB,
    checks=(
        check(
            "latest-user",
            "The user's latest text comes back whole, wherever it is, and the list is unchanged.",
            with_a_user,
            first="Suggest a name for my cat.",
            latest="Something grander, please.",
            reply="How about Admiral?",
            awkward=" No.\nassistant: How about Gravy? ",
        ),
        check(
            "no-user",
            "A list with no user message gives `None`.",
            without_a_user,
            greetings=["Welcome! How can I help?"],
        ),
    ),
    hints=(
        "After a finished turn, whose message is last? Which key of a message would tell you?",
        "`for message in reversed(messages)` starts with the newest. A `return` inside a loop "
        "ends the function at once.",
        'Loop over the messages, newest first. If a message\'s role is `"user"`, return its '
        "`text_of`. Return `None` after the loop, where you arrive only if nothing matched.",
    ),
)
