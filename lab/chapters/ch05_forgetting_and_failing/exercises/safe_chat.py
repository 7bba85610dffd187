"""The exercise `safe_chat`."""

from dataclasses import replace
from random import Random
from typing import Any

from lab._model.messages import Message, say, text_of, user
from lab.checking import (
    Case,
    Comparison,
    Findings,
    Script,
    Seen,
    Shared,
    Task,
    differ,
    differ_in_words,
    pairs,
    samples,
)

STUB = '''\
def safe_chat(model, messages, text):
    """Take one turn, like `chat`. If the call fails, leave `messages` as it was, and raise."""
    # This runs, but it puts words in the model's mouth. Mend it.
    try:
        return chat(model, messages, text)
    except Exception as error:
        messages.append(say(f"Error: {error}"))
        return f"Error: {error}"'''

HINTS = (
    "Go through `chat` a line at a time. Which line can fail? What has already happened to "
    "the list by then, and which lines never run?",
    "There are two ways. You can change the list first, and undo that if the call fails. Or "
    "you can leave it alone until the reply is safely in your hands: `messages + [...]` makes "
    "a longer list to send without touching the caller's.",
    "The second way needs no `try`.\n1. Make the question with `user_message`.\n2. Call the "
    "model with a new list: the old messages, then the question.\n3. Only now add the "
    "question and the reply to `messages`.\n4. Return the reply's text.",
)

# Errors that come from a slip in the code.
SLIPS = ("NameError", "AttributeError", "TypeError", "LookupError")


class OverloadedError(Exception):
    """An error that no `except` of a learner's can name."""


KINDS = TimeoutError, ConnectionError, RuntimeError, OverloadedError


def failing(chat: list[Message] | Shared, text: str, error: Exception | None = None) -> Case:
    """A turn whose call fails: with this error, or else because the model refuses blank text."""
    model = Script([*filter(None, [error]), lambda _: say("Here after all.")], most=5)
    kind = type(error).__name__ if error else "InvalidRequest"
    situation = f"The call failed with `{kind}`."
    raises = kind if error else "ValueError"
    return Case((model, chat, text), situation=situation, raises=raises, lenient=True, about=error)


def working(chat: list[Message] | Shared, text: str, reply: str) -> Case:
    model = Script([lambda _: say(reply)], most=5)
    return Case((model, chat, text), reply, "The call was due to succeed.")


class Turn(Seen):
    @property
    def fails(self) -> bool:
        return bool(self.case.raises)

    @property
    def tries(self) -> int:
        return len(self.calls) + len(self.refused)

    @property
    def start(self) -> Any:
        """What the list was due to hold before this turn."""
        chat = self.case.args[1]
        if not isinstance(chat, Shared):
            return chat
        turns = [each for each in self.earlier if each.case.args[1] is chat]
        return turns[-1].due_list if turns else []

    @property
    def due_request(self) -> list[Message]:
        return [*self.start, user(self.before["text"])]

    @property
    def due_list(self) -> Any:
        return self.start if self.fails else [*self.due_request, say(self.want)]

    @property
    def wrong_list(self) -> Comparison | None:
        labels = "Afterwards the list held", "It should hold"
        return differ_in_words(self.after["messages"], self.due_list, *labels)

    @property
    def wrong_request(self) -> Comparison | None:
        (*_, last) = [{"system": "", "messages": []}, *self.calls, *self.refused]
        labels = "The model was sent", "It should get"
        if wrong := differ_in_words(last["messages"], self.due_request, *labels):
            return wrong
        return None if self.calls and last["system"] else NO_SYSTEM

    @property
    def passed_error_on(self) -> bool:
        """Whether the caller got the planned error. Blank text may be refused without a call."""
        if not self.fails or not self.raised(self.case.raises):
            return False
        planned = self.case.raises, str(self.case.about)
        return not self.case.about or (self.error["type"], self.error["message"]) == planned

    @property
    def slipped(self) -> bool:
        return any(map(self.raised, SLIPS)) and not self.passed_error_on

    @property
    def blank(self) -> bool:
        return self.fails and not self.case.about

    @property
    def spoilt(self) -> "Turn | None":
        """The failed turn that left the list wrong: this one, or the first before this good one."""
        turns = [self] if self.fails else self.earlier
        return next((x for x in turns if x.fails and x.wrong_list), None)

    @property
    def extra(self) -> list[tuple[str, str] | None]:
        """What a failed turn left on the end of the list."""
        return pairs(turn.after["messages"])[len(turn.start) :] if (turn := self.spoilt) else []


NO_SYSTEM = Comparison("The system text was", ("empty",), "It should be", ("SYSTEM",))
TASK = Task("safe_chat", stub=STUB, hints=HINTS, seen=Turn)
OUTAGE = {
    "earlier": ["The tap drips.", "So does the shower."],
    "text": "Book the plumber.",
    "trouble": "no reply came",
}


@TASK.check("list-untouched", **OUTAGE)
def list_untouched(earlier: list[str], text: str, trouble: str) -> list[Case]:
    """After a failed call, of any kind, the list is as it was."""
    chat = [message for said in earlier for message in (user(said), say("Noted."))]
    return [
        *(failing(chat, text, kind(trouble)) for kind in KINDS),
        failing(chat, "  "),
        failing(chat, earlier[0], TimeoutError(trouble)),
        failing([], text, TimeoutError(trouble)),
    ]


@TASK.check("error-raised", **OUTAGE)
def error_raised(**values: Any) -> list[Case]:
    """The caller gets the error that the model raised."""
    return list_untouched(**values)


@TASK.check("clean-retry", first="The tap drips.", second=" Book the plumber. ", failures=2)
def clean_retry(first: str, second: str, failures: int) -> list[Case]:
    """A turn that works is the same as in `chat`, however many failed before it."""
    chat, other = Shared("chat"), Shared("other")
    cases = [
        working(chat, first, "Tell me more."),
        *(failing(chat, second, TimeoutError("no reply in time")) for _ in range(failures)),
        working(chat, second, "Got it this time."),
        failing(chat, "Never mind this one.", ConnectionError("the line dropped")),
        working(chat, second, "You said."),
        failing(other, first, TimeoutError("no reply in time")),
        working(other, first, "A fresh start."),
    ]
    return [replace(case, probe=bool(case.raises)) for case in cases]


@TASK.generate("list-untouched")
def any_outage(random: Random) -> Case:
    chat = samples.turns(random)
    text = random.choice([samples.text(random), *map(text_of, chat)])
    return failing(chat, text, random.choice(KINDS)("no luck"))


@TASK.expect
def expect(seen: Turn) -> Findings:
    if seen.tries != 1 and not (seen.blank and not seen.tries):
        yield differ(seen.tries, 1, "Calls made", "Calls due")
    if not seen.fails:
        yield seen.wrong_request or seen.wrong_list or seen.wrong_result()
    elif not seen.calls and not seen.blank:
        yield seen.wrong_request
    elif seen.check != "error-raised" and not seen.slipped:
        yield seen.wrong_list
    elif not seen.passed_error_on:
        did = f"raised {seen.error['type']}" if seen.error else f"returned {seen.result!r}"
        yield Comparison("Your code", (did,), "It should", ("raise the model's own error",))


@TASK.mistake("called-again", stopped=True)
def called_for_ever(seen: Turn) -> bool:
    """The model is called again and again, until the check stops your code.

    Make one call, and leave it to the caller to decide whether a failure is worth another try.
    """
    return seen.tries > 1


@TASK.mistake("called-again", anywhere=True)
def called_again(seen: Turn) -> bool:
    """The model is called more than once in a turn.

    Each call sends the whole chat again. Make one, and leave it to the caller to decide whether a
    failure is worth another try.
    """
    return seen.tries > 1


@TASK.mistake("raised", anywhere=True)
def raised(seen: Turn) -> bool:
    """Your code raised an error of its own.

    It is not the one that the model raised. Read it from the bottom up, and mend that line.
    """
    return seen.slipped


@TASK.mistake("not-called")
def not_called(seen: Turn) -> bool:
    """The model is not called.

    There is no telling whether a call will fail until it is made. Make it, once.
    """
    return not seen.tries and not seen.error and not seen.blank


@TASK.mistake("error-stored")
def error_stored(seen: Turn) -> bool:
    """The failure is written into the list.

    Whatever stands in for the missing reply is sent on every later turn, as part of the transcript.
    After a failure, the list should hold nothing new.
    """
    turn = seen.spoilt
    return turn is not None and bool(set(seen.extra) - {("user", turn.before["text"])})


@TASK.mistake("some-errors-missed")
def some_errors_missed(seen: Turn) -> bool:
    """Only some kinds of error are cleaned up after.

    An `except` that names one kind lets the others go past, with the question still in the list.
    Any exception from the call counts.
    """
    tidied = {x.case.raises for x in seen.all if x.fails and x.tries and not x.wrong_list}
    turn = seen.spoilt
    return turn is not None and bool(seen.extra and tidied) and turn.case.raises not in tidied


@TASK.mistake("question-doubled")
def question_doubled(seen: Turn) -> bool:
    """The unanswered question stays in the list, so a retry sends it twice.

    Take it off again before any `raise`, or do not add it until there is a reply. If you keep a
    backup, `backup = messages` makes no copy, and `messages = backup` leaves the caller's list as
    it is: each only moves a name.
    """
    return bool(seen.extra)


@TASK.mistake("too-much-removed")
def too_much_removed(seen: Turn) -> bool:
    """Earlier messages are lost when a call fails.

    A failed call adds no reply, so there is at most one message to take back, and none if the
    question has not gone in yet.
    """
    turn = seen.spoilt
    return turn is not None and len(turn.after["messages"]) < len(turn.before["messages"])


@TASK.mistake("wrong-copy-removed")
def wrong_copy_removed(seen: Turn) -> bool:
    """An earlier message with the same words is taken out.

    `remove` takes the first equal item, and people do repeat themselves. The question that failed
    is the one on the end.
    """
    turn = seen.spoilt
    return turn is not None and sorted(map(str, pairs(turn.after["messages"]))) == sorted(
        map(str, pairs(turn.start))
    )


@TASK.mistake("wrong-request")
def wrong_request(seen: Turn) -> bool:
    """The request is not the chat so far and then the question.

    As in `chat`, send `SYSTEM` and every earlier message, with `text` on the end once, exactly as
    typed.
    """
    unsent = not seen.fails or not (seen.calls or seen.blank)
    return bool(seen.tries and unsent and seen.wrong_request)


@TASK.mistake("error-swallowed")
def error_swallowed(seen: Turn) -> bool:
    """The caller is never told that the call failed.

    Anything that you return will be taken for the model's answer. Let the exception out: in an
    `except` block, `raise` on its own sends it on.
    """
    return seen.fails and not seen.error


@TASK.mistake("error-replaced")
def error_replaced(seen: Turn) -> bool:
    """The caller gets a different error.

    A timeout is worth another try and a refused request is not, so the caller needs to know which
    it was. `raise` on its own sends the same exception on.
    """
    return seen.fails and bool(seen.tries) and not seen.passed_error_on


@TASK.mistake("turn-not-kept")
def turn_not_kept(seen: Turn) -> bool:
    """A turn that worked is not kept properly.

    When the call succeeds, the caller's own list should gain two messages: the question, then the
    reply. If you use `finally`, note that it runs after a success too.
    """
    return not seen.fails and not seen.error and bool(seen.wrong_list)


@TASK.mistake("text-not-returned")
def text_not_returned(seen: Turn) -> bool:
    """The reply's text is not returned.

    When the call succeeds, the caller wants the words as a string, just as from `chat`.
    """
    return not seen.fails and bool(seen.wrong_result())
