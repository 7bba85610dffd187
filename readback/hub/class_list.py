"""The gradebook's students, for root. Staff can edit the course's config, so root never loads it.

This runs as the course's own account, and answers each line of input with one line of JSON.
"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from readback.errors import Problem
from readback.gradebook.people import Person
from readback.text import printable

COMMAND = (sys.executable, "-I", "-m", "readback.hub.class_list")
FIELDS = ("id", "first_name", "last_name", "email", "lms_user_id")


def students_in(answer: str | bytes) -> list[Person]:
    """Those who have not been dropped."""
    try:
        found = json.loads(answer)
        if "error" in found:
            raise Problem(f"The roster cannot be read: {printable(found['error'])}")
        return [Person(*(printable(row[name]) for name in FIELDS)) for row in found["students"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Problem("The roster cannot be read. Run `readback doctor`.") from None


def _answer() -> dict[str, object]:
    from readback.course.folder import Course
    from readback.gradebook.enrolling import students

    try:
        with redirect_stdout(sys.stderr):
            return {"students": [vars(s) for s in students(Course(Path.cwd())) if not s.dropped]}
    except Exception as error:
        return {"error": str(error)}


if __name__ == "__main__":
    for _ in sys.stdin:
        sys.stdout.write(json.dumps(_answer()) + "\n")
        sys.stdout.flush()
