"""One request, as a page or an act sees it."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

import psutil
from markupsafe import Markup

from lab._ui.view import environment
from readback import api
from readback.course.deadlines import in_words
from readback.desk.remedies import DESK
from readback.desk.state import Desk, Job, Output
from readback.desk.uploads import LIMITS_MB
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.database import reading
from readback.grading.prose import instructors, rendered
from readback.remedies import worded
from readback.student import services
from readback.text import printable

HERE = Path(__file__).parent
Reply = dict[str, object]
SAVED: Reply = {"reload": "Saved."}


@dataclass(frozen=True)
class File:
    """It is saved, unless it is a page of ours to `show`."""

    name: str
    content: bytes | Path
    show: bool = False


def link(page: str, **fields: object) -> str:
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"./{page}?{query}" if query else f"./{page}"


@cache
def _static(name: str) -> Markup:
    return Markup((HERE / "static" / name).read_text(encoding="utf-8"))


TEMPLATES = environment(HERE / "templates")
TEMPLATES.globals.update(link=link, static=_static, limits=LIMITS_MB)
TEMPLATES.filters.update(
    points=lambda value: f"{round(value, 2):g}", theirs=rendered, ours=instructors, when=in_words
)


@dataclass(frozen=True)
class Visit:
    """`login` is empty where the server does not know who is who."""

    desk: Desk
    encoded: str
    login: str
    xsrf: str
    nonce: str

    @cached_property
    def course(self) -> api.Course:
        return self.desk.course

    @cached_property
    def _fields(self) -> dict[str, list[str]]:
        return parse_qs(self.encoded, keep_blank_values=True)

    def __getitem__(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def all(self, name: str) -> list[str]:
        return [each.replace("\r\n", "\n") for each in self._fields.get(name, [])]

    @property
    def chapter(self) -> str:
        return self.course.assignment(self["chapter"])

    @property
    def is_on_a_hub(self) -> bool:
        with suppress(api.Problem, OSError):  # The page that says what is wrong has links too.
            return self.course.directory.course_id in services()
        return False

    @property
    def who(self) -> str:
        return self.login or printable(self["by"].strip())[:60] or psutil.Process().username()

    def arranged(self, *students: str) -> Arrangements:
        """With the late days that these students have spent."""
        with reading(self.course) as db:
            return Arrangements(db, self.course, students)

    def upload(self, name: str) -> Path:
        return self.desk.uploads.find(self[name])

    def in_words(self, *lines: str) -> str:
        return self.desk.uploads.named("\n".join(worded(each, DESK) for each in lines))

    def render(self, template: str, **facts: Any) -> str:
        return TEMPLATES.get_template(f"{template}.html").render(visit=self, **facts)


def number(typed: str) -> float | None:
    """None for an empty field."""
    if re.fullmatch(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*", typed):
        whole, part = typed.strip().split(",")
        raise api.Problem(
            f"{whole},{part} can be read two ways. Write {whole}{part} or {whole}.{part}"
        )
    try:
        value = float(typed.replace(",", ".").replace("−", "-")) if typed.strip() else None
    except ValueError:
        value = math.nan
    if value is not None and not math.isfinite(value):
        raise api.Problem(f"{typed[:30]!r} is not a number.")
    return value


def whole_number(typed: str) -> int | None:
    if (value := number(typed)) is not None and not value.is_integer():
        raise api.Problem(f"{typed[:30]!r} is not a whole number.")
    return None if value is None else int(value)


def start(visit: Visit, title: str, work: Callable[[api.Monitor], Output]) -> Reply:
    """A long act is a job, with a page of its own."""
    chapter = visit["chapter"] and visit.chapter
    visit.desk.start(job := Job(f"{title} {chapter}".strip(), chapter), work)
    return {"go": link("job", job=job.id)}
