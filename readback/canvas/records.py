"""What Canvas says of an assignment, a submission and a user, in our own terms."""

import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from readback.course.deadlines import stored
from readback.errors import Problem
from readback.gradebook.people import ASSISTANT, INSTRUCTOR, MAX_FIELD, STUDENT, Person
from readback.text import printable

Json = dict[str, Any]
EXCUSED = "excused"
CanvasMark = float | str | None
"""Points before Canvas's own late deduction, or EXCUSED, or no mark."""
ROLES = {"StudentEnrollment": STUDENT, "TeacherEnrollment": INSTRUCTOR, "TaEnrollment": ASSISTANT}


class Refusal(Problem):
    """One request was turned down. Others may still succeed."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Assignment:
    """`group_set` is given if one member's mark goes to the whole group.

    `unfit` says why it cannot take a mark in points, and what to do about that.
    """

    id: int
    name: str
    points: float
    post_manually: bool
    anonymous: bool
    group_set: int | None
    unfit: str


@dataclass(frozen=True)
class LateDeduction:
    """Canvas takes a `percent` of the points for each `interval` begun, down to `floor`."""

    percent: float
    interval: timedelta
    floor: float

    def percent_off(self, seconds_late: float) -> float:
        return self.percent * math.ceil(seconds_late / self.interval.total_seconds())


def deduction_from(data: Json) -> LateDeduction | None:
    if not data["late_submission_deduction_enabled"]:
        return None
    hours = 1 if data["late_submission_interval"] == "hour" else 24
    has_floor = data["late_submission_minimum_percent_enabled"]
    floor = float(data["late_submission_minimum_percent"]) if has_floor else 0.0
    return LateDeduction(float(data["late_submission_deduction"]), timedelta(hours=hours), floor)


@dataclass(frozen=True)
class Attachment:
    id: int
    name: str
    size: int
    url: str


@dataclass(frozen=True)
class CanvasAttempt:
    number: int
    time: datetime
    files: tuple[Attachment, ...]


@dataclass(frozen=True)
class Work:
    """One student's submission. `attempts` are those with files, oldest first.

    `latest` is the number of the last attempt of any kind, or 0. `due` is their own, and None if
    they cannot be late. `late` is what Canvas will call the work once it has a mark. `by_hand` is
    false for a mark that Canvas gave for missing work, and `current` for one that was given before
    the latest attempt. `attached` has the names of the files of each comment, oldest first.
    """

    user: str
    attempts: tuple[CanvasAttempt, ...]
    latest: int
    ends_without_files: bool
    due: datetime | None
    late: bool
    seconds_late: float
    mark: CanvasMark
    by_hand: bool
    current: bool
    posted: bool
    attached: tuple[frozenset[str], ...]


def assignment_from(data: Json) -> Assignment:
    points = float(data.get("points_possible") or 0)
    moderated = data.get("moderated_grading") and not data.get("grades_published")
    faults = {
        "is not published. Publish it": not data.get("published", True),
        "is moderated, so it takes no marks until its grades are released": moderated,
        "is not graded in points. Change its Display Grade as": (
            data["grading_type"] in ("pass_fail", "not_graded")
        ),
        "is worth no points. Give it some": points <= 0,
    }
    shared = not data.get("grade_group_students_individually")
    return Assignment(
        data["id"],
        printable(data["name"]),
        points,
        bool(data.get("post_manually")),
        bool(data.get("anonymous_grading")),  # `anonymize_students` ends when grades are posted.
        data.get("group_category_id") if shared else None,
        next((words for words, holds in faults.items() if holds), ""),
    )


def work_from(data: Json) -> Work:
    versions = [*(data.get("submission_history") or ()), data]
    by_time = {each["submitted_at"]: _attempt(each) for each in versions if each["submitted_at"]}
    attempts = sorted(by_time.values(), key=lambda each: each.time)
    due = _moment(data["cached_due_date"]) if data.get("cached_due_date") else None
    status = data.get("late_policy_status")
    if status == "late" and attempts:  # A teacher has said how late.
        due = attempts[-1].time - timedelta(seconds=data["seconds_late"])
    elif status in ("none", "extended") or data.get("custom_grade_status_id"):
        due = None
    score = data["entered_score"]
    comments = sorted(data.get("submission_comments") or (), key=lambda each: each["id"])
    return Work(
        str(data["user_id"]),
        tuple(each for each in attempts if each.files),
        attempts[-1].number if attempts else 0,
        bool(attempts and not attempts[-1].files),
        due,
        bool(data["late"] or (data["excused"] and attempts and data["seconds_late"])),
        float(data["seconds_late"] or 0),
        EXCUSED if data["excused"] else None if score is None else round(float(score), 2),
        data["grader_id"] is not None,
        bool(data["grade_matches_current_submission"]),
        bool(data.get("posted_at")),
        tuple(frozenset(f["display_name"] for f in c.get("attachments", ())) for c in comments),
    )


def _attempt(data: Json) -> CanvasAttempt:
    """An attempt that is a web address has an attachment too: Canvas's picture of the page."""
    uploaded = data.get("attachments") if data["submission_type"] == "online_upload" else None
    files = (
        Attachment(int(each["id"]), each["display_name"], each["size"] or 0, each["url"] or "")
        for each in uploaded or ()
    )
    return CanvasAttempt(data["attempt"] or 1, _moment(data["submitted_at"]), tuple(files))


def _moment(text: str) -> datetime:
    return stored(datetime.fromisoformat(text))


def person_from(data: Json, sections: dict[int, str]) -> Person | None:
    """None for an observer or a designer."""
    kinds = {each["type"] for each in data["enrollments"]}
    if not (role := next((role for kind, role in ROLES.items() if kind in kinds), None)):
        return None
    last, _, first = data["sortable_name"].partition(",")
    theirs = {sections.get(each.get("course_section_id"), "") for each in data["enrollments"]}
    return Person(
        unicodedata.normalize("NFKC", data.get("login_id") or ""),
        _field(first),
        _field(last),
        _field(data.get("email") or ""),
        str(data["id"]),
        role,
        _field(", ".join(sorted(filter(None, theirs)))),
    )


def is_invited(data: Json) -> bool:
    """Canvas gives no login or address until an invitation is accepted."""
    return all(each["enrollment_state"] != "active" for each in data["enrollments"])


def _field(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())[:MAX_FIELD]
