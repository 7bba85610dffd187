"""Bytes as text, and text that is safe to show."""

import logging
import unicodedata
from typing import NamedTuple

LEGACY = "windows-1252"
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of an empty file.


class Decoded(NamedTuple):
    text: str
    encoding: str


def decoded(raw: bytes) -> Decoded:
    """A file that any editor or spreadsheet may have saved, and the encoding it was read in."""
    from bs4 import UnicodeDammit  # Slow to import, and most users of this module decode nothing.

    found = UnicodeDammit(raw, user_encodings=["utf-8", LEGACY])
    return Decoded(found.unicode_markup or "", found.original_encoding or "")


def decode(raw: bytes) -> str:
    return decoded(raw).text


def printable(text: str, instead: str = "?") -> str:
    """Text that a terminal or a page can take. Any space stays, as do the joiners of Persian.

    For a file's name, give another `instead`: Windows cannot write a question mark.
    """
    return "".join(
        each
        if each.isprintable() or each in "\u200c\u200d" or unicodedata.category(each) == "Zs"
        else instead
        for each in text
    )


def is_mark(character: str) -> bool:
    """A vowel sign or an accent. It belongs to a word, though `\\w` does not match it."""
    return unicodedata.category(character).startswith("M")
