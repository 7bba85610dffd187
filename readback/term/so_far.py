"""A student's term so far, for the end of feedback in a zip. On a Hub, their course page has it."""

from collections.abc import Collection
from datetime import date

from readback.gradebook.arrangements import Arrangements
from readback.gradebook.status import Status
from readback.gradebook.term import term_status
from readback.gradebook.totals import Score, add_up
from readback.grading.feedback import TEMPLATES


def terms_so_far(
    arranged: Arrangements, returning: str, students: Collection[str]
) -> dict[str, str]:
    """As HTML, by student. Empty where it would say no more than their pages of feedback do."""
    has_missing_marks = any(kind == "missing" for kind, _, _ in arranged.rows)
    if not (students and (arranged.drop_rules or arranged.has_bank or has_missing_marks)):
        return {}
    found = {}
    for student, term in term_status(arranged.course, students).items():
        known = ((name, _known(each, name == returning)) for name, each in term.chapters.items())
        scores = {name: score for name, score in known if score}
        found[student] = TEMPLATES.get_template("so_far.html").render(
            today=date.today(),
            term=term,
            scores=scores,
            total=add_up(scores, arranged.drop_rules),
            late_days=arranged.late_days(student),
        )
    return found


def _known(status: Status, is_being_returned: bool) -> Score | None:
    """The mark as they have been told it."""
    if is_being_returned or not status.attempt or not status.score:
        return status.score
    scores = (status.score_as_given(each) for each in reversed(status.deliveries) if each.done)
    return next(filter(None, scores), None)
