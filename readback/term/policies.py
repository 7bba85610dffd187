"""Setting the term's policies in the record. What is set here overrides nbgrader_config.py."""

from readback.course.folder import Course
from readback.gradebook.arrangements import arrange
from readback.gradebook.chapters import show_penalties
from readback.gradebook.drop_rules import parse_drop_rules
from readback.gradebook.lateness import LateSetting, check_late_setting
from readback.gradebook.tables import ArrangementRow
from readback.term.arrange import MAX_WORDS, arranging, one_line


def set_drop_lowest(course: Course, rule: int | str | None, by: str = "") -> None:
    """`rule` is a number, or as in "2 of quiz-*; 1 of *". None leaves it to the config."""
    text = one_line("" if rule is None else str(rule), MAX_WORDS)
    parse_drop_rules(text, course.assignments())
    row = ArrangementRow(kind="drop_lowest", text=text, by=by)
    with arranging(course, None, None) as db:
        arrange(db, "drop_lowest", [(None, None)], [row] if text else [])


def set_late_policy(
    course: Course,
    chapter: str | int | None = None,
    *,
    late_percent_per_day: float | None = None,
    late_percent_most: float | None = None,
    late_grace_minutes: float | None = None,
    late_days: float | None = None,
    by: str = "",
) -> None:
    """For the course or one chapter, in place of what was set before. None sets nothing.

    The course's `late_days` are each student's bank, and a chapter's the most to be spent on it.
    """
    wanted: dict[LateSetting, float | None] = {
        "late_percent_per_day": late_percent_per_day,
        "late_percent_most": late_percent_most,
        "late_grace_minutes": late_grace_minutes,
        "late_days": late_days,
    }
    _set(course, None if chapter is None else course.assignment(chapter), None, wanted, by)


def set_late_days(course: Course, student: str, days: float | None, by: str = "") -> None:
    """One student's whole bank, in place of the class's. None gives them the class's again."""
    _set(course, None, student, {"late_days": days}, by)


def _set(
    course: Course,
    assignment: str | None,
    student: str | None,
    wanted: dict[LateSetting, float | None],
    by: str,
) -> None:
    with arranging(course, assignment, student) as db:
        for name, value in wanted.items():
            if value is not None:
                check_late_setting(name, value)
            row = ArrangementRow(
                kind=name, assignment=assignment, student=student, amount=value, by=by
            )
            arrange(db, name, [(assignment, student)], [] if value is None else [row])
    show_penalties(course, [student] if student else None)
