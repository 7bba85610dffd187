"""Taking over hand-ins that students' own accounts put in the exchange, before the service."""

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.handins.inbox import Inbox, Receipt
from readback.service import log
from readback.submissions.files import Refused, on_disk, read_folder
from readback.submissions.submission import SECRET, read_receipt, time_handed_in


def adopt(course: Course, inbox: Inbox) -> None:
    """Each gets the name and time that collection gives it, which no back-up can then change.

    The original stays beside it, hidden. Nothing is graded, so no mark changes.
    """
    owner = inbox.inbound.stat().st_uid if inbox.inbound.is_dir() else None
    theirs = [each.name for each in inbox.inbound.glob("[!.]*") if each.lstat().st_uid != owner]
    for assignment in course.assignments():
        if any(f"+{assignment}+" in name for name in theirs):
            try:
                with course.lock(f"moving {assignment} to the service"):
                    _adopt(course, inbox, assignment)
            except (Problem, OSError) as error:
                log.error("Earlier hand-ins of %s were left as they are: %s", assignment, error)


def _adopt(course: Course, inbox: Inbox, assignment: str) -> None:
    collect = exchange.step(course, "collect", assignment, update=True)
    exchange.run(collect, "Collecting")  # So that what it has to flag is on record.
    for source, student, when in collect.from_accounts():
        held = course.path("submitted", assignment, student)
        secret = read_receipt(source).get(SECRET)
        if secret and read_receipt(held).get(SECRET) == secret:
            when = min(when, time_handed_in(held) or when)
        try:
            work = on_disk(read_folder(source, course.room(assignment)).contents)
        except Refused:
            work = read_receipt(source)
        receipt = Receipt(when, student, assignment, f"{source.lstat().st_ino:08x}")
        if not (inbox.inbound / receipt.name).exists():
            inbox.store(receipt, work, queue=False)
        source.rename(source.with_name(f".{source.name}"[:200]))
