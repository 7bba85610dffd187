"""What needs doing in each chapter."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.briefs import Brief, Briefs
from readback.gradebook.chapters import chapters_with_work, class_status
from readback.gradebook.status import Status


@dataclass
class Stage:
    """How far a chapter has got. `to_mark` has the answers that wait, by question.

    `problem` says why nothing can be told of it. A chapter that `has_master` no more still counts.
    """

    assignment: str
    released: bool
    deadline: datetime | None = None
    weight: float = 1.0
    has_master: bool = True
    graded: int = 0
    to_grade: int = 0
    to_mark: dict[str, int] = field(default_factory=dict)
    to_return: int = 0
    problem: str = ""

    @property
    def returned(self) -> bool:
        """Whether every student with work holds feedback that says what the record does."""
        return bool(self.graded) and not (self.to_grade or self.to_return)


def statuses(course: Course, chapter: str | int) -> dict[str, Status]:
    """Each student's status in a chapter, by id. Nothing is written."""
    return class_status(course, course.assignment(chapter)).students


def overview(course: Course, chapter: str | int | None = None) -> list[Stage]:
    """Each chapter, or one. Nothing is written."""
    in_source, with_work = course.assignments(), chapters_with_work(course)
    arranged = (briefs := Briefs(course)).arranged
    stages = []
    for name in [course.assignment(chapter)] if chapter else sorted({*in_source, *with_work}):
        released, deadline = course.path("release", name).is_dir(), arranged.deadlines.get(name)
        stages.append(Stage(name, released, deadline, arranged.weight(name), name in in_source))
        if released or name in with_work or course.students("submitted", name):
            try:
                _count(stages[-1], briefs.of(name))
            except Problem as problem:
                stages[-1].problem = problem.message
    return stages


def _count(stage: Stage, briefs: dict[str, Brief]) -> None:
    counted = [each for _, each in sorted(briefs.items()) if not each.left_out]
    stage.graded = sum(each.state in ("to mark", "marked") for each in counted)
    stage.to_grade = sum(each.state == "ungraded" for each in counted)
    stage.to_return = sum(each.to_return for each in counted)
    stage.to_mark = Counter(question for each in counted for question in each.to_mark)
