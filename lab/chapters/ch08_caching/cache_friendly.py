"""The exercise `cache_friendly`: its stub, checks, diagnoses and hints."""

from dataclasses import dataclass
from typing import Any

from lab.chapters.ch08_caching.trials import check, transcript
from lab.checking import (
    Exercise,
    Failure,
    Mistake,
    Trace,
    compare_messages,
    compare_values,
    pairs,
    plain,
)
from lab.messages import Message, text_of, user

STUB = '''\
def cache_friendly(system, now, messages, text):
    """The request for the next turn, with the time in it, as (system text, messages)."""
    # This runs, and the model learns the time, but no two requests begin alike. Mend it.
    return f"It is {now}.\\n{system}", [*messages, user_message(text)]'''

NOT_A_REQUEST = Mistake(
    "not-a-request",
    "Your function did not return a request.",
    "Return a pair: the system text, then a list that holds only messages. `user_message` "
    "makes a message out of a string.",
)
TIME_IN_SYSTEM = Mistake(
    "time-in-system",
    "The time is in the system text.",
    "At its top or at its end, it comes before every message, so the whole chat is a miss "
    "whenever the clock moves on.",
)
SYSTEM_CHANGED = Mistake(
    "system-changed",
    "The system text is not the one that was passed in.",
    "Hand it back untouched, down to the last space.",
)
HISTORY_DROPPED = Mistake(
    "history-dropped",
    "Earlier messages are missing from the request.",
    "A cache does not fill them in. It makes them cheaper only if you send them.",
)
HISTORY_MOVED = Mistake(
    "history-moved",
    "Something new has been put above an earlier message.",
    "Everything below it is then a miss. New things go after all of the old ones.",
)
HISTORY_REWRITTEN = Mistake(
    "history-rewritten",
    "An earlier message is not as it was.",
    "Leave each one alone, old timestamp and all. Any change ends the shared prefix there.",
)
QUESTION_LOST = Mistake(
    "question-lost",
    "The new question is not on the end, exactly as it was typed.",
    "Put `text` after the earlier messages every time, and do not tidy it.",
)
QUESTION_DOUBLED = Mistake(
    "question-doubled",
    "The new question was added more than once.",
    "If it is in the message with the time, it needs no message of its own.",
)
TIME_MISSING = Mistake(
    "time-missing",
    "The time is not with the new question.",
    "The model has no clock, and an old timestamp is out of date. Put `now`, as it was given, in "
    "the text of a new message. Keys other than `role` and `content` are never read.",
)
WRONG_ROLE = Mistake(
    "wrong-role",
    "A new message does not have the role `user`.",
    "The model did not say it, and our requests have no `system` role in the list. Use "
    "`user_message`.",
)


@dataclass(frozen=True)
class Turn:
    """The arguments of one call."""

    situation: str
    system: str
    now: str
    messages: list[Message]
    text: str

    def arguments(self) -> tuple[Any, ...]:
        return self.system, self.now, plain(self.messages), self.text


def turns(system: str, now: str, texts: list[str], text: str) -> list[Turn]:
    chat = transcript(texts)
    return [
        Turn("The chat had some turns in it already.", system, now, chat, text),
        Turn("The chat was empty.", system, now, [], text),
        Turn("The same thing was asked again.", system, now, [*chat, user(text)], text),
    ]


def is_request(result: Trace) -> bool:
    is_pair = isinstance(result, list) and len(result) == 2
    return is_pair and isinstance(result[0], str) and None not in pairs(result[1])


def _not_a_request(turn: Turn, result: Trace) -> Failure:
    if isinstance(result, list) and result and isinstance(result[0], str):
        result = tuple(result)  # A trace holds every tuple as a list.
    shown = compare_values(result, (turn.system, ["…messages…"]))
    return Failure(NOT_A_REQUEST, turn.situation, (shown,))


def _failure(mistake: Mistake, turn: Turn, sent: Trace) -> Failure:
    example = [*turn.messages, user(f"… {turn.now} … {turn.text}")]
    shown = compare_messages("Its messages", sent, "They should be like these", example)
    return Failure(mistake, turn.situation, (shown,))


def _spoken(messages: list[Message]) -> list[tuple[str, Any]]:
    return [(message["role"], message["content"]) for message in messages]


def old_part(turn: Turn, result: Trace) -> Failure | None:
    """A fault in the part of the request that should not have changed."""
    if not is_request(result):
        return _not_a_request(turn, result)
    system, sent = result
    if system != turn.system:
        shown = compare_values(system, turn.system, "Its system text", "It should be")
        mistake = TIME_IN_SYSTEM if turn.now in system else SYSTEM_CHANGED
        return Failure(mistake, turn.situation, (shown,))
    old, new = _spoken(turn.messages), _spoken(sent)
    if new[: len(old)] == old:
        return None if len(new) > len(old) else _failure(QUESTION_LOST, turn, sent)
    if len(new) > len(old) and all(each in new for each in old):
        return _failure(HISTORY_MOVED, turn, sent)
    words = "\n".join(map(text_of, sent))
    lost = len(new) <= len(old) and any(text_of(each) not in words for each in turn.messages)
    return _failure(HISTORY_DROPPED if lost else HISTORY_REWRITTEN, turn, sent)


def new_part(turn: Turn, result: Trace) -> Failure | None:
    """A fault in what follows the earlier messages."""
    if not is_request(result):
        return _not_a_request(turn, result)
    added = result[1][len(turn.messages) :]
    words = "\0".join(map(text_of, added))
    faults = (
        (turn.text not in words, QUESTION_LOST),
        (words.count(turn.text) > 1, QUESTION_DOUBLED),
        (turn.now not in words, TIME_MISSING),
        (any(message["role"] != "user" for message in added), WRONG_ROLE),
    )
    mistake = next((mistake for found, mistake in faults if found), None)
    if mistake is None:
        return None
    return old_part(turn, result) or _failure(mistake, turn, result[1])


VALUES = {
    "system": "You sell tickets for the island ferry. Be brief.\n",
    "now": "Friday 09:34",
    "texts": ["It is Friday 09:12. Hello.", "Hello.", "It is Friday 09:20. One, please.", "Done."],
    "text": '  When is the "next" boat?\nWe are on the quay. ',
}

CACHE_FRIENDLY = Exercise(
    name="cache_friendly",
    stub=STUB,
    checks=(
        check(
            "prefix-holds",
            "The system text and the earlier messages come first, just as they were.",
            turns,
            old_part,
            VALUES,
        ),
        check(
            "nothing-lost",
            "The time and the question follow them, unaltered and in the user's role.",
            turns,
            new_part,
            VALUES,
        ),
    ),
    hints=(
        "Sort the four arguments into those that the cache has seen before and those that it has "
        "not. Which group has to come first?",
        "Go back to the switch. One place gave both a small bill and the right boat. In that "
        "picture, what happened to the system text, and to the old timestamps?",
        "1. Make one string that holds `now` and `text`.\n"
        "2. Make a user message of it.\n"
        "3. Return `system` as it is, with a new list: the old messages, then that one.",
    ),
)
