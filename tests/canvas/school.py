"""One made-up course, kept as Canvas's source says that Canvas keeps it. `server` serves it."""

import math
from dataclasses import dataclass, field
from datetime import datetime

DUE = "2027-01-12T22:59:59Z"
ON_TIME = "2027-01-10T10:00:00Z"
TEACHER, TEST_STUDENT = 2, 9
SECTIONS = {71: "Tuesday", 72: "Thursday"}


@dataclass
class Submission:
    user: int
    due: str | None = DUE
    attempts: list = field(default_factory=list)
    entered: float | None = None
    grader: int | None = None
    excused: bool | None = None
    matches: bool = True
    posted: bool = False
    status: str | None = None
    closed: bool = False
    comments: list = field(default_factory=list)

    @property
    def seconds_late(self):
        if not (self.attempts and self.due):
            return 0
        handed, due = map(datetime.fromisoformat, (self.attempts[-1][0], self.due))
        return max(0, int((handed - due).total_seconds()))

    @property
    def late(self):
        return not self.excused and (
            self.status == "late" if self.status else self.seconds_late > 0
        )


class School:
    def __init__(self):
        self.users, self.submissions, self.files, self.groups = {}, {}, {}, {}
        self.late_percent, self.late_floor = None, 0
        self.assignment = {
            "id": 31,
            "name": "Week 1: 01-no-memory",
            "course_id": 7,
            "points_possible": 25.0,
            "grading_type": "points",
            "due_at": DUE,
            "published": True,
            "post_manually": False,
            "anonymous_grading": False,
            "anonymize_students": False,
            "moderated_grading": False,
            "group_category_id": None,
            "grade_group_students_individually": False,
        }
        self.others = [{**self.assignment, "id": n, "name": f"Essay {n}"} for n in range(20, 28)]
        self.enrol(TEACHER, "kim", "Teacher, Made-up", "TeacherEnrollment")
        self.enrol(TEST_STUDENT, "ab" * 20, "Student, Test", "StudentViewEnrollment")

    def enrol(self, user, login, name, kind="StudentEnrollment", state="active", sections=(71,)):
        enrollments = [
            {"type": kind, "role": kind, "enrollment_state": state, "course_section_id": each}
            for each in sections
        ]
        private = {"login_id": login, "email": f"u{user}@example.edu"} if state == "active" else {}
        shown = " ".join(name.split(", ")[::-1])
        self.users[user] = {"id": user, "name": shown, "sortable_name": name, **private}
        self.users[user]["enrollments"] = enrollments
        if kind.startswith("Student"):
            self.submissions[user] = Submission(user)

    def store(self, name, content):
        self.files[file := 5000 + len(self.files)] = {
            "name": name,
            "content": content,
            "ready": True,
        }
        return file

    def members(self, user):
        shared = self.assignment["group_category_id"]
        return next((each for each in self.groups.values() if shared and user in each), [user])

    def hand_in(self, user, files, at=ON_TIME):
        """`files` are contents by name, or the ids of files that were uploaded before."""
        ids = [self.store(*each) for each in files.items()] if isinstance(files, dict) else files
        for submission in map(self.submissions.get, self.members(user)):
            submission.attempts.append((at, ids))
            submission.matches, submission.status = submission.entered is None, None
        return ids

    def hand_in_address(self, user, at):
        """Canvas attaches its own picture of the page."""
        (picture,) = self.hand_in(user, {"websnappr.png": b"PNG"}, at)
        self.files[picture]["kind"] = "online_url"

    def kind(self, files):
        return self.files[files[0]].get("kind", "online_upload") if files else "online_text_entry"

    def grade(self, user, score, grader=TEACHER, excuse=False):
        """Returns the submissions that took the mark, in the order of their users' ids."""
        alone = excuse or self.assignment["grade_group_students_individually"]
        sharing = map(self.submissions.get, [user] if alone else sorted(self.members(user)))
        graded = [each for each in sharing if each.user == user or not each.excused]
        for each in graded:
            each.entered, each.grader, each.excused, each.matches = score, grader, excuse, True
            each.posted |= not self.assignment["post_manually"]
        return graded

    def deducted(self, submission):
        if not (self.late_percent and submission.late and submission.entered):
            return None
        percent = self.late_percent * math.ceil(submission.seconds_late / 86_400)
        points = self.assignment["points_possible"]
        most = max(submission.entered - points * self.late_floor / 100, 0)
        return round(min(points * percent / 100, most), 2)

    def score(self, user):
        """What the student gets."""
        entered = (submission := self.submissions[user]).entered
        return entered and round(entered - (self.deducted(submission) or 0), 2)

    def feedback(self, user):
        """The text of each comment's files."""
        files = (comment["files"] for comment in self.submissions[user].comments)
        return ["".join(self.files[each]["content"].decode() for each in ids) for ids in files]
