"""One course in Canvas, and the few things that are asked of it."""

from typing import Any, Self

from canvasapi.paginated_list import PaginatedList
from canvasapi.util import combine_kwargs

from readback.canvas import records
from readback.canvas.access import Address, Token
from readback.canvas.connection import SIGNED, Line
from readback.canvas.records import (
    EXCUSED,
    Assignment,
    Attachment,
    CanvasMark,
    Json,
    Refusal,
    Work,
)
from readback.gradebook.people import Person
from readback.monitor import Monitor

INCLUDE = ("submission_history", "submission_comments")


class Canvas:
    def __init__(self, address: Address, token: Token, monitor: Monitor) -> None:
        self.address, self._line = address, Line(address.site, token, monitor)
        self._course = f"courses/{address.course}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._line.session.close()

    def name(self) -> str:
        with self._line.trying(f"open course {self.address.course}"):
            return str(self._ask("GET", self._course)["name"])

    def people(self) -> tuple[list[Person], list[Person]]:
        """Students and staff, and apart from them those who have only been invited."""
        with self._line.trying(f"list the people in course {self.address.course}"):
            sections = {each["id"]: each["name"] for each in self._all(f"{self._course}/sections")}
            users = self._all(f"{self._course}/users", include=["enrollments"])
            found: tuple[list[Person], list[Person]] = [], []
            for user in {each["id"]: each for each in users}.values():  # Pages can overlap.
                if person := records.person_from(user, sections):
                    found[records.is_invited(user)].append(person)
            return found

    def assignments(self) -> list[Assignment]:
        with self._line.trying(f"list the assignments of course {self.address.course}"):
            return [*map(records.assignment_from, self._all(f"{self._course}/assignments"))]

    def late_deduction(self) -> records.LateDeduction | None:
        """Only those who may give marks can ask. A course that never had a policy gives 404."""
        try:
            with self._line.trying("give marks"):
                policy = self._ask("GET", f"{self._course}/late_policy")["late_policy"]
                return records.deduction_from(policy)
        except Refusal as refusal:
            if refusal.status != 404:
                raise
            return None

    def groups(self, group_set: int) -> list[set[str]]:
        with self._line.trying("list the groups"):
            return [
                {str(user["id"]) for user in self._all(f"groups/{group['id']}/users")}
                for group in self._all(f"{self._course}/groups")
                if group["group_category_id"] == group_set
            ]

    def works(self, assignment: Assignment) -> dict[str, Work]:
        """By Canvas's id, for all who were given the assignment. The test student is among them."""
        with self._line.trying(f"read the submissions to {assignment.name}"):
            found = self._all(self._submissions(assignment), include=INCLUDE)
            return {work.user: work for work in map(records.work_from, found)}

    def work(self, assignment: Assignment, user: str) -> Work:
        with self._line.trying("read this submission"):
            place = f"{self._submissions(assignment)}/{user}"
            return records.work_from(self._ask("GET", place, include=INCLUDE))

    def download(self, file: Attachment) -> bytes:
        """Reads little more than the size that Canvas gave. A login page is not taken for it."""
        content = bytearray()
        with self._line.trying("hand over a student's file"):
            if file.url:
                with self._line.session.get(file.url, headers=SIGNED, stream=True) as response:
                    for chunk in response.iter_content(65_536):
                        content += chunk
                        if len(content) > file.size:
                            break
        if len(content) != file.size:
            raise Refusal(f"Canvas did not give the {file.size:,} bytes of the file.")
        return bytes(content)

    def upload(self, assignment: Assignment, user: str, name: str, page: bytes) -> int:
        """Nobody sees the file until a comment has it. `upload_comment` would post one at once."""
        place = f"{self._submissions(assignment)}/{user}/comments/files"
        with self._line.trying("take the feedback file"):
            ticket = self._ask("POST", place, name=name, size=len(page), content_type="text/html")
            fields = {key: value for key, value in ticket["upload_params"].items() if key != "file"}
            file = {"file": (name, page, "text/html")}
            reply = self._line.session.post(ticket["upload_url"], data=fields, files=file)
            if reply.status_code == 201 and "Location" in reply.headers:
                reply = self._line.session.get(reply.headers["Location"], headers=SIGNED)
            return int(reply.json()["id"])

    def give(
        self, assignment: Assignment, work: Work, mark: CanvasMark, files: list[int]
    ) -> CanvasMark:
        """A mark, a comment with feedback, or both. Returns Canvas's mark.

        Canvas puts a comment that comes with a group's mark on the member with the lowest id, so
        there the comment goes afterwards, by itself.
        """
        if assignment.group_set and mark is not None and files:
            self.give(assignment, work, mark, [])
            mark = None
        change: dict[str, Any] = {}
        if mark == EXCUSED:
            change["submission"] = {"excuse": True}
        elif mark is not None:  # Otherwise "4.00" could be read as a grade of a GPA scale.
            change["submission"] = {"posted_grade": f"{mark:.2f}"}
            change["prefer_points_over_scheme"] = True
        if files:
            text = "Your feedback is attached. Download it, and open it in a browser."
            change["comment"] = {"text_comment": text, "file_ids": files}
            if work.latest:  # A comment with no number is shown under the first attempt.
                change["comment"]["attempt"] = work.latest
        with self._line.trying("change this submission"):
            reply = self._ask("PUT", f"{self._submissions(assignment)}/{work.user}", **change)
            return records.work_from(reply).mark

    def _submissions(self, assignment: Assignment) -> str:
        return f"{self._course}/assignments/{assignment.id}/submissions"

    def _ask(self, method: str, place: str, **fields: Any) -> Json:
        return dict(self._line.request(method, place, _kwargs=combine_kwargs(**fields)).json())

    def _all(self, place: str, **fields: Any) -> list[Json]:
        """As plain data. `canvasapi`'s objects try every field as a date, at a millisecond each."""
        query = combine_kwargs(**fields)
        return [*PaginatedList(lambda _, data: data, self._line, "GET", place, _kwargs=query)]
