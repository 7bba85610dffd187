"""Bringing work into submitted/: from the exchange, or from an LMS's download."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from readback.course import exchange
from readback.course.deadlines import stored
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import Flag, flag
from readback.gradebook.chapters import catch_up, read_record
from readback.gradebook.enrolling import enrol, students
from readback.gradebook.people import Person
from readback.gradebook.tables import AttemptRow
from readback.lms import canvas
from readback.lms.downloads import by_person, opened
from readback.lms.handins import HandIn
from readback.lms.matching import RENAME, Matcher, Unmatched
from readback.lms.systems import SYSTEMS
from readback.lms.worksheets import read_worksheet
from readback.masters.master import Master
from readback.monitor import UNWATCHED, Monitor
from readback.naming import some_of
from readback.remedies import advice
from readback.submissions.files import Files, Refused
from readback.submissions.finding import find_work
from readback.submissions.intake import NotTakenIn, note_failed_copy, take_in
from readback.submissions.origin import ORIGIN, Origin, read_origin
from readback.submissions.submission import (
    SECRET,
    TIMESTAMP,
    Submission,
    read_receipt,
    time_handed_in,
)
from readback.term.summary import Summary


def collect(
    course: Course, masters: list[Master], summary: Summary, only: Collection[str] | None
) -> None:
    try:
        if exchange.in_use(course):
            step = exchange.step(course, "collect", summary.assignment, update=True)
            step.masters, step.only = masters, only
            exchange.run(step, "Collecting")
    except NotTakenIn as failed:
        for student, why in failed.reasons.items():
            summary.hold(student, why)


def import_download(
    course: Course,
    masters: Sequence[Master],
    path: Path,
    worksheet: Path | None,
    summary: Summary,
    monitor: Monitor = UNWATCHED,
) -> None:
    """Whatever is left out is flagged in `summary`, under the download's name for it."""
    assignment, place = masters[0].assignment, path.resolve()
    if course.path("submitted", assignment).resolve().is_relative_to(place):
        raise Problem(advice(f"{path} holds the course's own submissions.", "no-download"))
    if place.is_relative_to(course.returned.resolve()):
        raise Problem(advice(f"{path} is feedback to upload.", "download"))
    people = students(course)
    catch_up(course, assignment, [each.id for each in people], masters)
    seen = {s: each.attempts for s, each in read_record(course, assignment).histories.items()}
    matcher = Matcher(people, read_worksheet(worksheet) if worksheet else {})
    with opened(path) as entries:
        hand_ins, matched = by_person(entries, matcher.knows, assignment), []
        if not hand_ins or _is_for_another(hand_ins, masters):
            raise Problem(f"{path} has no work for {assignment} in it. Nothing was imported.")
        for hand_in in hand_ins:
            try:
                matched.append((matcher.student(hand_in), hand_in))
            except Unmatched as reason:
                summary.flag(hand_in.label, reason.flag)
        times, by_name = Counter(student for student, _ in matched), []
        for student, hand_in in monitor.each(matched, "importing"):
            if times[student] > 1:
                why = f"{times[student]} hand-ins fit {student}. Remove the others. {RENAME}"
                summary.flag(hand_in.label, flag("unmatched", reason=why))
            elif canvas.is_older(
                hand_in, read_origin(course.path("submitted", assignment, student))
            ):
                summary.flag(student, flag("older-download"))
            else:
                doubts = matcher.doubts(hand_in, student)
                _take(course, masters, student, hand_in, doubts, seen.get(student, []), summary)
                if hand_in.system == "canvas" and hand_in.key not in matcher.by_lms:
                    by_name.append(Person(student, lms_user_id=hand_in.key))
    enrol(course, by_name)
    known = {each.id for each in people}
    if count := sum(each.id in known for each in by_name):
        summary.warnings.append(flag("matched-by-name", count=count))
    if invented := sorted(each for each in times.keys() - known if times[each] == 1):
        summary.warnings.append(flag("invented", students=some_of(invented)))


def _is_for_another(hand_ins: Sequence[HandIn], masters: Sequence[Master]) -> bool:
    """Whether nobody has work for this assignment, and somebody has another chapter's."""
    foreign = False
    for hand_in in hand_ins:
        with suppress(Refused):
            contents = hand_in.files(masters[0].room).contents
            works = [find_work(contents, master) for master in masters]
            if any(work.is_found for work in works):
                return False
            foreign |= any(each.kind == "other-chapter" for work in works for each in work.flags)
    return foreign


def _take(
    course: Course,
    masters: Sequence[Master],
    student: str,
    hand_in: HandIn,
    doubts: list[Flag],
    attempts: list[AttemptRow],
    summary: Summary,
) -> None:
    handed: Files | Refused
    receipt = {TIMESTAMP: b"", SECRET: b""}  # No LMS puts the time of handing in into its zip.
    try:
        handed = hand_in.files(masters[0].room)
        handed.flags += doubts
        if hand_in.system == "folder":
            receipt = {name: handed.contents.get(name, b"")[:200] for name in receipt}
    except Refused as reason:
        handed = reason
    name = SYSTEMS[hand_in.system].return_name(hand_in)
    origin = Origin(hand_in.system, name, hand_in.late, stored(datetime.now(UTC)).isoformat())
    place = course.path("submitted", masters[0].assignment, student)
    held = read_origin(place)
    if held and canvas.has_upload(hand_in, held) and time_handed_in(place):
        origin, receipt = held, read_receipt(place)  # It was pulled, so its time is known.
    receipt[ORIGIN] = origin.stored()
    if isinstance(handed, Files) and hand_in.system != "canvas" and place.exists():
        work = Submission(student, handed.contents | receipt, handed.flags[:20])
        known = [(each.digest, each.time) for each in attempts]
        if (work.digest, work.timestamp) in known and work.digest != known[-1][0]:
            summary.flag(student, flag("older-download"))  # Canvas's names tell that by themselves.
            return
    try:
        take_in(handed, receipt, place, masters)
    except OSError as error:
        summary.hold(student, note_failed_copy(error, receipt, place, masters))
