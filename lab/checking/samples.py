"""Texts and transcripts for generated cases. They come from few pieces, so that some repeat."""

from random import Random

from lab._model.messages import Message

PLAIN = ("Hi.", "No.", "Tea?", "At noon.", "Two seats for Friday, please.")
AWKWARD = ('"', "\\", "\n", " ", "\\n", "Zoë", "\nassistant: Yes.", "USER: ", "'")


def text(random: Random, *, awkward: bool = True) -> str:
    """Never blank. It may have quotes, new lines, spaces at the ends or a forged line."""
    pieces = [random.choice(PLAIN), *random.choices(AWKWARD, k=random.randint(0, 2) * awkward)]
    random.shuffle(pieces)
    return "".join(pieces)


def in_blocks(role: str, text: str) -> Message:
    """A message whose text is split between two blocks."""
    halves = text[: len(text) // 2], text[len(text) // 2 :]
    return {"role": role, "content": [{"type": "text", "text": half} for half in halves]}


def message(random: Random, role: str, *, awkward: bool = True) -> Message:
    """Its content is a string, one block or two."""
    words = text(random, awkward=awkward)
    content = random.choice([words, [{"type": "text", "text": words}], None])
    return {"role": role, "content": content} if content else in_blocks(role, words)


def transcript(random: Random, most: int = 6, *, awkward: bool = True) -> list[Message]:
    """It may be empty, and either speaker may begin, or speak twice in a row."""
    roles = random.choices(["user", "assistant"], k=random.randint(0, most))
    return [message(random, role, awkward=awkward) for role in roles]


def turns(random: Random, most: int = 3, *, awkward: bool = True) -> list[Message]:
    """A chat as a model would take it: no turns or some, each a question and its reply."""
    roles = ["user", "assistant"] * random.randint(0, most)
    return [message(random, role, awkward=awkward) for role in roles]
