"""The exercise `build_context`.

The wording of the system text and of the pins' message is the learner's. So a call with room to
spare comes first, and the tight budgets are set by the size of what it returns.
"""

from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from lab._model.messages import Message, say, text_of, user
from lab._model.rendering import count_tokens, render_request
from lab.chapters.ch07_what_goes_in.party import SYSTEM
from lab.checking import (
    Case,
    Findings,
    Live,
    Seen,
    Task,
    Trace,
    compare_messages,
    compare_values,
    pairs,
    plain,
    samples,
    shown,
)

STUB = '''\
def build_context(facts, pinned, messages, budget):
    """The system text and the messages for one call, within `budget` tokens."""
    # This runs and it fits, but the facts and the pins never reach the model. Mend it.
    return SYSTEM, trim(SYSTEM, messages, budget)'''

HINTS = (
    "Two parts of the request are the same whatever the budget: the system text, and the "
    "message of pins. Make those first. Only then ask how much of the chat will go with them.",
    "Keep the pins' message in a list of its own, which is empty when there are no pins. Then "
    "`front + messages[start:]` is a possible answer either way. `trim` knows nothing of "
    "`front`, so borrow its loop and change what it measures.",
    "1. Start with `SYSTEM`, and add a line for each name and value in `facts.items()`.\n"
    "2. If there are pins, join them with new lines into one user message, in a list.\n"
    "3. For each `start`, oldest first: if the message there is the user's, measure your "
    "system text with that list plus the slice. If it fits, return both.\n"
    "4. After the loop, raise the error.",
)

ROOMY = 5_000


class Parts(NamedTuple):
    """A result: its system text, its message of pins if any, and the run from the chat."""

    system: str
    front: list[Message]
    run: list[Message]

    def size(self, run: list[Message]) -> int:
        return count_tokens(render_request(self.system, self.front + run))


def parts_of(result: Trace, pinned: list[str]) -> Parts | None:
    match result:
        case [str(system), list(sent)] if None not in pairs(sent):
            return Parts(system, sent[: bool(pinned)], sent[bool(pinned) :])
    return None


class Room(NamedTuple):
    """A budget: enough for the `last` so many messages, and `spare` tokens more."""

    last: int
    spare: int

    def tokens(self, roomy: list[Trace], pinned: list[str], chat: list[Message]) -> int:
        parts = parts_of(roomy[0], pinned) if roomy and self.last else None
        return parts.size(chat[-self.last :]) + self.spare if parts else ROOMY

    def call(self, code: Callable[..., Any], *given: Any) -> Any:
        facts, pinned, chat, roomy = given
        if self.last and not roomy:
            roomy.append(plain(code(*plain([facts, pinned, chat]), ROOMY)))
        return code(facts, pinned, chat, self.tokens(roomy, pinned, chat))

    def case(self, facts: dict[str, Any], pinned: list[str], chat: list[Message]) -> Case:
        roomy = Live(list, list, lambda seen: isinstance(seen, list), repr([facts, pinned, chat]))
        raises = "ValueError" if self.last == 1 and self.spare < 0 else ""
        return Case((facts, pinned, chat, roomy), raises=raises, about=self, call=self.call)


class Built(Seen):
    @property
    def pins(self) -> Trace:
        return self.before["pinned"]

    @property
    def chat(self) -> Trace:
        return self.before["messages"]

    @cached_property
    def budget(self) -> int:
        return Room(*self.case.about).tokens(self.after["budget"], self.pins, self.chat)

    @cached_property
    def parts(self) -> Parts | None:
        """None if the result is not a request, or if none was due."""
        return None if self.case.raises else parts_of(self.result, self.pins)

    @property
    def longer(self) -> Trace:
        """The run that begins one user message further back, if there is one."""
        older = self.chat[: -len(self.parts.run)] if self.parts else []
        return next(
            (self.chat[at:] for at in range(len(older))[::-1] if older[at]["role"] == "user"), []
        )


TASK = Task("build_context", stub=STUB, hints=HINTS, seen=Built, steps=10_000)
AMPLE, SQUEEZED = Room(0, 0), Room(1, 4)


def chat_of(roles: str, texts: list[str]) -> list[Message]:
    """`roles` has a letter for each text: u for user, a for assistant."""
    return [(user if role == "u" else say)(text) for role, text in zip(roles, texts, strict=True)]


@TASK.check(
    "facts-given",
    facts={"date": "14 March 2031", "refund limit": "$150", "unpaid bills": 0},
    pinned=[],
    roles="uau",
    texts=["The eggs were broken.", "I am sorry.", "Can I have my money back?"],
)
def facts_given(facts: dict[str, Any], pinned: list[str], **chat: Any) -> list[Case]:
    """The system text is `SYSTEM` and every fact. With no pins, no message is added."""
    zeros = {name: value for name, value in facts.items() if value == 0}  # A date has a 0 too.
    plans = (AMPLE, facts), (SQUEEZED, facts), (AMPLE, zeros)
    return [room.case(some, pinned, chat_of(**chat)) for room, some in plans]


@TASK.check(
    "pins-kept",
    facts={},
    pinned=["Grace is allergic to nuts.", 'Alan\'s "small" portion\nis a large one.'],
    roles="uauau",
    texts=["Grace is allergic to nuts.", "Noted.", "Soup first.", "Noted.", "And pudding?"],
)
def pins_kept(facts: dict[str, Any], pinned: list[str], **chat: Any) -> list[Case]:
    """Every pin is in the first user message, word for word, even when room is short."""
    return [room.case(facts, pinned, chat_of(**chat)) for room in (AMPLE, SQUEEZED)]


@TASK.check(
    "within-budget",
    facts={"date": "14 March 2031", "customer": "C-4417"},
    pinned=["No lilies in the house."],
    roles="uauuau",
    texts=["Any tulips?", "Red or white?", "White ones.", "A dozen.", "Done.", "How much?"],
)
def within_budget(
    facts: dict[str, Any], pinned: list[str], roles: str, texts: list[str]
) -> list[Case]:
    """As much of the chat as fits comes after them, or else `ValueError` is raised."""
    chat = chat_of(roles, texts)
    edges = [Room(last, spare) for last in range(len(chat), 0, -1) for spare in (0, -1)]
    alone = [Room(1, spare).case(facts, pinned, chat[-1:]) for spare in (0, -1)]
    return [room.case(facts, pinned, chat) for room in (AMPLE, *edges)] + alone


@TASK.generate("within-budget", count=8)
def any_budget(random: Random) -> Case:
    """The facts are all strings: a value of another type is for `facts-given` alone to mark."""
    facts = random.sample([("floor", "0"), ("town", "Ely"), ("seats", "27")], random.randint(0, 3))
    pinned = [samples.text(random).strip() for _ in range(random.randint(0, 3))]
    chat = [user("Hello."), *samples.transcript(random, 4), user(samples.text(random))]
    room = Room(random.randint(1, len(chat)), random.choice([-1, 0, 0, 3]))
    return room.case(dict(facts), pinned, chat)


@TASK.expect
def expect(seen: Built) -> Findings:
    found = list(faults(seen))
    if any(found) or bool(seen.error) != bool(seen.case.raises):
        yield shown("The budget", [f"{seen.budget} tokens"])
    yield from found


def faults(seen: Built) -> Findings:
    yield from seen.changes()
    if not seen.parts:
        if not (seen.error or seen.case.raises):
            yield compare_values(seen.result, (SYSTEM + " …", [user("…")]), want_label="A request")
        return
    (system, front, run), size = seen.parts, seen.parts.size
    if leaked(seen) or missing(seen) or not system.startswith(SYSTEM):
        yield shown("The system text", system.split("\n"))
    elif seen.pins and not (pins_in(seen, front) and front[0]["role"] == "user"):
        like = [user("\n".join(seen.pins))]
        yield compare_messages(
            "It returned", front + run, "It should begin with something like", like
        )
    elif not run or run != seen.chat[-len(run) :]:
        yield compare_messages("From the chat it kept", run, "The chat", seen.chat)
    elif size(run) > seen.budget:
        yield compare_values(size(run), seen.budget, "Its tokens", "The most that it may have")
    elif run[0]["role"] != "user":
        yield compare_messages("From the chat it kept", run, "It could keep", run[1:])
    elif seen.longer and size(seen.longer) <= seen.budget:
        label = f"This fits too ({size(seen.longer)} tokens in all)"
        yield compare_messages("From the chat it kept", run, label, seen.longer)


def leaked(seen: Built) -> bool:
    typed = [*seen.pins, *map(text_of, seen.chat)]
    return bool(seen.parts and any(text in seen.parts.system for text in typed))


def missing(seen: Built) -> bool:
    words = [str(word).lower() for fact in seen.before["facts"].items() for word in fact]
    return bool(seen.parts and any(word not in seen.parts.system.lower() for word in words))


def pins_in(seen: Built, messages: list[Message]) -> bool:
    return all(any(pin in text_of(each) for each in messages) for pin in seen.pins)


@TASK.mistake("input-changed")
def input_changed(seen: Built) -> bool:
    """Something that the caller passed in is changed.

    The caller still needs it. `append`, `insert`, `pop` and `del` change a list for good; slices
    and `+` make new ones.
    """
    return seen.changed


@TASK.mistake("not-raised")
def not_raised(seen: Built) -> bool:
    """The essentials do not fit, and no `ValueError` is raised.

    The facts, the pins and the newest question must all go. If they are too much together, there is
    no honest request to return, so `raise ValueError(...)`.
    """
    return bool(seen.case.raises) and not seen.raised("ValueError")


@TASK.mistake("gives-up")
def gives_up(seen: Built) -> bool:
    """`ValueError` is raised although the essentials fit.

    Try every shorter run first, down to the newest question alone. A request of exactly `budget`
    tokens fits.
    """
    return seen.raised("ValueError") and bool(seen.after["budget"])


@TASK.mistake("not-a-message")
def not_a_message(seen: Built) -> bool:
    """Something in the list that you return is not a message.

    Each item is a dict with a role and some text. Join the pins into one string, wrap that with
    `user_message`, and put lists together with `+` so that the result stays flat.
    """
    match seen.result:
        case [str(), list(sent)]:
            return None in pairs(sent)
    return False


@TASK.mistake("not-a-pair")
def not_a_pair(seen: Built) -> bool:
    """What comes back is not the system text and a list of messages.

    The caller needs both, in the order that `complete` takes them: a string, then one flat list of
    messages.
    """
    return not seen.error and not seen.parts


@TASK.mistake("promoted")
def promoted(seen: Built) -> bool:
    """Something from the pins or the chat is in the system text.

    There it would speak with the app's voice. Pins and turns travel as messages.
    """
    return leaked(seen)


@TASK.mistake("system-lost")
def system_lost(seen: Built) -> bool:
    """The system text does not begin with `SYSTEM`.

    The facts are added to the app's standing instruction. Start from `SYSTEM` and build on it.
    """
    return bool(seen.parts and not seen.parts.system.startswith(SYSTEM))


@TASK.mistake("fact-left-out")
def fact_left_out(seen: Built) -> bool:
    """A fact's name or value is missing from the system text.

    The model will guess what it is not told. Go through `facts.items()` and add every name with its
    value, even a value of 0, however tight the budget.
    """
    return missing(seen)


@TASK.mistake("pin-dropped")
def pin_dropped(seen: Built) -> bool:
    """A pin is missing, or is not word for word.

    Every pin goes in the message of pins, as typed, even one that is still in the chat. Join the
    strings themselves, and keep that message away from `trim`, which drops from the front.
    """
    if not seen.parts:
        return False
    return not pins_in(
        seen,
        [each for each in seen.result[1] if each not in seen.chat]
        + seen.parts.front
        + seen.result[1][1 : len(seen.pins)],
    )


@TASK.mistake("pins-misplaced")
def pins_misplaced(seen: Built) -> bool:
    """The pins are not all in one user message at the front.

    Join all of them into one text, even any that are still in the chat. They are the user's words,
    so use `user_message`, and put it first.
    """
    front = seen.parts.front if seen.parts else []
    return bool(front) and not (pins_in(seen, front) and front[0]["role"] == "user")


@TASK.mistake("empty-pins")
def empty_pins(seen: Built) -> bool:
    """There are no pins, yet a message is added in front of the chat.

    A heading over nothing wastes tokens, and a blank message is refused. Add the message only when
    `pinned` has something in it.
    """
    run = seen.parts.run if seen.parts and not seen.pins else []
    return len(run) > 1 and run[0] not in seen.chat and run[1:] == seen.chat[1 - len(run) :]


@TASK.mistake("not-the-end")
def not_the_end(seen: Built) -> bool:
    """The messages from the chat are not an unbroken run from its end.

    Leave out only the oldest. The rest stay as they are and in order, down to the newest question,
    even one that is pinned as well.
    """
    return bool(seen.parts and seen.parts.run != seen.chat[-len(seen.parts.run) :])


@TASK.mistake("over-budget")
def over_budget(seen: Built) -> bool:
    """The request is over the budget.

    The facts and the pins take up room too. Measure exactly what you are about to return, your own
    system text with all of the messages, in one `render_request`.
    """
    return bool(seen.parts and seen.parts.size(seen.parts.run) > seen.budget)


@TASK.mistake("reply-first")
def reply_first(seen: Built) -> bool:
    """The run from the chat begins with a reply.

    Its question is gone, so it would seem to answer the pins. Begin the run at a user message.
    """
    return bool(seen.parts and seen.parts.run[0]["role"] != "user")


@TASK.mistake("drops-too-much")
def drops_too_much(seen: Built) -> bool:
    """More of the chat is dropped than has to be.

    A longer run fits too. Look for the longest, allow exactly `budget` tokens, and measure the
    request whole: pieces that are counted apart are each rounded up.
    """
    return bool(seen.parts and seen.longer and seen.parts.size(seen.longer) <= seen.budget)
