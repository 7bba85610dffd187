"""Folders in submitted/ whose names differ from a student's id only by case."""

from collections.abc import Collection
from datetime import datetime

from readback.course.folder import Course
from readback.flags import Flag, flag
from readback.submissions.intake import earlier_place
from readback.submissions.submission import time_handed_in


def misspelt(course: Course, assignment: str, known: Collection[str]) -> dict[str, str]:
    """The id that each such folder stands for."""
    ids = {each.casefold(): each for each in known}
    strangers = sorted(set(course.students("submitted", assignment)) - set(known))
    return {name: ids[name.casefold()] for name in strangers if name.casefold() in ids}


def twins(known: Collection[str]) -> list[Flag]:
    """Ids that are both in the gradebook already. Each may have marks, so neither is moved."""
    spellings: dict[str, list[str]] = {}
    for student in sorted(known):
        spellings.setdefault(student.casefold(), []).append(student)
    return [flag("twin-ids", students=" and ".join(ids)) for ids in spellings.values() if ids[1:]]


def respell(course: Course, assignment: str, known: Collection[str]) -> dict[str, str]:
    """Move each to its student's id. Of two hand-ins the later counts, and the other is kept."""
    found = misspelt(course, assignment, known)
    for name, student in found.items():
        stray, place = (course.path("submitted", assignment, each) for each in (name, student))
        own = next((each for each in (stray, *stray.parents) if each.name == name), stray)
        if place.exists() and place.samefile(stray):  # This file system ignores case.
            own.rename(own.with_name(student))
            continue
        held, new = time_handed_in(place) or datetime.min, time_handed_in(stray) or datetime.max
        if place.exists() and held > new:
            stray.rename(earlier_place(place))
        else:
            if place.exists():
                place.rename(earlier_place(place))
            place.parent.mkdir(parents=True, exist_ok=True)
            stray.rename(place)
        if own.exists() and not any(own.iterdir()):
            own.rmdir()
    return found
