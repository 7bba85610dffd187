"""The exercise `redact`: its stub, checks and hints."""

from collections.abc import Callable
from typing import Any

from lab.chapters.ch05_forgetting_and_failing.redact_mistakes import Edit, Sample, diagnose
from lab.checking import (
    Check,
    Exercise,
    Failure,
    Trace,
    attempt,
    compare_messages,
    compare_values,
    crashed,
    pairs,
    plain,
)
from lab.messages import Message, user

STUB = '''\
def redact(messages, secret):
    """Replace every copy of `secret` in `messages` with REDACTED, in place."""
    # This runs, but it only asks nicely. Mend it.
    messages.append(user_message("Please forget " + secret + "."))'''

MARK = "[redacted]"


def reply(*texts: str) -> Message:
    """A reply as a model returns it, with a block for each text."""
    return {
        "role": "assistant",
        "content": [{"type": "text", "text": text} for text in texts],
        "stop_reason": "end_turn",
        "usage": {"input": 40, "cache_read": 0, "output": 12},
    }


def sample(situation: str, secret: str, written: Callable[[str], list[Message]]) -> Sample:
    """A chat written out twice: once around the secret, and once around the mark."""
    return Sample(situation, secret, written(secret), written(MARK))


def copies(secret: str, aside: str) -> list[Sample]:
    return [
        sample(
            "The user typed the secret in two messages, and a reply repeated it.",
            secret,
            lambda x: [
                user(f"The code is {x} now."),
                reply(f"I have {x} down."),
                user(aside),
                reply("Noted."),
                user(f"Forget {x} please."),
            ],
        ),
        sample(
            "The secret is in one message twice, and has no spaces round it.",
            secret,
            lambda x: [user(f"Is it {x}? Yes, #{x}#."), reply(f"{x}, I repeat, {x}.")],
        ),
        sample(
            "One reply has three blocks.",
            secret,
            lambda x: [user(aside), reply(f"Try {x} first. ", "Wait. ", f"Try {x} again.")],
        ),
        sample(
            "Here the user's content is a list of blocks, and the reply's is a string.",
            secret,
            lambda x: [
                {"role": "user", "content": [{"type": "text", "text": f"Use {x} today."}]},
                {"role": "assistant", "content": f"Using {x} today."},
            ],
        ),
    ]


def bystanders(secret: str, lookalike: str) -> list[Sample]:
    return [
        sample(
            "The secret has punctuation in it, and some other text looks like it.",
            secret,
            lambda x: [
                user(f"The key is {x} now."),
                reply(f"Not {lookalike} then?"),
                user(f"No, nor {secret.swapcase()} either."),
                reply(f"So it is {x} only."),
            ],
        ),
        sample(
            "The secret is not in this chat.",
            secret,
            lambda _: [user("  Two lines,\nand  odd spaces. "), reply("Noted.")],
        ),
        sample("The chat is empty.", secret, lambda _: []),
        sample(
            "The secret is the word `user`.",
            "user",
            lambda x: [user(f"My login is {x} for now."), reply(f"Is {x} wise?")],
        ),
    ]


def words_are_right(edit: Edit) -> bool:
    return pairs(edit.after) == pairs(edit.sample.due)


def all_is_right(edit: Edit) -> bool:
    return words_are_right(edit) and edit.extras == edit.due_extras


def failure(edit: Edit) -> Failure:
    if words_are_right(edit) and not edit.error:
        shown = compare_values(edit.extras, edit.due_extras, "The other keys are", "They were")
    else:
        due = edit.sample.due
        shown = compare_messages("Afterwards the list held", edit.after, "It should hold", due)
    situation = f"{edit.sample.situation} The call was `redact(messages, {edit.sample.secret!r})`."
    return Failure(diagnose(edit, MARK), situation, (shown,), crashed(edit.error))


def check(
    name: str,
    sentence: str,
    samples: Callable[..., list[Sample]],
    holds: Callable[[Edit], bool],
    values: dict[str, Any],
) -> Check:
    """A check that has some chats redacted, and passes when something holds of each."""

    def scenario(redact: Callable[..., Any], **chosen: Any) -> Trace:
        trace = []
        for each in samples(**chosen):
            outcome = attempt(redact, each.messages, each.secret)
            trace.append(plain({"after": each.messages, **outcome}))
        return trace

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        edits = [Edit(each, **seen) for each, seen in zip(samples(**chosen), trace, strict=True)]
        return next((failure(edit) for edit in edits if edit.error or not holds(edit)), None)

    return Check(name, sentence, scenario, verdict, values)


REDACT = Exercise(
    name="redact",
    stub=STUB,
    checks=(
        check(
            "every-copy",
            "Every copy of the secret in the caller's list is replaced, whoever said it.",
            copies,
            words_are_right,
            {"secret": "4817", "aside": "The tap drips."},
        ),
        check(
            "nothing-else",
            "Only the exact secret goes. All other words, the roles and `usage` stay as they were.",
            bystanders,
            all_is_right,
            {"secret": "Blue.7+", "lookalike": "Blue-77"},
        ),
    ),
    hints=(
        'Print `messages[0]["content"]` and `messages[1]["content"]` from one of the chats '
        "above. Where are the words in each? `text_of` has to deal with the same two shapes.",
        "A string cannot be changed. `words.replace(old, new)` gives you a new one, with every "
        "copy replaced, and you must store it where the old one was: under a key of a dict that "
        "is in the caller's list.",
        'Loop over the messages.\n1. If `message["content"]` is a string, replace in it, and '
        'assign the result to `message["content"]`.\n2. Otherwise loop over its blocks, and do '
        'the same to each `block["text"]`.\nYou never need to look at the role.',
    ),
)
