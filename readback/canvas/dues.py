"""Canvas's due dates as ours: the commonest is the class's deadline, and the rest are noted."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from readback.canvas.records import Work
from readback.course.folder import Course
from readback.gradebook import notes
from readback.gradebook.lateness import own_deadlines
from readback.gradebook.notes import About
from readback.gradebook.recorder import Recorder
from readback.submissions.origin import read_origin


def take_dues(
    course: Course, chapter: str, works: Mapping[str, Work]
) -> tuple[datetime | None, datetime | None, dict[str, datetime | None]]:
    """Returns ours until now, Canvas's, and those that differ. With none in Canvas, ours stays."""
    counts = Counter(work.due for work in works.values() if work.due)
    deadline = max(counts, key=lambda due: (counts[due], due), default=None)
    own = {student: work.due for student, work in works.items() if work.due != deadline}

    def write(gradebook: Any) -> None:
        noted = own_deadlines(gradebook.db, chapter)
        # A marker may see one section only. Work that was pulled for the others keeps its date.
        unseen = set(course.students("submitted", chapter)) - works.keys() - noted.keys()
        pulled = (each for each in unseen if read_origin(course.path("submitted", chapter, each)))
        kept = dict.fromkeys(pulled if deadline not in (None, before) else (), before)
        dues = {student: {"at": due and due.isoformat()} for student, due in (kept | own).items()}
        abouts = {About(chapter, student=each): dues.get(each) for each in (*works, *kept)}
        if deadline:
            gradebook.update_or_create_assignment(chapter, duedate=deadline)
        notes.write(gradebook.db, "due", abouts)
        gradebook.db.commit()

    with Recorder(course) as recorder:
        before = recorder.deadline(chapter)
        recorder.patiently(write)
    return before, deadline, own
