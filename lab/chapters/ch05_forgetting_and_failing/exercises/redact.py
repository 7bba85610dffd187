"""The exercise `redact`."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from lab._model.messages import Message, text_of, user
from lab.checking import Case, Findings, Seen, Task, Trace, differ, differ_in_words, pairs, samples

STUB = '''\
def redact(messages, secret):
    """Replace every copy of `secret` in `messages` with REDACTED, in place."""
    # This runs, but it only asks nicely. Mend it.
    messages.append(user_message("Please forget " + secret + "."))'''

HINTS = (
    'Print `messages[0]["content"]` and `messages[1]["content"]` from one of the chats '
    "above. Where are the words in each? `text_of` has to deal with the same two shapes.",
    "A string cannot be changed. `words.replace(old, new)` gives you a new one, with every "
    "copy replaced, and you must store it where the old one was: under a key of a dict that "
    "is in the caller's list.",
    'Loop over the messages.\n1. If `message["content"]` is a string, replace in it, and '
    'assign the result to `message["content"]`.\n2. Otherwise loop over its blocks, and do '
    'the same to each `block["text"]`.\nYou never need to look at the role.',
)

MARK = "[redacted]"


def reply(*texts: str) -> Message:
    """A reply as a model returns it, with a block for each text."""
    return {
        "role": "assistant",
        "content": [{"type": "text", "text": text} for text in texts],
        "stop_reason": "end_turn",
        "usage": {"input": 40, "cache_read": 0, "output": 12},
    }


def sample(secret: str, written: Callable[[str], list[Message]], situation: str = "") -> Case:
    """A chat written out twice: around the secret, and, as the case's `about`, around the mark."""
    return Case((written(secret), secret), situation=situation, about=written(MARK))


def other_shapes(secret: str) -> Case:
    return sample(
        secret,
        lambda x: [
            {"role": "user", "content": [{"type": "text", "text": f"Use {x} today."}]},
            {"role": "assistant", "content": f"Using {x} today."},
        ],
        "Here the user's content is a list of blocks, and the reply's is a string.",
    )


class Line(NamedTuple):
    """One message's words: as they were, as they are, and as they should be."""

    old: str
    got: str
    due: str
    role: str
    blocks: int


class Edit(Seen):
    @property
    def secret(self) -> Any:
        return self.before["secret"]

    @property
    def growth(self) -> int:
        return len(self.after["messages"]) - len(self.before["messages"])

    @cached_property
    def lines(self) -> list[Line]:
        """Empty after an error, or unless each message is still there under its role."""
        old, now = self.before["messages"], pairs(self.after["messages"])
        if self.error or [pair and pair[0] for pair in now] != [each["role"] for each in old]:
            return []
        blocks = [len(each["content"]) if isinstance(each["content"], list) else 0 for each in old]
        return [
            Line(text_of(was), pair[1], text_of(due), pair[0], count)
            for was, pair, due, count in zip(old, now, self.case.about, blocks, strict=True)
            if pair
        ]

    @property
    def wrong(self) -> list[Line]:
        return [line for line in self.lines if line.got != line.due]

    @property
    def left(self) -> list[Line]:
        """The messages that still hold the secret."""
        return [line for line in self.wrong if self.secret in line.old and self.secret in line.got]

    def misses(self, kind: Callable[[Line], Any]) -> bool:
        """Whether, in all the cases, messages of this kind are untouched, and only they."""
        held = [line for each in self.all for line in each.lines if line.old != line.due]
        just_those = all(bool(kind(line)) == (line.got == line.old) for line in held)
        return bool(self.left) and just_those and not all(map(kind, held))


def extras(messages: Trace) -> list[dict[str, Any]]:
    return [{k: v for k, v in m.items() if k not in ("role", "content")} for m in messages]


TASK = Task("redact", stub=STUB, hints=HINTS, seen=Edit)


@TASK.check("every-copy", secret="4817", aside="The tap drips.")
def every_copy(secret: str, aside: str) -> list[Case]:
    """Every copy of the secret in the caller's list is replaced, whoever said it."""
    return [
        sample(
            secret,
            lambda x: [
                user(f"The code is {x} now."),
                reply(f"I have {x} down."),
                user(aside),
                reply("Noted."),
                user(f"Forget {x} please."),
            ],
        ),
        sample(secret, lambda x: [user(f"Is it {x}? Yes, #{x}#."), reply(f"{x}, I repeat, {x}.")]),
        sample(
            secret,
            lambda x: [user(aside), reply(f"Try {x} first. ", "Wait. ", f"Try {x} again.")],
            "The reply has three blocks.",
        ),
        other_shapes(secret),
    ]


@TASK.check("nothing-else", secret="Blue.7+", lookalike="Blue-77")
def nothing_else(secret: str, lookalike: str) -> list[Case]:
    """Only the exact secret goes. All other words, the roles and `usage` stay as they were."""
    return [
        sample(
            secret,
            lambda x: [
                user(f"The key is {x} now."),
                reply(f"Not {lookalike} then?"),
                user(f"No, nor {secret.swapcase()} either."),
                reply(f"So it is {x} only."),
            ],
        ),
        sample(secret, lambda _: [user("  Two lines,\nand  odd spaces. "), reply("Noted.")]),
        sample(secret, lambda _: []),
        sample("user", lambda x: [user(f"My login is {x} for now."), reply(f"Is {x} wise?")]),
        replace(other_shapes("4817"), probe=True),
    ]


@TASK.generate("every-copy")
def any_chat(random: Random) -> Case:
    def pieces() -> list[str]:
        return [samples.text(random, awkward=False) for _ in range(random.randint(1, 3))]

    secret = random.choice(["4817", "7", "Biscuit"])
    roles = ["user", *random.choices(["user", "assistant"], k=random.randint(0, 3))]
    plan = [(role, [pieces() for _ in range(random.randint(0, 2))], pieces()) for role in roles]

    def written(x: str) -> list[Message]:
        made = []
        for role, blocks, string in plan:
            whole = reply(*map(x.join, blocks))
            content = whole["content"] or x.join(string)
            made.append({**(whole if role == "assistant" else {"role": role}), "content": content})
        return made

    return sample(secret, written)


@TASK.expect
def expect(seen: Edit) -> Findings:
    now, due = seen.after["messages"], seen.case.about
    if words := differ_in_words(now, due, "Afterwards the list held", "It should hold"):
        yield words
    elif seen.check == "nothing-else":
        yield differ(extras(now), extras(due), "The other keys are", "They were")


@TASK.mistake("blocks-as-string")
def blocks_as_string(seen: Edit) -> bool:
    """A list of blocks is treated as a string.

    Content comes in two shapes. When it is a list, go into each block and change its `text`.
    """
    errors = ("'list' object has no attribute 'replace'", "object, got 'list'")
    shown = any("'type': 'text'" in line.got for line in seen.lines)
    return shown or any(seen.raised(words=words) for words in errors)


@TASK.mistake("string-as-blocks")
def string_as_blocks(seen: Edit) -> bool:
    """A string is treated as a list of blocks.

    Content comes in two shapes, and either role can have either. Tell them apart with
    `isinstance(content, str)`.
    """
    return seen.raised(words="string indices must be integers")


@TASK.mistake("whole-words-only")
def whole_words_only(seen: Edit) -> bool:
    """The secret is missed when it has no spaces round it.

    A full stop is enough to hide it from a search for whole words. Look for its characters anywhere
    in the text.
    """
    spaced = any(f" {seen.secret} " in line.got for line in seen.left)
    others = [line for each in seen.earlier for line in each.lines if line.old != line.due]
    untouched = seen.after == seen.before and not seen.error
    return untouched and not spaced and bool(others) and seen.check == "every-copy"


@TASK.mistake("copy-redacted")
def copy_redacted(seen: Edit) -> bool:
    """You redact a copy, and the caller's list keeps the secret.

    The list that you return is not the one that the app will send. Change the messages in the list
    that you were given.
    """
    returned = pairs(seen.result)
    other = bool(returned) and all(returned) and returned != pairs(seen.before["messages"])
    return other and not seen.changed


@TASK.mistake("unchanged")
def unchanged(seen: Edit) -> bool:
    """The caller's list has not changed.

    `replace` makes a new string, and assigning to a plain name changes only that name. Check that
    the secret is found, and that the new text is stored in the caller's own message.
    """
    return not seen.error and not any(each.changed for each in seen.all)


@TASK.mistake("message-added")
def message_added(seen: Edit) -> bool:
    """The list has grown.

    A new message takes nothing away from the old ones, and they are all sent again. Change the
    messages that are there, and add none.
    """
    return seen.growth > 0


@TASK.mistake("everything-wiped")
def everything_wiped(seen: Edit) -> bool:
    """The whole chat is wiped.

    The secret has gone, and so has everything that the user wanted the model to know. Take out the
    secret and leave the rest.
    """
    bystanders = any(seen.secret not in text_of(each) for each in seen.before["messages"])
    left = [pair and pair[1] for pair in pairs(seen.after["messages"])]
    return bystanders and all(text in ("", MARK) for text in left)


@TASK.mistake("messages-dropped")
def messages_dropped(seen: Edit) -> bool:
    """Whole messages are dropped.

    That loses their other words too, and can leave a reply with no question. Keep every message,
    and change the words inside it.
    """
    return seen.growth < 0


@TASK.mistake("structure-changed")
def structure_changed(seen: Edit) -> bool:
    """A message's role or shape is changed.

    Each item must stay a message, with the role that it had. Change only the words in it.
    """
    return not seen.error and not seen.lines


@TASK.mistake("lists-unchanged")
def lists_unchanged(seen: Edit) -> bool:
    """Content that is a list of blocks keeps the secret.

    Strings are redacted, but no block is. The words are in each block's `"text"`: look for the
    secret there, and store the new text there, since `replace` only returns it.
    """
    return seen.misses(lambda line: line.blocks)


@TASK.mistake("strings-unchanged")
def strings_unchanged(seen: Edit) -> bool:
    """Content that is a string keeps the secret.

    Blocks are redacted, but no string is. A string cannot be changed, so the new one has to be
    stored under `"content"`, in the caller's own message.
    """
    return seen.misses(lambda line: not line.blocks)


@TASK.mistake("echo-missed")
def echo_missed(seen: Edit) -> bool:
    """The secret is still in a reply.

    Models repeat what they are told, and replies are sent again like anything else. Redact both
    sides of the chat.
    """
    return seen.misses(lambda line: line.role == "assistant")


@TASK.mistake("user-missed")
def user_missed(seen: Edit) -> bool:
    """The secret is still in the user's message.

    Redact both sides of the chat, and store the new text in the caller's own message.
    """
    return seen.misses(lambda line: line.role == "user")


@TASK.mistake("block-missed")
def block_missed(seen: Edit) -> bool:
    """Only some of a reply's blocks are redacted.

    A reply can have several, and the secret can be in any of them. Loop over them all.
    """
    return any(line.blocks > 1 and line.got != line.old for line in seen.left)


@TASK.mistake("copies-left")
def copies_left(seen: Edit) -> bool:
    """Some copies in a message are missed.

    The secret may be there more than once. `replace` finds every copy, if you give it no count.
    """
    return any(line.got != line.old for line in seen.left)


@TASK.mistake("stops-early")
def stops_early(seen: Edit) -> bool:
    """Only one message is redacted.

    A secret can be in any number of them. Look for a `return` or `break` inside your loop, or a
    line that should be inside it and is not.
    """
    done = [line for line in seen.lines if line.old != line.due == line.got]
    return len(done) == 1 and len(seen.left) > 1


@TASK.mistake("keys-lost")
def keys_lost(seen: Edit) -> bool:
    """The words are right, but a reply's other keys are not.

    A message that is made afresh has no `usage` or `stop_reason`, so the record of what it cost is
    lost. Change the content of the message that is there.
    """
    return not seen.error and not seen.wrong


@TASK.mistake("message-blanked")
def message_blanked(seen: Edit) -> bool:
    """A message loses all of its words, not only the secret.

    The model still needs the rest of the sentence. Put `REDACTED` where the secret was.
    """
    return any(line.got in ("", MARK) for line in seen.wrong)


@TASK.mistake("read-as-pattern")
def read_as_pattern(seen: Edit) -> bool:
    """The secret is read as a pattern.

    In a regular expression, characters such as `.` and `+` have meanings of their own. A string's
    `replace` takes them as they are.
    """
    caught = (MARK in x.got and seen.secret.lower() not in x.old.lower() for x in seen.wrong)
    return not seen.secret.isalnum() and any(caught)


@TASK.mistake("capitals-ignored")
def capitals_ignored(seen: Edit) -> bool:
    """Capital letters are ignored or changed.

    Match the secret exactly as it is given, and leave other text as it was typed.
    """
    recased = (x.got.lower() == x.due.lower() and MARK.upper() not in x.got for x in seen.wrong)
    return any(recased) or any(seen.secret not in x.old and MARK in x.got for x in seen.wrong)


@TASK.mistake("spaces-changed")
def spaces_changed(seen: Edit) -> bool:
    """Spaces or new lines are changed.

    Splitting, joining and stripping can all do that. Nothing but the secret needs to change.
    """
    return any(line.got.split() == line.due.split() for line in seen.wrong)


@TASK.mistake("wrong-mark")
def wrong_mark(seen: Edit) -> bool:
    """The secret is not replaced by `REDACTED`.

    It has gone, but the mark is what tells a reader that something was taken out. Use the constant
    as it is.
    """
    return any(
        line.old != line.due
        and seen.secret not in line.got
        and MARK not in line.got
        and line.got.startswith(line.due.partition(MARK)[0])
        and line.got.endswith(line.due.rpartition(MARK)[2])
        for line in seen.wrong
    )
