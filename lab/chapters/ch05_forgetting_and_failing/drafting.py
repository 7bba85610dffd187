"""A box for drafting the privacy notice, with a live word count.

A notebook saves no widget's text, and running a cell replaces its picture, so the draft is kept
in a file as well.
"""

from pathlib import Path

from lab import controls, draw
from lab._ui.cards import notice
from lab._ui.view import View

WORD_LIMIT = 80
DRAFT = Path("privacy-notice-draft.txt")


def count_words(text: str) -> int:
    """A word is anything between spaces that has a letter or a digit, so a bullet is not one."""
    return sum(any(map(str.isalnum, piece)) for piece in text.split())


def saved_draft(file: Path) -> str:
    """The draft from last time, or nothing."""
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def keep_and_count(text: str, file: Path) -> View:
    """Save the draft, and show it with its length and what is left to do."""
    words = count_words(text)
    spare = WORD_LIMIT - words
    room = f"{spare} to spare" if spare >= 0 else f"{-spare} too many"
    count = notice(f"{words} of {WORD_LIMIT} words: {room}.", warning=spare < 0)
    try:
        if text != saved_draft(file):
            file.write_text(text, encoding="utf-8", errors="replace")
        kept = f"A copy is kept in {file.name}, and comes back when you run this cell again."
    except OSError:
        kept = "It could not be saved to a file, so running this cell again will lose it."
    if not text.strip():
        return draw.note(count.text)
    to_do = f"This draft is not marked until you paste it into the answer cell below. {kept}"
    return draw.stack(count, draw.table(("Your draft",), [(text,)]), notice(to_do, warning=True))


def notice_box(file: Path = DRAFT) -> None:
    """A box that begins with the last draft, and counts words as the learner types."""
    place = file.absolute()
    controls.textbox(
        lambda text: keep_and_count(text, place), label="Draft:", start=saved_draft(place), rows=6
    )
