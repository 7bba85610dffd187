"""A course folder, as nbgrader's config describes it."""

import glob
import json
import os
import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.api import Base, Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.utils import find_all_files
from sqlalchemy import create_engine, make_url
from traitlets import TraitError
from traitlets.config.loader import Config

from lab._lesson.formats import Format
from lab._lesson.records import SUFFIX
from readback.course.chapters import chapters_of
from readback.course.config import CONFIG, load_config
from readback.course.deadlines import zone_named
from readback.course.lock import locked
from readback.course.settings import Readback
from readback.errors import Problem, refusing_newer
from readback.files import replace_file
from readback.monitor import UNWATCHED, Monitor
from readback.naming import chapter_named

STEPS = ("source", "release", "submitted", "autograded", "feedback")
DROPPED = "dropped.json"
FORMAT = Format("list of dropped students")
LEFT_BEHIND = (f"*{SUFFIX}", "harness.py", "*known_answers*")
"""What writing or working through any master leaves beside it. These are never handed out."""


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails in an environment that was not activated."""
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])


def _with_whole_config(directory: CourseDirectory) -> CourseDirectory:
    """A running nbgrader makes its directory before it reads any config file.

    The formgrader runs for weeks and never forgets a setting, so for it the files are read afresh.
    """
    app, root = directory.parent, Path(directory.root)
    assert app
    afresh = getattr(app, "name", "") == "formgrade" and (root / CONFIG).is_file()
    config = load_config(root) if afresh else app.config
    return CourseDirectory(config=config, **directory.trait_values(config=True))


class Course:
    """Paths and the gradebook. Give it a folder, or the CourseDirectory of a running nbgrader."""

    def __init__(self, where: Path | str | CourseDirectory) -> None:
        if isinstance(where, Path | str):
            where = CourseDirectory(config=load_config(Path(where).expanduser().absolute()))
        self.directory = _with_whole_config(where) if where.parent else where
        self.config: Config = self.directory.config
        for section in (name for name in self.config if name.lower() == "readback"):
            if section != "Readback":
                raise Problem(f"{CONFIG}: c.{section} should be written c.Readback.")
        if unknown := set(self.config.Readback) - set(Readback.class_trait_names(config=True)):
            raise Problem(
                f"{CONFIG}: there is no setting c.Readback.{min(unknown)}. Check its spelling."
            )
        try:
            self.settings = Readback(config=self.config)
            if self.settings.timezone:
                zone_named(self.settings.timezone)
        except (TraitError, ValueError) as error:
            raise Problem(f"{CONFIG}: {error}") from None
        self.root = Path(self.directory.root)
        self.source = self.path("source", ".")
        self.returned = self.root / "returned"
        self.original: Course | None = None
        self.idle: list[Gradebook] | None = None
        """Make it a list, and gradebooks wait there between uses, with their queries compiled."""

    @property
    def private(self) -> list[Path | str]:
        """What graded code must not read. For a dry run's copy, the `original`'s too."""
        folders = [self.root, *(self.path(step, ".") for step in STEPS)]
        others = filter(None, [self.config.Exchange.get("root"), self.database_file])
        return [*folders, *others, *(self.original.private if self.original else ())]

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """The folder for one of nbgrader's steps: source, release, submitted and so on."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def assignments(self) -> list[str]:
        return [name for name in _filling(self.path("source", "\0")) if self.masters(name)]

    def assignment_of(self, master: Path) -> str:
        """Its folder's name, unless the course's directory structure puts that elsewhere."""
        after = self.path("source", "\0").parts[::-1]
        up = next(at for at, part in enumerate(after) if "\0" in part)
        before, _, behind = after[up].partition("\0")
        return master.parents[up].name.removeprefix(before).removesuffix(behind)

    def assignment(self, typed: str | int) -> str:
        return chapter_named(str(typed), self.assignments())

    def masters(self, assignment: str) -> list[Path]:
        return sorted(self.path("source", assignment).glob("[!.]*.ipynb"))

    def left_behind(self, assignment: str) -> list[str]:
        """Patterns for the files beside the masters that hold answers."""
        written = (each for one in chapters_of(self.masters(assignment)) for each in one.writes)
        return [*LEFT_BEHIND, *written]

    def support_files(self, assignment: str) -> list[Path]:
        """What is handed out beside the notebooks, such as data or an instructor's module."""
        leave = [*self.directory.ignore, "*.ipynb", *self.left_behind(assignment)]
        return sorted(map(Path, find_all_files(str(self.path("source", assignment)), leave)))

    def students(self, step: str, assignment: str) -> list[str]:
        """Those who have a folder for this step, whatever the course's directory structure."""
        return _filling(self.path(step, assignment, "\0"))

    @property
    def database_file(self) -> Path | None:
        url = make_url(self.directory.db_url)
        return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None

    @property
    def has_gradebook(self) -> bool:
        """Whatever only reads asks this first, since opening a gradebook makes it."""
        return self.database_file is None or self.database_file.exists()

    @property
    def excluded(self) -> set[str]:
        """Those left out of grading and feedback: the dropped, and `student_id_exclude`."""
        return {*self.directory.student_id_exclude.split(","), *self.dropped}

    @property
    def dropped(self) -> set[str]:
        """Those who have left the class. Their work and marks are kept, and shown nowhere."""
        path = self.root / DROPPED
        try:
            with refusing_newer(path):
                return {*map(str, FORMAT.read(json.loads(path.read_bytes()))["students"])}
        except FileNotFoundError:
            return set()
        except (ValueError, KeyError, TypeError):
            raise Problem(f"{path} is damaged. Delete it, and drop those students again.") from None

    def set_dropped(self, students: set[str]) -> None:
        listed = json.dumps(FORMAT.stamp({"students": sorted(students)}), indent=1)
        replace_file(self.root / DROPPED, listed.encode())

    def gradebook(self) -> Gradebook:
        put_scripts_on_path()
        course_id, file = self.directory.course_id or "default_course", self.database_file
        if not self.has_gradebook and file:
            _create_gradebook(file, shared=self.directory.groupshared)
        try:
            return Gradebook(self.directory.db_url, course_id)
        except ImportError as error:
            raise Problem(f"The gradebook's db_url needs a driver. Install {error.name}.") from None

    @contextmanager
    def lock(self, act: str = "another run", monitor: Monitor = UNWATCHED) -> Iterator[None]:
        """`act` is what whoever has to wait is told that this run is doing."""
        with self._sharing(), locked(self.root, act, self.settings.lock_seconds, monitor):
            yield

    @contextmanager
    def _sharing(self) -> Iterator[None]:
        """With nbgrader's `groupshared`, the group may write whatever is made in this block."""
        if not self.directory.groupshared:
            yield
            return
        os.umask((before := os.umask(0o007)) & ~0o070)
        try:
            yield
        finally:
            os.umask(before)


def _filling(pattern: Path) -> list[str]:
    """The names that make `pattern` a path that exists, when put in place of its NUL."""
    before, after = str(pattern).split("\0")
    folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
    return sorted(folder.removeprefix(before).removesuffix(after) for folder in folders)


def _create_gradebook(file: Path, *, shared: bool) -> None:
    """As nbgrader would, but without the seconds that it takes to start `alembic`.

    It is made aside, so that a killed run leaves no half of one.
    """
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    partial = file.with_name(f"{file.name}.{os.getpid()}.partial")
    engine = create_engine(f"sqlite:///{partial}")
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()
    if shared:  # SQLite never lets the group write, whatever the umask.
        partial.chmod(partial.stat().st_mode | 0o060)
    partial.unlink() if file.exists() else partial.rename(file)
