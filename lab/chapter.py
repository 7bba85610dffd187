"""What `lab` knows about a chapter: everything but its prose, solutions and hidden tests."""

from dataclasses import dataclass
from functools import cached_property

from lab.checking import Check, Exercise
from lab.questions import Question


@dataclass(frozen=True)
class Chapter:
    """`version` goes up whenever a question or a check changes what it means or accepts."""

    id: str
    version: int
    title: str
    myth: str
    questions: tuple[Question, ...]
    exercises: tuple[Exercise, ...]

    @property
    def number(self) -> int:
        return int(self.id.split("-")[0])

    @cached_property
    def question_by_id(self) -> dict[str, Question]:
        return {question.id: question for question in self.questions}

    @cached_property
    def check_by_id(self) -> dict[str, Check]:
        return {check.id: check for exercise in self.exercises for check in exercise.checks}

    def exercise_of(self, check: str) -> Exercise:
        """The exercise that a check belongs to."""
        return next(each for each in self.exercises if any(c.id == check for c in each.checks))


def versions_differ(first: int | None, second: int | None) -> bool:
    """Whether two versions of a chapter disagree. A notebook that names none fits any."""
    return None not in (first, second) and first != second
