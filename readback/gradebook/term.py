"""A whole term: each student's status in every chapter, and what those add up to."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from readback.course.folder import Course
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.chapters import chapters_with_work, class_status
from readback.gradebook.database import reading
from readback.gradebook.enrolling import enrolled
from readback.gradebook.late_days import late_days_left
from readback.gradebook.status import Status
from readback.gradebook.totals import Total, add_up


@dataclass(frozen=True)
class StudentTerm:
    """`chapters` has those in which anybody has work or a mark. The `total` is of what counts."""

    chapters: Mapping[str, Status]
    total: Total
    late_days_left: int

    @property
    def waiting(self) -> list[str]:
        """The chapters whose grading or marking may still change the total."""
        return [n for n, each in self.chapters.items() if each.state in ("ungraded", "to mark")]


def term_status(course: Course, only: Collection[str] | None = None) -> dict[str, StudentTerm]:
    """By id, for the class or `only` some students. Nothing is written."""
    with reading(course) as db:
        arranged = Arrangements(db, course, only)
        if only is None:
            only = {each.id for each in enrolled(db)} - arranged.dropped
    chapters = {n: class_status(course, n, only).students for n in chapters_with_work(course)}
    terms = {}
    for student in sorted(only):
        theirs = {name: everyone[student] for name, everyone in chapters.items()}
        scores = {name: each.score for name, each in theirs.items() if each.score}
        total = add_up(scores, arranged.drop_rules)
        terms[student] = StudentTerm(theirs, total, late_days_left(arranged, student))
    return terms
