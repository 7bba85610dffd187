"""The demo's steps. Each calls what the real command does."""

import shlex
import tempfile
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from readback import api, messages
from readback.course import exchange
from readback.course.config import CONFIG
from readback.course.folder import Course
from readback.course.init import create
from readback.demo.students import CHAPTER, MadeUpWork, made_up_people, made_up_work
from readback.errors import Problem
from readback.files import replace_file
from readback.lms.spreadsheets import as_csv
from readback.submissions.submission import TIMESTAMP, stamp

REPORT = f"report-{CHAPTER}.html"
LEFT_TO_MARK = 20


def scratch_folder(wanted: Path | None) -> Path:
    if wanted is None:
        return Path(tempfile.mkdtemp(prefix="readback-demo-"), "made-up-class")
    if wanted.exists() and (not wanted.is_dir() or any(wanted.iterdir())):
        raise Problem(f"{wanted} is not empty. Name a new folder, or none.")
    return wanted.resolve()


def steps(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """What an instructor would type, or what happens meanwhile, and what comes of it."""
    create(folder)
    with (folder / CONFIG).open("a", encoding="utf-8") as config:
        config.write("\nc.Readback.late_percent_per_day = 10\n")
    course = Course(folder)
    yield f"$ readback init {folder}", []

    rows = [[each.id, each.first_name, each.last_name, each.email] for each in made_up_people()]
    replace_file(folder / "roster.csv", as_csv([["id", "first_name", "last_name", "email"], *rows]))
    enrolled = api.roster(course, folder / "roster.csv")
    yield "$ readback roster roster.csv", messages.enrolled(enrolled)[:1]

    deadline = datetime.combine(date.today() - timedelta(days=3), time(23, 59), UTC)
    due = f"{deadline:%Y-%m-%d %H:%M} UTC"
    released = api.release(course, CHAPTER, due)
    yield f'$ readback release 1 --due "{due}"', messages.released(released)[:2]

    handout = (course.path("release", CHAPTER) / f"{CHAPTER}.ipynb").read_text(encoding="utf-8")
    everyone = made_up_work(handout, (deadline - timedelta(days=3)).isoformat())
    for student, work in everyone.items():
        _hand_in(course, student, work, deadline + timedelta(hours=work.hours_late))
    yield f"{len(everyone)} of the made-up students hand in.", []

    yield "$ readback grade 1", messages.graded(api.grade(course, CHAPTER))
    marked = _mark_by_hand(course, everyone)
    yield f"A made-up instructor marks {marked} written answers, and leaves the rest to you.", []
    yield "$ readback return 1", messages.returned(api.return_feedback(course, CHAPTER))
    yield "$ readback export", messages.exported(api.export(course, to=folder / "grades.csv"))
    yield "$ readback report 1", [f"Wrote {api.report(course, CHAPTER, to=folder / REPORT).path}"]
    yield "To mark the rest at the desk:", [f"cd {shlex.quote(str(folder))}", "readback desk"]


def _hand_in(course: Course, student: str, work: MadeUpWork, when: datetime) -> None:
    stamped = stamp(when.replace(tzinfo=None))
    with tempfile.TemporaryDirectory() as home:
        place = Path(home, CHAPTER)
        if not exchange.AVAILABLE:
            place = course.path("submitted", CHAPTER, student)
            replace_file(place / TIMESTAMP, stamped)
        for name, text in work.files.items():
            replace_file(place / name, text.encode())
        if exchange.AVAILABLE:
            places = {"assignment_dir": home, "cache": str(Path(home, "cache"))}
            submit = exchange.step(course, "submit", CHAPTER, student, **places)
            submit.timestamp_format = stamped.decode()  # A format with no fields is a fixed time.
            exchange.run(submit, "Submitting")


def _mark_by_hand(course: Course, everyone: dict[str, MadeUpWork]) -> int:
    pile = api.pile(course, api.question(course, CHAPTER, "explain"))
    waiting = sorted((a for a in pile.answers if a.held.waiting), key=lambda a: a.held.student)
    marks = []
    for answer in waiting[:-LEFT_TO_MARK]:
        deserved = everyone[answer.held.student].explanation
        given = api.Mark(deserved["ticks"], 0, deserved.get("comment"), pile.rubric.version)
        marks.append((answer.seen, given))
    return len(api.mark(course, marks, "A made-up instructor"))
