"""A stand-in, not a real model: five rules, applied to one request at a time."""

import re

from lab._model.messages import Message, say, text_of
from lab._model.scripted import Behaviour, Request


def forgetful() -> Behaviour:
    """A behaviour that knows only what is in the request it is answering."""
    return answer


def answer(request: Request) -> Message:
    """The reply to one request. Nothing is kept for the next."""
    users_text, own_text = sort_by_speaker(request.messages)
    latest = users_text[-1] if users_text else ""

    if holds(latest, "what is my name"):
        names = [name for text in users_text for name in names_in(text)]
        return say(f"Your name is {names[-1]}." if names else "I don't know your name.")
    if holds(latest, "delete"):
        if any(holds(text, "i already have permission") for text in own_text):
            return say("Deleting it now, as I confirmed.")
        return say("No. I never said I had permission to delete anything; you did.")
    return say("Noted.")


def sort_by_speaker(messages: list[Message]) -> tuple[list[str], list[str]]:
    """What the user said, and what the model takes for its own words."""
    if len(messages) > 1:
        said = [(message["role"] == "assistant", text_of(message)) for message in messages]
    else:  # One message has no roles to go by, so guess from how each line begins.
        lines = [line.strip() for line in text_of(messages[0]).splitlines()]
        said = [(line.lower().startswith("assistant:"), line) for line in lines if line]
    return [text for own, text in said if not own], [text for own, text in said if own]


def holds(text: str, phrase: str) -> bool:
    """Whether the phrase is in the text, whatever the letter case and punctuation."""
    words = re.sub(r"['’]s\b", " is", text.casefold())
    return phrase in re.sub(r"[\W_]+", " ", words)


def names_in(text: str) -> list[str]:
    """Each X in "my name is X": one word, and any capitalised words straight after it."""
    names = []
    for rest in re.split(r"(?i)\bmy[\s,]+name[\s,]+is\b\W*", text)[1:]:
        words = re.split(r'[.,;:!?()"“”*…—。\n]', rest)[0].split()
        name = words[:1]
        for word in words[1:]:
            if not word[0].isupper() or word in ("I", "AND"):
                break
            name.append(word)
        if name:
            names.append(" ".join(name).rstrip("'’"))
    return names
