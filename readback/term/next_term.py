"""`readback term new`: next term's course, with the teaching in it and nothing of the class.

Only what is known to be the instructor's is taken, since no search can see into a zip or a scan.
"""

import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from dateutil import tz
from sqlalchemy import Connection

from lab._lesson.records import SUFFIX
from readback.course import bases
from readback.course.config import CONFIG
from readback.course.deadlines import stored, zone_named
from readback.course.folder import GENERATORS, STEPS, Course
from readback.course.init import GITIGNORE, course_id_for
from readback.errors import Problem
from readback.files import CLUTTER, files_below
from readback.gradebook import saved_comments
from readback.gradebook.arrangements import Arrangements, set_deadline
from readback.gradebook.chapters import class_status
from readback.gradebook.database import reading, writing
from readback.gradebook.enrolling import students
from readback.gradebook.lateness import LateSetting
from readback.gradebook.people import Person
from readback.gradebook.rows import add_assignment, insert
from readback.gradebook.tables import ArrangementRow, RubricRow
from readback.masters.editions import BACKUPS
from readback.monitor import UNWATCHED, Monitor
from readback.term.mentions import Mentions
from readback.term.next_config import next_config
from readback.text import decode

A_YEAR, MOST_DAYS = 364, 3660
"""With 52 weeks, each deadline keeps its day of the week."""
CARRIED = {"weight", "terms", "regrades", "quiz", "drop_lowest", *get_args(LateSetting)}
NEVER = [*CLUTTER, f"*{SUFFIX}", ".earlier", ".DS_Store"]
REBUILT = {CONFIG, BACKUPS, saved_comments.FILE, "exchange", "returned", "__pycache__"}


@dataclass
class NewTerm:
    """`deadlines` are in UTC. The last four say what was not carried over as it was.

    `naming` are files that name a student, and `unknown` is whatever else the course's folder has.
    `config_lines` were taken out of the config, and `rubric_items` had a name taken out.
    """

    folder: Path
    chapters: list[str]
    shift_days: int
    zone: str
    deadlines: dict[str, datetime] = field(default_factory=dict)
    rubrics: int = 0
    comments: int = 0
    naming: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    config_lines: list[int] = field(default_factory=list)
    rubric_items: list[str] = field(default_factory=list)


def new_term(
    course: Course, folder: Path | str, *, shift_days: int = A_YEAR, monitor: Monitor = UNWATCHED
) -> NewTerm:
    """Make next term's course in a new or empty folder, whole or not at all. This one is only read.

    Deadlines move by `shift_days`, and keep their time of day in the course's time zone.
    """
    target = Path(folder).expanduser().resolve()
    if target.is_relative_to(course.root.resolve()):
        raise Problem(f"{target} is inside this course. Name a folder outside it.")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise Problem(f"{target} is not empty. Name a new folder.")
    if abs(shift_days) > MOST_DAYS:
        raise Problem(f"Deadlines can move by {MOST_DAYS:,} days at the most.")
    done = NewTerm(target, course.assignments(), shift_days, course.settings.timezone)
    strangers = {s for name in done.chapters for s in course.students("submitted", name)}
    configured = (each for each in course.settings.extensions.values() if isinstance(each, dict))
    strangers |= {str(student) for each in configured for student in each}
    mentions = Mentions([*students(course), *map(Person, strangers)])
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", ".", target.parent) as scratch:
        (root := Path(scratch, "course")).mkdir()
        _copy_files(course, root, mentions, done)
        new = _configure(course, root, mentions, done)
        _carry_comments(course, new, mentions, done, monitor)
        with reading(course) as old, writing(new) as db:
            for name in done.chapters:
                add_assignment(db, new, name)
            _carry_arrangements(Arrangements(old, course), db, done)
            _carry_rubrics(old, db, mentions, done)
        if target.exists():
            target.rmdir()
        root.rename(target)
    return done


def _teaching(course: Course) -> Iterator[tuple[Path, Path]]:
    """Each file or folder to take, and its place in the new course."""
    root = course.root
    named = Path(course.directory.source_directory)
    for place in (course.source, *(course.path("source", n) for n in course.assignments())):
        if named.anchor or ".." in named.parts:
            yield place, "source" / place.relative_to(course.source)
        else:
            yield place, place.relative_to(root)
    modules = [*root.glob("*.py"), *(each.parent for each in root.glob("*/__init__.py"))]
    for place in (root / bases.TAKEN, root / GENERATORS, *modules, *course.header_and_footer):
        if place.is_relative_to(root) and place != root / CONFIG:
            yield place, place.relative_to(root)


def _copy_files(course: Course, root: Path, mentions: Mentions, done: NewTerm) -> None:
    files = {
        inside / file.relative_to(place): file
        for place, inside in _teaching(course)
        for file in (files_below(place, NEVER) if place.is_dir() else [place])
        if file.is_file()
    }
    ours = {*bases.installed().values()}
    for inside, file in files.items():
        content = file.read_bytes()
        is_ours = content in ours or inside.parts[0] == bases.TAKEN
        text = "" if is_ours or b"\0\0" in content else decode(content).replace("\\n", " ")
        if not is_ours and mentions.identifies(f"{inside} {text}"):
            done.naming.append(inside.as_posix())
        else:
            (root / inside).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, root / inside)
    steps = (course.path(step, ".") for step in STEPS)
    known = {*REBUILT, *(each.parts[0] for each in files), *(each.name for each in steps)}
    others = (each.name for each in course.root.iterdir() if each.name not in known)
    done.unknown = sorted(name for name in others if not name.startswith((".", "gradebook.db")))
    (root / ".gitignore").write_bytes(GITIGNORE)


def _configure(course: Course, root: Path, mentions: Mentions, done: NewTerm) -> Course:
    """With an id of its own, so that a machine's exchange keeps the two terms apart."""
    course_id = course_id_for(done.folder)
    if course_id.casefold() == course.directory.course_id.casefold():
        course_id += "-next"
    text, done.config_lines = next_config(course, course_id, mentions)
    (root / CONFIG).write_text(text, encoding="utf-8")
    mend = f"Write such settings in {CONFIG} as plain lines of their own. Nothing was made."
    try:
        new = Course(root)
    except Problem as problem:
        raise Problem(
            f"Without what is about this class, the config does not work: {problem} {mend}"
        ) from None
    places = [new.root, new.database_file or course.root, *(new.path(s, ".") for s in STEPS)]
    settings = new.settings
    if not all(each.resolve().is_relative_to(root.resolve()) for each in places) or any(
        (settings.extensions, settings.canvas_course, settings.canvas_assignments)
    ):
        raise Problem(
            "The new course would still have this term's gradebook, folders, extensions or course "
            f"in Canvas. {mend}"
        )
    new.path("submitted", ".").mkdir(parents=True, exist_ok=True)
    return new


def _carry_comments(
    course: Course, new: Course, mentions: Mentions, done: NewTerm, monitor: Monitor
) -> None:
    """A paragraph that only one student got may be about them, even with no name in it."""
    before, saved = saved_comments.read_saved(course), saved_comments.Saved()
    for name in monitor.each(done.chapters, "reading comments"):
        given: dict[str, list[str]] = {place: [] for place in before.get(name, {})}
        for status in class_status(course, name).students.values():
            for place, held in status.cells.items():
                given.setdefault("/".join(place), []).append(held.comment)
        for question, comments in given.items():
            counts = saved_comments.paragraphs(comments).most_common()
            texts = [text for text, count in counts if count > 1]
            texts = [*dict.fromkeys([*texts, *before.get(name, {}).get(question, [])])]
            if texts := [each for each in texts if not mentions.hints(each)]:
                saved.setdefault(name, {})[question] = texts
                done.comments += len(texts)
    if saved:
        saved_comments.write_saved(new, saved)


def _carry_arrangements(arranged: Arrangements, db: Connection, done: NewTerm) -> None:
    for name in done.chapters:
        if deadline := _shifted(arranged.deadlines.get(name), done):
            set_deadline(db, name, deadline)
            done.deadlines[name] = deadline
    rows = [
        ArrangementRow(
            kind=kind,
            assignment=name,
            text=_new_room_code() if kind == "quiz" and row.text else row.text,
            amount=row.amount,
            until=_shifted(row.until, done),
        )
        for (kind, name, student), row in arranged.rows.items()
        if kind in CARRIED and student is None and name in (None, *done.chapters)
    ]
    insert(db, rows)


def _new_room_code() -> str:
    """Last term's class knows the old one."""
    return f"{secrets.randbelow(10**6):06}"


def _shifted(moment: datetime | None, done: NewTerm) -> datetime | None:
    if moment is None:
        return None
    local = moment.replace(tzinfo=tz.UTC).astimezone(
        zone_named(done.zone) if done.zone else tz.tzlocal()
    )
    return stored(local + timedelta(days=done.shift_days))


def _carry_rubrics(old: Connection, db: Connection, mentions: Mentions, done: NewTerm) -> None:
    table: Any = RubricRow.__table__
    for row in old.execute(table.select().where(table.c.assignment.in_(done.chapters))).all():
        items = [item | {"words": mentions.removed(item["words"])} for item in row.items]
        pairs = zip(items, row.items, strict=True)
        done.rubric_items += [
            f"{row.assignment}: {new['words']}" for new, was in pairs if new != was
        ]
        db.execute(table.insert(), {**row._asdict(), "items": items})
        done.rubrics += 1
