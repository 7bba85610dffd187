"""Finding where a text speaks of somebody in the class."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from readback.course import bases
from readback.gradebook.people import Person

SHORTEST_NUMBER = 5
"""A shorter number is too common in any text to tell of a student, even if it is their id."""
UNSPACED = "\u2e80"
"""From here on are the scripts that put no space around a name."""
Words = tuple[str, ...]


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _words(text: str) -> Words:
    return tuple(re.findall(rf"[{UNSPACED}-\U0010ffff]|[^\W_{UNSPACED}-\U0010ffff]+", _plain(text)))


def _folded(text: str) -> Words:
    return _words(text.casefold())


@cache
def _vocabulary() -> frozenset[str]:
    """The words of our own chapters, as they are written there."""
    masters = bases.installed().values()
    return frozenset(word for each in masters for word in _words(each.decode()))


class Mentions:
    """Case, accents and punctuation make no difference."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._ids, self._whole, self._names = set[Words](), set[Words](), set[Words]()
        for each in people:
            keys = (each.id, each.email, each.lms_user_id)
            self._ids |= {_folded(k) for k in keys if len(k) >= SHORTEST_NUMBER or not k.isdigit()}
            first, last = _folded(each.first_name), _folded(each.last_name)
            self._whole |= {first + last, last + first} if first and last else set()
            self._names |= {first, last, *((word,) for word in first + last if len(word) > 2)}
        common = {(word.casefold(),) for word in _vocabulary()}
        self._whole |= self._ids - common

    def identifies(self, text: str) -> bool:
        """Whether it has an id, an address or a whole name. An id such as `ada` is a word too."""
        words = _folded(text)
        return words in self._ids or _has_any(words, self._whole)

    def hints(self, text: str) -> bool:
        """Whether it has even part of a name. "will" is a word, but "Will" may be a student."""
        telling = [w for w in _words(text) if not (w.islower() and w in _vocabulary())]
        return _has_any(_folded(text), self._whole | self._ids) or _has_any(
            _folded(" ".join(telling)), self._names
        )

    def removed(self, text: str) -> str:
        """With a gap for each word that may be a student's."""
        return re.sub(r"\S+", lambda word: "…" if self.hints(word[0]) else word[0], text)


def _has_any(words: Words, wanted: set[Words]) -> bool:
    starts, lengths = {each[0] for each in wanted if each}, {*map(len, wanted)} - {0}
    places = (at for at, word in enumerate(words) if word in starts)
    return any(words[at : at + length] in wanted for at in places for length in lengths)
