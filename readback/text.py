"""Bytes as text, and text that is safe to show."""

import json
import re
import unicodedata
from typing import NamedTuple

LEGACY = "cp1252"
# Accented letters in UTF-8, or the zero bytes of UTF-16. Windows-1252 text has neither.
_UNICODE = rb"[\xc2-\xc5][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|(?:[\xc6-\xdf][\x80-\xbf]){2}|\0"


class Decoded(NamedTuple):
    """`assumed` is true when the file is not Unicode, and `lossy` when a byte had no meaning."""

    text: str
    assumed: bool = False
    lossy: bool = False


def decoded(raw: bytes, encoding: str | None = None) -> Decoded:
    """A file that any editor or spreadsheet may have saved. An unknown name is a LookupError."""
    name = encoding or json.detect_encoding(raw)
    try:
        return Decoded(raw.decode(name).removeprefix("\ufeff"))
    except UnicodeError:
        assumed = not encoding and not re.search(_UNICODE, raw)
    text = raw.decode(LEGACY if assumed else name, "replace")
    return Decoded(text, assumed, "\ufffd" in text)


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
