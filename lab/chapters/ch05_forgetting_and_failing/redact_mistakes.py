"""The ways in which `redact` goes wrong, each recognised by what it leaves in the list."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.checking import Mistake, Trace, pairs
from lab.checking.evidence import RAISED, UNRECOGNISED
from lab.messages import Message, text_of

MESSAGE_ADDED = Mistake(
    "message-added",
    "The list has grown.",
    "A new message takes nothing away from the old ones, and they are all sent again. "
    "Change the messages that are there, and add none.",
)
BLOCKS_AS_STRING = Mistake(
    "blocks-as-string",
    "A list of blocks is treated as a string.",
    "Content comes in two shapes. When it is a list, go into each block and change its `text`.",
)
STRING_AS_BLOCKS = Mistake(
    "string-as-blocks",
    "A string is treated as a list of blocks.",
    "Content comes in two shapes, and either role can have either. Tell them apart with "
    "`isinstance(content, str)`.",
)
COPY_REDACTED = Mistake(
    "copy-redacted",
    "You redact a copy, and the caller's list keeps the secret.",
    "The list that you return is not the one that the app will send. "
    "Change the messages in the list that you were given.",
)
UNCHANGED = Mistake(
    "unchanged",
    "The caller's list has not changed.",
    "`replace` makes a new string, and assigning to a plain name changes only that name. Check "
    "that the secret is found, and that the new text is stored in the caller's own message.",
)
EVERYTHING_WIPED = Mistake(
    "everything-wiped",
    "The whole chat is wiped.",
    "The secret has gone, and so has everything that the user wanted the model to know. "
    "Take out the secret and leave the rest.",
)
MESSAGES_DROPPED = Mistake(
    "messages-dropped",
    "Whole messages are dropped.",
    "That loses their other words too, and can leave a reply with no question. "
    "Keep every message, and change the words inside it.",
)
MESSAGE_BLANKED = Mistake(
    "message-blanked",
    "A message loses all of its words, not only the secret.",
    "The model still needs the rest of the sentence. Put `REDACTED` where the secret was.",
)
STRUCTURE_CHANGED = Mistake(
    "structure-changed",
    "A message's role or shape is changed.",
    "Each item must stay a message, with the role that it had. Change only the words in it.",
)
STOPS_EARLY = Mistake(
    "stops-early",
    "Only one message is redacted.",
    "A secret can be in any number of them. Look for a `return` or `break` inside your loop, "
    "or a line that should be inside it and is not.",
)
ECHO_MISSED = Mistake(
    "echo-missed",
    "The secret is still in a reply.",
    "Models repeat what they are told, and replies are sent again like anything else. Look "
    "inside each block: `secret in content` is false when `content` is a list of dicts.",
)
USER_MISSED = Mistake(
    "user-missed",
    "The secret is still in the user's message.",
    "Redact both sides of the chat, and store the new text in the caller's own message.",
)
BLOCK_MISSED = Mistake(
    "block-missed",
    "Only some of a reply's blocks are redacted.",
    "A reply can have several, and the secret can be in any of them. Loop over them all.",
)
COPIES_LEFT = Mistake(
    "copies-left",
    "Some copies in a message are missed.",
    "The secret may be there more than once. `replace` finds every copy, if you give it no count.",
)
WHOLE_WORDS_ONLY = Mistake(
    "whole-words-only",
    "The secret is missed when it has no spaces round it.",
    "A full stop is enough to hide it from a search for whole words. "
    "Look for its characters anywhere in the text.",
)
READ_AS_PATTERN = Mistake(
    "read-as-pattern",
    "The secret is read as a pattern.",
    "In a regular expression, characters such as `.` and `+` have meanings of their own. "
    "A string's `replace` takes them as they are.",
)
CAPITALS_IGNORED = Mistake(
    "capitals-ignored",
    "Capital letters are ignored or changed.",
    "Match the secret exactly as it is given, and leave other text as it was typed.",
)
WRONG_MARK = Mistake(
    "wrong-mark",
    "The secret is not replaced by `REDACTED`.",
    "It has gone, but the mark is what tells a reader that something was taken out. "
    "Use the constant as it is.",
)
SPACES_CHANGED = Mistake(
    "spaces-changed",
    "Spaces or new lines are changed.",
    "Splitting, joining and stripping can all do that. Nothing but the secret needs to change.",
)
KEYS_LOST = Mistake(
    "keys-lost",
    "The words are right, but a reply's other keys are not.",
    "A message that is made afresh has no `usage` or `stop_reason`, so the record of what it "
    "cost is lost. Change the content of the message that is there.",
)


class Sample(NamedTuple):
    """A chat to redact, and what it should become."""

    situation: str
    secret: str
    messages: list[Message]
    due: list[Message]


@dataclass
class Edit:
    """What the learner's code made of one sample."""

    sample: Sample
    after: Trace
    result: Trace
    error: Trace

    @property
    def extras(self) -> list[dict[str, Any]]:
        return _extras(self.after)

    @property
    def due_extras(self) -> list[dict[str, Any]]:
        return _extras(self.sample.due)


def _extras(messages: list[Message]) -> list[dict[str, Any]]:
    return [{k: v for k, v in m.items() if k not in ("role", "content")} for m in messages]


def diagnose(edit: Edit, mark: str) -> Mistake:
    """The likeliest cause. Damage to the list is named before damage to its words."""
    if edit.error:
        return _of_error(edit.error)
    return _of_list(edit) or _of_missed_copies(edit) or _of_words(edit, mark)


def _of_error(error: Trace) -> Mistake:
    said = error["message"]
    if "'list' object has no attribute 'replace'" in said or "object, got 'list'" in said:
        return BLOCKS_AS_STRING
    if "string indices must be integers" in said:
        return STRING_AS_BLOCKS
    return RAISED


def _of_list(edit: Edit) -> Mistake | None:
    before, after = edit.sample.messages, edit.after
    if after == before:
        if not any(f" {edit.sample.secret} " in text_of(message) for message in before):
            return WHOLE_WORDS_ONLY  # Samples with spaces round the secret come first, and passed.
        returned = isinstance(edit.result, list) and edit.result and edit.result != before
        return COPY_REDACTED if returned and all(pairs(edit.result)) else UNCHANGED
    if len(after) > len(before):
        return MESSAGE_ADDED
    if len(after) < len(before):
        return MESSAGES_DROPPED if after else EVERYTHING_WIPED
    if [pair and pair[0] for pair in pairs(after)] != [m["role"] for m in before]:
        return STRUCTURE_CHANGED
    if any("'type': 'text'" in text_of(message) for message in after):
        return BLOCKS_AS_STRING
    return None


def _of_missed_copies(edit: Edit) -> Mistake | None:
    secret = edit.sample.secret
    held = [
        (old, new)
        for old, new in zip(edit.sample.messages, edit.after, strict=True)
        if secret in text_of(old)
    ]
    left = [(old, new) for old, new in held if secret in text_of(new)]
    if not left:
        return None
    for old, new in left:
        if text_of(old) != text_of(new):
            in_blocks = isinstance(old["content"], list) and len(old["content"]) > 1
            return BLOCK_MISSED if in_blocks else COPIES_LEFT
    roles = {old["role"] for old, _ in left}
    if len(roles) > 1:
        return STOPS_EARLY if len(held) - len(left) == 1 else None
    return ECHO_MISSED if roles == {"assistant"} else USER_MISSED


def _of_words(edit: Edit, mark: str) -> Mistake:
    secret = edit.sample.secret
    texts = [list(map(text_of, m)) for m in (edit.sample.messages, edit.after, edit.sample.due)]
    wrong = [(old, got, due) for old, got, due in zip(*texts, strict=True) if got != due]
    if not wrong:
        return KEYS_LOST
    if all(got in ("", mark) for got in texts[1]):
        return EVERYTHING_WIPED
    if any(got in ("", mark) for _, got, _ in wrong):
        return MESSAGE_BLANKED
    if any(mark in got and secret.lower() not in old.lower() for old, got, _ in wrong):
        return READ_AS_PATTERN
    old, got, due = wrong[0]
    recased = got.lower() == due.lower() and got.count(mark) == due.count(mark)
    if recased or (secret not in old and mark in got):
        return CAPITALS_IGNORED
    if got.split() == due.split():
        return SPACES_CHANGED
    start, found, end = due.partition(mark)
    if found and secret not in got and got.startswith(start) and got.endswith(end):
        return WRONG_MARK
    return UNRECOGNISED
