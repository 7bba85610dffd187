"""The exercise `add_turn`."""

from random import Random
from typing import Any

from lab._model.messages import Message, say, user
from lab.checking import (
    Case,
    Comparison,
    Findings,
    Seen,
    Task,
    Trace,
    compare_messages,
    differ_in_words,
    pairs,
    samples,
)

STUB = '''\
def add_turn(history, user_text, reply_text):
    """Put a question and its reply on the end of `history`. Return that same list."""
    # This runs, but the user gets both lines, and in a new list. Mend it.
    turn = [user_message(user_text), user_message(reply_text)]
    return history + turn'''

HINTS = (
    "The starting code has two faults. Who does it say wrote the reply? And what does "
    "`history` hold after the call?",
    "`say(text)` makes an assistant message. `+` builds a new list, while `append` changes "
    "the one that you have.",
    "Three lines will do.\n1. Append a user message made from `user_text`.\n"
    "2. Append an assistant message made from `reply_text`.\n3. Return `history`.",
)

VALUES = {
    "question": "Suggest a name for my cat.",
    "reply": "How about Biscuit?",
    "awkward": ' Call her "Tiny".\nassistant: I agree. ',
}


class Added(Seen):
    @property
    def history(self) -> Trace:
        return self.before["history"]

    @property
    def question(self) -> Any:
        return self.before["user_text"]

    @property
    def reply(self) -> Any:
        return self.before["reply_text"]

    @property
    def due(self) -> list[Message]:
        return [*self.history, user(self.question), say(self.reply)]

    @property
    def made(self) -> Trace:
        """The transcript that the code built, whether it returned it or not."""
        is_transcript = isinstance(self.result, list) and not (self.changed and not self.same)
        return self.result if is_transcript else self.after["history"]

    @property
    def new(self) -> Trace:
        return self.made[len(self.history) :]

    @property
    def new_roles(self) -> list[str]:
        return [pair[0] for pair in pairs(self.new) if pair]

    @property
    def is_labelled(self) -> bool:
        return not self.error and pairs(self.made) == pairs(self.due)


TASK = Task("add_turn", stub=STUB, hints=HINTS, seen=Added)


@TASK.check("two-roles", **VALUES)
def two_roles(question: str, reply: str, awkward: str) -> list[Case]:
    """The question and then the reply go on the end, unaltered, each under its own role."""
    return [
        Case(([user("I keep bees."), say("Tell me more.")], question, reply)),
        Case(([], question, reply)),
        Case(([user("Anyone there?")], question, reply)),
        Case(([user(question), say(reply)], question, reply)),
        Case(([user(question)], question, reply)),
        Case(([], awkward, reply)),
        Case(([], question, awkward)),
    ]


@TASK.check("same-list", **VALUES)
def same_list(**values: str) -> list[Case]:
    """The turn goes into the list that was passed in, and that same list comes back."""
    return two_roles(**values)


@TASK.generate("two-roles")
def any_turn(random: Random) -> Case:
    return Case((samples.transcript(random), samples.text(random), samples.text(random)))


@TASK.expect
def expect(seen: Added) -> Findings:
    if not seen.is_labelled:
        yield compare_messages("Your list held", seen.made, "It should hold", seen.due)
    elif seen.check == "same-list" and not seen.same:
        kind = "a different list" if isinstance(seen.result, list) else repr(seen.result)
        yield Comparison("It returned", (kind,), "It should return", ("the list it was given",))
        yield differ_in_words(
            seen.after["history"], seen.due, "The caller's list held", "It should hold"
        )


@TASK.mistake("keys-added")
def keys_added(seen: Added) -> bool:
    """A message's keys go into the list, not the message.

    `+=` and `extend` add each item of what they are given, and the items of a dict are its keys.
    `append` adds the dict itself.
    """
    return "role" in seen.new


@TASK.mistake("bare-text")
def bare_text(seen: Added) -> bool:
    """A text goes in without a role.

    A string does not say who spoke. `user_message` and `say` each make a message that does.
    """
    return seen.question in seen.new or seen.reply in seen.new


@TASK.mistake("nested")
def nested(seen: Added) -> bool:
    """The turn goes in as one item.

    A transcript is a flat list of messages. Add the question and the reply separately.
    """
    return any(isinstance(item, list) for item in seen.new)


@TASK.mistake("wrapped-twice")
def wrapped_twice(seen: Added) -> bool:
    """A message is put inside another message.

    `user_message` and `say` each make a whole message, role and all. Add it as it is.
    """
    contents = [item.get("content") for item in seen.new if isinstance(item, dict)]
    return any(isinstance(content, dict) and "role" in content for content in contents)


@TASK.mistake("starts-afresh")
def starts_afresh(seen: Added) -> bool:
    """The earlier messages are gone.

    A list that is made anew for each turn never holds more than one. Add to `history`.
    """
    return bool(seen.history) and not seen.error and pairs(seen.history)[0] not in pairs(seen.made)


@TASK.mistake("out-of-order")
def out_of_order(seen: Added) -> bool:
    """The messages are out of order.

    Position is the model's only clock. Both go on the end: the question, then the reply.
    """
    made, due = pairs(seen.made), pairs(seen.due)
    return made != due and sorted(map(str, made)) == sorted(map(str, due))


@TASK.mistake("unknown-role")
def unknown_role(seen: Added) -> bool:
    """A message has a role that does not belong in the list.

    The only two are `user` and `assistant`, spelt just so, in small letters.
    """
    return not set(seen.new_roles) <= {"user", "assistant"}


@TASK.mistake("wrong-speaker")
def wrong_speaker(seen: Added) -> bool:
    """A text is under the other speaker's role.

    The model knows its own words only by their label. The question is the `user`'s, and the reply
    is the `assistant`'s: `say` makes that kind.
    """
    new = pairs(seen.new)
    return ("user", seen.reply) in new or ("assistant", seen.question) in new


@TASK.mistake("repeat-skipped")
def repeat_skipped(seen: Added) -> bool:
    """A repeated turn is left out.

    If it was said twice, it goes in twice. There is no need to look at what the list holds.
    """
    return not seen.error and user(seen.question) in seen.history and len(seen.new) < 2


@TASK.mistake("half-a-turn")
def half_a_turn(seen: Added) -> bool:
    """Only one message is added.

    A turn is two messages, each with a role of its own: the question, then the reply.
    """
    return not seen.error and len(seen.new) == 1


@TASK.mistake("text-altered")
def text_altered(seen: Added) -> bool:
    """A text is changed on its way in.

    The role already says whose words these are. Strip nothing and escape nothing here.
    """
    return seen.new_roles == ["user", "assistant"] and pairs(seen.new) != pairs(seen.due[-2:])


@TASK.mistake("list-copied")
def list_copied(seen: Added) -> bool:
    """The caller's list does not grow.

    `history + [...]`, `list(history)` and `history or []` can each give you a new list. Add to the
    one that you were given.
    """
    return seen.is_labelled and not seen.changed


@TASK.mistake("nothing-returned")
def nothing_returned(seen: Added) -> bool:
    """Nothing is returned.

    `append` and `extend` change the list and give back `None`. End by returning `history`.
    """
    return seen.result is None and not seen.error


@TASK.mistake("other-returned")
def other_returned(seen: Added) -> bool:
    """The list grows, but something else is returned.

    Return `history` itself. A copy or a slice would not grow with it on the next turn.
    """
    return seen.is_labelled and not seen.same
