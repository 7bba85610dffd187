"""The ways in which `chat` goes wrong, each recognised by what it does."""

from lab.chapters.ch01_no_memory.turns import STRANGER, UNDER_WAY, Turn
from lab.checking import Signs, pairs
from lab.messages import text_of

SIGNS = Signs[Turn]()


def _refused(turn: Turn, words: str) -> bool:
    return bool(turn.error) and words in turn.error["message"]


@SIGNS.of(
    "glued",
    "The chat is glued into one string.",
    "That loses who said what, so a user can type a line in the assistant's name. "
    "Send a list with one role-tagged message for each thing that was said.",
)
def _glued(turn: Turn) -> bool:
    first = text_of(turn.earlier[0]) if turn.earlier else turn.line.text
    joined = first not in turn.line.text and any(
        first in text and turn.line.text in text for text in turn.sent_texts
    )
    return joined or _refused(turn, "messages is a str")


@SIGNS.of(
    "history-in-system",
    "The chat is pasted into the system text.",
    "The system text is the app's voice, so this lets a user speak for the app. "
    "Pass `SYSTEM` as it is, and keep the chat in the list.",
)
def _history_in_system(turn: Turn) -> bool:
    return bool(turn.earlier) and text_of(turn.earlier[0]) in turn.system


@SIGNS.of(
    "module-level",
    "Every chat goes into one list of your own.",
    "A message from one chat turned up in another's request. A list made outside the function "
    "is shared by all its callers. Use only the `messages` that you are given.",
)
def _module_level(turn: Turn) -> bool:
    return turn.line.chat == UNDER_WAY and STRANGER.text in turn.sent_texts


@SIGNS.of(
    "hard-coded",
    "The answer is written into your code.",
    "It has to work for any name and any question. Let every turn go to the model, with "
    "nothing but what was really said, and return what the model answers.",
)
def _hard_coded(turn: Turn) -> bool:
    said = repr([turn.due_list, turn.before])
    planted = "Ada" not in said and "Ada" in repr([turn.calls, turn.result])
    repeated = turn.question in pairs(turn.earlier)
    return planted or (isinstance(turn.result, str) and not turn.calls and not repeated)


@SIGNS.of(
    "keys-added",
    "A message's keys go into the list, not the message.",
    "`+=` and `extend` add each item of what they are given, and the items of a dict are its "
    "keys. Use `messages.append(one)` or `messages += [one]`.",
)
def _keys_added(turn: Turn) -> bool:
    return "role" in turn.added and "content" in turn.added


@SIGNS.of(
    "append-assigned",
    "The list is replaced by `None`.",
    "`append` changes the list and returns `None`. Call it on a line of its own, with no `=`.",
)
def _append_assigned(turn: Turn) -> bool:
    return _refused(turn, "messages is a None")


@SIGNS.of(
    "reply-wrapped",
    "The reply is wrapped in a second message.",
    "What `model.complete` returns is already a message, with its role. Keep it as it is.",
)
def _reply_wrapped(turn: Turn) -> bool:
    return any("stop_reason" in repr(m.get("content")) for m in turn.added if isinstance(m, dict))


@SIGNS.of(
    "bare-question",
    "The user's text goes in without a role.",
    "The list holds messages, not strings. `user_message(text)` makes one.",
)
def _bare_question(turn: Turn) -> bool:
    return turn.line.text in turn.added or _refused(turn, "messages[0] is a str")


@SIGNS.of(
    "reply-as-text",
    "The reply is kept as bare text.",
    "That drops its role, and the next call is refused. Keep the whole message that "
    "`model.complete` returns; `text_of` is only for what you hand back.",
)
def _reply_as_text(turn: Turn) -> bool:
    blocks = [{"type": "text", "text": turn.answered}]
    return bool(turn.answered) and any(x in turn.added for x in (turn.answered, blocks, *blocks))


@SIGNS.of(
    "reply-as-user",
    "The reply's text is kept under the user's role.",
    "The model will read its own words as something that the user said. "
    "Keep the message that `model.complete` returns: it already has the right role.",
)
def _reply_as_user(turn: Turn) -> bool:
    return ("user", turn.answered) in pairs(turn.added)


@SIGNS.of(
    "question-late",
    "The model is called before the question is in the list.",
    "It can only answer what it is sent. Add the user's message first, then make the call.",
)
def _question_late(turn: Turn) -> bool:
    return turn.line.chat == UNDER_WAY and turn.sent == pairs(turn.before)


@SIGNS.of(
    "question-twice",
    "The question goes in twice.",
    "Once it is in the list, sending the list sends it. Add it once, and add nothing else "
    "on the way to the model.",
)
def _question_twice(turn: Turn) -> bool:
    twice = turn.sent[-2:] == [turn.question] * 2 or pairs(turn.added).count(turn.question) > 1
    return turn.line.chat == UNDER_WAY and twice


@SIGNS.of(
    "called-twice",
    "The model is called more than once in a turn.",
    "Each call is billed, and a real model may answer differently each time. "
    "Call it once and keep the reply in a variable.",
)
def _called_twice(turn: Turn) -> bool:
    return len(turn.calls) > 1


@SIGNS.of(
    "newest-only",
    "Only the newest message is sent.",
    "The model keeps nothing between calls, so whatever is not in this request never happened. "
    "Send the whole list that you were given. (`messages = []` would throw it away.)",
)
def _newest_only(turn: Turn) -> bool:
    return turn.line.chat == UNDER_WAY and turn.sent == [turn.question]


@SIGNS.of(
    "list-copied",
    "The caller's list does not grow.",
    "`messages = messages + [...]`, `list(messages)` and `messages or []` can each give you a "
    "new list, which is gone when the function returns. Add to the one that you were given.",
)
def _list_copied(turn: Turn) -> bool:
    return bool(turn.calls) and not turn.error and turn.after == turn.before


@SIGNS.of(
    "out-of-order",
    "The list is out of order.",
    "The model reads it from the top as the story so far. New messages go on the end: "
    "the question, then its reply.",
)
def _out_of_order(turn: Turn) -> bool:
    kept, due = pairs(turn.after), pairs(turn.due_list)
    return kept != due and sorted(map(str, kept)) == sorted(map(str, due))


@SIGNS.of(
    "replies-not-kept",
    "The model's replies are not kept.",
    "The name can still come back, because the user said it, so look at the request: the "
    "assistant's side is missing. Add each reply to the list too.",
)
def _replies_not_kept(turn: Turn) -> bool:
    return not turn.error and turn.line.chat == UNDER_WAY and pairs(turn.added) == [turn.question]


@SIGNS.of(
    "question-not-kept",
    "The question is sent, but not kept.",
    "Only the reply reaches the list, so the next turn has an answer to nothing. "
    "Both belong in it.",
)
def _question_not_kept(turn: Turn) -> bool:
    return turn.line.chat == UNDER_WAY and pairs(turn.added) == [("assistant", turn.answered)]


@SIGNS.of(
    "repeat-skipped",
    "A repeated message is left out.",
    "Saying the same thing twice is two turns. Treat it like any other message.",
)
def _repeat_skipped(turn: Turn) -> bool:
    repeated = turn.question in pairs(turn.before)
    return repeated and not turn.error and turn.question not in pairs(turn.added)


@SIGNS.of(
    "text-altered",
    "The user's text is changed on its way.",
    "Nothing needs stripping, splitting or escaping: the role is what keeps a forged line "
    "harmless. Send it as one user message, exactly as typed.",
)
def _text_altered(turn: Turn) -> bool:
    return bool(turn.sent) and turn.question not in turn.sent


@SIGNS.of(
    "history-cut",
    "Part of the chat is left out of the request.",
    "Whatever is left out, the model never heard. Send the whole list, however long it is.",
)
def _history_cut(turn: Turn) -> bool:
    return bool(turn.sent) and len(turn.sent) <= len(turn.before)


@SIGNS.of(
    "no-system",
    "The system text is not sent.",
    "The model forgets that too. Pass `SYSTEM` as the first argument of every call.",
)
def _no_system(turn: Turn) -> bool:
    return (bool(turn.calls) and not turn.system) or _refused(turn, "system must be a string")


@SIGNS.of(
    "dict-returned",
    "You return the message, not its text.",
    "The list needs the whole message, but the caller wants a string. `text_of` gets it out.",
)
def _dict_returned(turn: Turn) -> bool:
    return isinstance(turn.result, dict | list) and "<object>" not in turn.result


@SIGNS.of(
    "nothing-returned",
    "Nothing is returned.",
    "Printing shows the reply to you, but gives the caller `None`. End with a `return`.",
)
def _nothing_returned(turn: Turn) -> bool:
    return turn.result is None and not turn.error


@SIGNS.of(
    "other-text",
    "You return something other than the model's words.",
    "Return the text of the reply from this turn, with nothing added or taken away.",
)
def _other_text(turn: Turn) -> bool:
    return not turn.error and turn.result != turn.answered
