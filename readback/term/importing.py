"""`readback grade --from`: a download into submitted/, each part under the right student."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from readback.course import Course
from readback.errors import Problem
from readback.grading.gradebook import Recorder
from readback.grading.master import Master
from readback.grading.summary import Summary
from readback.progress import with_bar
from readback.roster.enrolling import enrol, enrolled
from readback.roster.people import Person
from readback.submissions.files import Files, Refused
from readback.submissions.finding import OTHER_CHAPTER, find_work
from readback.submissions.intake import take_in
from readback.submissions.origin import ORIGIN, Origin, read_origin
from readback.submissions.submission import SECRET, TIMESTAMP
from readback.term.deadlines import stored
from readback.term.downloads import HandIn, by_person, opened, upload_number
from readback.term.matching import RENAME, Matcher, Unmatched, read_worksheet


def import_download(
    course: Course, masters: Sequence[Master], path: Path, worksheet: Path | None, summary: Summary
) -> None:
    """Whatever is left out is flagged in `summary`, under the download's name for it."""
    assignment, place = masters[0].assignment, path.resolve()
    if course.path("submitted", assignment).resolve().is_relative_to(place):
        raise Problem(f"{path} holds the course's own submissions. Leave out --from.")
    if place.is_relative_to(course.returned.resolve()):
        raise Problem(f"{path} is feedback to upload. Give --from the students' work.")
    with Recorder(course) as recorder:
        people = recorder.patiently(enrolled)
    matcher = Matcher(people, read_worksheet(worksheet) if worksheet else {})
    with opened(path) as entries:
        hand_ins, matched = by_person(entries, matcher.knows, assignment), []
        if not hand_ins or _is_for_another(hand_ins, masters, course.settings.submission_mb):
            raise Problem(f"{path} has no work for {assignment} in it. Nothing was imported.")
        for hand_in in hand_ins:
            try:
                matched.append((matcher.student(hand_in), hand_in))
            except Unmatched as reason:
                summary.flag(hand_in.label, f"Not graded: {reason}.")
        times, by_name = Counter(student for student, _ in matched), []
        for student, hand_in in with_bar(matched, "Importing"):
            if times[student] > 1:
                why = f"{times[student]} hand-ins fit {student}. Remove the others, {RENAME}"
                summary.flag(hand_in.label, f"Not graded: {why}.")
            elif _is_older(hand_in, read_origin(course.path("submitted", assignment, student))):
                summary.flag(student, "This download is older than the work held, which stays.")
            else:
                _take(course, masters, student, hand_in)
                if hand_in.system == "canvas" and hand_in.key not in matcher.by_lms:
                    by_name.append(Person(student, lms_user_id=hand_in.key))
    enrol(course, by_name)
    if by_name:
        summary.warnings.append(
            f"{len(by_name)} had no Canvas id on the roster, and were matched by name. To be sure "
            "of namesakes, import Canvas's gradebook as the roster."
        )


def _is_for_another(hand_ins: Sequence[HandIn], masters: Sequence[Master], limit_mb: int) -> bool:
    """Whether nobody has work for this assignment, and somebody has another chapter's."""
    foreign = False
    for hand_in in hand_ins:
        with suppress(Refused):
            contents = hand_in.files(limit_mb).contents
            works = [find_work(contents, master) for master in masters]
            if any(work.file for work in works):
                return False
            foreign |= any(OTHER_CHAPTER in flag for work in works for flag in work.flags)
    return foreign


def _is_older(hand_in: HandIn, held: Origin | None) -> bool:
    newest = max(upload_number(each.path.name) for each in hand_in.entries.values())
    return held is not None and held.system == "canvas" and 0 < newest < upload_number(held.name)


def _take(course: Course, masters: Sequence[Master], student: str, hand_in: HandIn) -> None:
    handed: Files | Refused
    receipt = {TIMESTAMP: b"", SECRET: b""}  # No LMS puts the time of handing in into its zip.
    try:
        handed = hand_in.files(course.settings.submission_mb)
        if hand_in.system == "folder":
            receipt = {name: handed.contents.get(name, b"")[:200] for name in receipt}
    except Refused as reason:
        handed = reason
    names = sorted((each.path.name for each in hand_in.entries.values()), key=_not_a_notebook)
    name = names[0] if hand_in.system == "canvas" else f"{hand_in.who}_{hand_in.key}"
    origin = Origin(hand_in.system, name, hand_in.late, stored(datetime.now(UTC)).isoformat())
    place = course.path("submitted", masters[0].assignment, student)
    take_in(handed, {**receipt, ORIGIN: origin.stored()}, place, masters)


def _not_a_notebook(name: str) -> bool:
    return not name.lower().endswith(".ipynb")
