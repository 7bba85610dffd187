"""Which of a roster's people are students that we know already, since marks go by id."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from readback.errors import Problem
from readback.gradebook.people import Guessed, Person, as_id, id_problem
from readback.remedies import advice
from readback.text import is_mark


def letters(name: str) -> str:
    """A name as it survives in a file name: no case, accents, spaces or punctuation.

    The vowel signs of Thai, Hindi and the like are no accents: they tell names apart.
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(each for each in plain.casefold() if each.isalnum() or is_mark(each))


def spellings(person: Person) -> set[str]:
    return {letters(person.name), letters(f"{person.last_name} {person.first_name}")} - {""}


def with_ids(people: Sequence[Person], known: Sequence[Person]) -> list[Person]:
    """Each under the id that they have already, or their own, or one that is made for them.

    A login that cannot name a folder, such as `pat.o'neil`, gives `pat.o-neil`. With no login, the
    id comes from the address or from Canvas's number. A guessed name yields to a known one.
    """
    given, people = people, [_for_matching(each) for each in people]
    by_id = {each.id.casefold(): each for each in known}
    by_email = {name: each for name, each in by_id.items() if "@" in name}
    by_email |= {each.email.casefold(): each for each in known if each.email}
    by_lms = {each.lms_user_id: each for each in known if each.lms_user_id}
    matches: list[Person | None] = []
    for person in people:
        holder = by_id.get(person.id.casefold())
        same = by_lms.get(person.lms_user_id) or by_email.get(person.email.casefold())
        if holder and _is_another(person, holder, same):
            cause = (
                f"The id {holder.id} belongs to {holder.name or holder.email or 'somebody else'}, "
                f"but this file gives it to {person.name or person.email}. Ids must not change "
                "hands, so nothing was imported. Mend the file."
            )
            raise Problem(advice(cause, "id-column"))
        matches.append(holder or same)
    _match_by_name(people, matches, sorted(set(known) - set(matches), key=lambda each: each.id))

    settled: dict[str, tuple[Person, Person]] = {}
    by_id = {each.id.casefold(): each for each in people if each.id} | by_id
    for listed, person, match in zip(given, people, matches, strict=True):
        found = replace(person, id=match.id if match else person.id or _id_from(listed, by_id))
        if match and match.name and isinstance(person.last_name, Guessed):
            found = replace(found, first_name=match.first_name, last_name=match.last_name)
        by_id.setdefault(found.id.casefold(), found)
        if (other := settled.setdefault(found.id.casefold(), (person, found))[0]) is not person:
            raise Problem(
                f"{other.id or other.email} and {person.id or person.email} both match the "
                f"student {found.id}, by id or email address. Mend the file. Nothing was imported."
            )
    return [found for _, found in settled.values()]


def _for_matching(person: Person) -> Person:
    """Two logins may give one id, so Canvas's number says who this is, if there is one."""
    if not person.id or not id_problem(person.id):
        return person
    return replace(person, id="" if person.lms_user_id else as_id(person.id))


def _is_another(person: Person, holder: Person, same: Person | None) -> bool:
    """One detail may change. If all do, or the address is another student's, it is not them."""
    fields = ("first_name", "last_name", "email", "lms_user_id")
    pairs = [(letters(getattr(person, name)), letters(getattr(holder, name))) for name in fields]
    agreeing = [new == old for new, old in pairs if new and old]
    if same not in (None, holder) and not any(new and new == old for new, old in pairs[2:]):
        return True
    if isinstance(person.last_name, Guessed):  # It may have been split in the wrong place.
        words = [*map(letters, person.name.split())]
        halves = (holder.first_name.split(), holder.last_name.split())
        if any(half and all(letters(word) in words for word in half) for half in halves):
            return False
    return len(agreeing) > 1 and not any(agreeing) and not spellings(person) & spellings(holder)


def _match_by_name(
    people: Sequence[Person], matches: list[Person | None], unlisted: Sequence[Person]
) -> None:
    """Finds a student whose id came from a download's file name, or whose address has changed."""
    by_name: dict[str, list[Person]] = {}
    for each in unlisted:
        from_file = not (each.name or each.email)
        for name in {letters(re.sub(r"-\d+$", "", each.id))} if from_file else spellings(each):
            by_name.setdefault(name, []).append(each)
    namesakes = Counter(name for person in people for name in spellings(person))
    for at, person in enumerate(people):
        names = [name for name in spellings(person) if namesakes[name] == 1]
        fitting = {each for name in names for each in by_name.get(name, [])}
        if matches[at] is None and len(fitting) == 1:
            (other,) = fitting
            if not (person.id and other.name) and not (person.lms_user_id and other.lms_user_id):
                matches[at] = other


def _id_from(person: Person, taken: dict[str, Person]) -> str:
    whole = as_id(person.email)
    short = whole.partition("@")[0].rstrip(".")
    if person.id or not whole:
        made = as_id(person.id)
        free = made not in taken and not id_problem(made)
        return made if free else as_id(f"{made[:100] or 'canvas'}-{person.lms_user_id}")
    return whole if not short or (short in taken and taken[short].email) else short
