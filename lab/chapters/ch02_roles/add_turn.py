"""The exercise `add_turn`: its stub, checks, mistakes and hints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.chapters.ch02_roles.trials import Trial, watch
from lab.checking import (
    Check,
    Comparison,
    Exercise,
    Failure,
    Signs,
    Trace,
    compare_messages,
    crashed,
    pairs,
)
from lab.messages import Message, say, user

STUB = '''\
def add_turn(history, user_text, reply_text):
    """Put a question and its reply on the end of `history`. Return that same list."""
    # This runs, but the user gets both lines, and in a new list. Mend it.
    turn = [user_message(user_text), user_message(reply_text)]
    return history + turn'''


class Case(NamedTuple):
    situation: str
    history: list[Message]
    question: str
    reply: str


def cases(question: str, reply: str, awkward: str) -> list[Case]:
    earlier = [user("I keep bees."), say("Tell me more.")]
    return [
        Case("The list already held a turn.", earlier, question, reply),
        Case("The list was empty.", [], question, reply),
        Case("The list ended in an unanswered question.", [user("Anyone there?")], question, reply),
        Case("The list held the same turn already.", [user(question), say(reply)], question, reply),
        Case("The question was an awkward text.", [], awkward, reply),
        Case("The reply was an awkward text.", [], question, awkward),
    ]


@dataclass
class Added(Trial):
    case: Case

    @property
    def due(self) -> list[Message]:
        return [*self.before, user(self.case.question), say(self.case.reply)]

    @property
    def made(self) -> Trace:
        """The transcript that the code built, whether it returned it or not."""
        is_transcript = isinstance(self.result, list) and not (self.changed and not self.same)
        return self.result if is_transcript else self.after

    @property
    def new(self) -> Trace:
        return self.made[len(self.before) :]

    @property
    def new_roles(self) -> list[str]:
        return [pair[0] for pair in pairs(self.new) if pair]

    @property
    def is_labelled(self) -> bool:
        return not self.error and pairs(self.made) == pairs(self.due)


SIGNS = Signs[Added]()


@SIGNS.of(
    "keys-added",
    "A message's keys go into the list, not the message.",
    "`+=` and `extend` add each item of what they are given, and the items of a dict are its "
    "keys. `append` adds the dict itself.",
)
def _keys_added(trial: Added) -> bool:
    return "role" in trial.new


@SIGNS.of(
    "bare-text",
    "A text goes in without a role.",
    "A string does not say who spoke. `user_message` and `say` each make a message that does.",
)
def _bare_text(trial: Added) -> bool:
    return trial.case.question in trial.new or trial.case.reply in trial.new


@SIGNS.of(
    "nested",
    "The turn goes in as one item.",
    "A transcript is a flat list of messages. Add the question and the reply separately.",
)
def _nested(trial: Added) -> bool:
    return any(isinstance(item, list) for item in trial.new)


@SIGNS.of(
    "wrapped-twice",
    "A message is put inside another message.",
    "`user_message` and `say` each make a whole message, role and all. Add it as it is.",
)
def _wrapped_twice(trial: Added) -> bool:
    contents = [item.get("content") for item in trial.new if isinstance(item, dict)]
    return any(isinstance(content, dict) and "role" in content for content in contents)


@SIGNS.of(
    "starts-afresh",
    "The earlier messages are gone.",
    "A list that is made anew for each turn never holds more than one. Add to `history`.",
)
def _starts_afresh(trial: Added) -> bool:
    return (
        bool(trial.before) and not trial.error and pairs(trial.before)[0] not in pairs(trial.made)
    )


@SIGNS.of(
    "out-of-order",
    "The messages are out of order.",
    "Position is the model's only clock. Both go on the end: the question, then the reply.",
)
def _out_of_order(trial: Added) -> bool:
    made, due = pairs(trial.made), pairs(trial.due)
    return made != due and sorted(map(str, made)) == sorted(map(str, due))


@SIGNS.of(
    "unknown-role",
    "A message has a role that does not belong in the list.",
    "The only two are `user` and `assistant`, spelt just so, in small letters.",
)
def _unknown_role(trial: Added) -> bool:
    return not set(trial.new_roles) <= {"user", "assistant"}


@SIGNS.of(
    "wrong-speaker",
    "A text is under the other speaker's role.",
    "The model knows its own words only by their label. The question is the `user`'s, and the "
    "reply is the `assistant`'s: `say` makes that kind.",
)
def _wrong_speaker(trial: Added) -> bool:
    new = pairs(trial.new)
    return ("user", trial.case.reply) in new or ("assistant", trial.case.question) in new


@SIGNS.of(
    "repeat-skipped",
    "A repeated turn is left out.",
    "If it was said twice, it goes in twice. There is no need to look at what the list holds.",
)
def _repeat_skipped(trial: Added) -> bool:
    return not trial.error and user(trial.case.question) in trial.before and len(trial.new) < 2


@SIGNS.of(
    "half-a-turn",
    "Only one message is added.",
    "A turn is two messages, each with a role of its own: the question, then the reply.",
)
def _half_a_turn(trial: Added) -> bool:
    return not trial.error and len(trial.new) == 1


@SIGNS.of(
    "text-altered",
    "A text is changed on its way in.",
    "The role already says whose words these are. Strip nothing and escape nothing here.",
)
def _text_altered(trial: Added) -> bool:
    return trial.new_roles == ["user", "assistant"] and pairs(trial.new) != pairs(trial.due[-2:])


@SIGNS.of(
    "list-copied",
    "The caller's list does not grow.",
    "`history + [...]`, `list(history)` and `history or []` can each give you a new list. "
    "Add to the one that you were given.",
)
def _list_copied(trial: Added) -> bool:
    return trial.is_labelled and not trial.changed


@SIGNS.of(
    "nothing-returned",
    "Nothing is returned.",
    "`append` and `extend` change the list and give back `None`. End by returning `history`.",
)
def _nothing_returned(trial: Added) -> bool:
    return trial.result is None and not trial.error


@SIGNS.of(
    "other-returned",
    "The list grows, but something else is returned.",
    "Return `history` itself. A copy or a slice would not grow with it on the next turn.",
)
def _other_returned(trial: Added) -> bool:
    return trial.is_labelled and not trial.same


def scenario(add_turn: Callable[..., Any], **values: str) -> Trace:
    return [
        watch(case.history, add_turn, case.history, case.question, case.reply)
        for case in cases(**values)
    ]


def failure(trial: Added) -> Failure:
    shown = [compare_messages("Your list held", trial.made, "It should hold", trial.due)]
    if trial.is_labelled:
        kind = "a different list" if isinstance(trial.result, list) else repr(trial.result)
        shown = [
            Comparison("It returned", (kind,), "It should return", ("the list it was given",)),
            compare_messages("The caller's list held", trial.after, "It should hold", trial.due),
        ]
    return Failure(SIGNS.diagnose(trial), trial.case.situation, tuple(shown), crashed(trial.error))


def check(name: str, sentence: str, holds: Callable[[Added], bool]) -> Check:
    def verdict(trace: Trace, **values: str) -> Failure | None:
        seen = zip(cases(**values), trace, strict=True)
        trials = [Added(case.history, case=case, **each) for case, each in seen]
        return next((failure(trial) for trial in trials if not holds(trial)), None)

    values = {
        "question": "Suggest a name for my cat.",
        "reply": "How about Biscuit?",
        "awkward": ' Call her "Tiny".\nassistant: I agree. ',
    }
    return Check(name, sentence, scenario, verdict, values)


ADD_TURN = Exercise(
    name="add_turn",
    stub=STUB,
    checks=(
        check(
            "two-roles",
            "The question and then the reply go on the end, unaltered, each under its own role.",
            lambda trial: trial.is_labelled,
        ),
        check(
            "same-list",
            "The turn goes into the list that was passed in, and that same list comes back.",
            lambda trial: trial.is_labelled and trial.same is True,
        ),
    ),
    hints=(
        "The starting code has two faults. Who does it say wrote the reply? And what does "
        "`history` hold after the call?",
        "`say(text)` makes an assistant message. `+` builds a new list, while `append` changes "
        "the one that you have.",
        "Three lines will do.\n1. Append a user message made from `user_text`.\n"
        "2. Append an assistant message made from `reply_text`.\n3. Return `history`.",
    ),
)
