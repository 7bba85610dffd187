"""A course folder, as nbgrader's config describes it."""

import glob
import os
import shutil
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL, make_url
from traitlets import TraitError
from traitlets.config.loader import Config

from lab._lesson.records import SUFFIX
from readback.course.chapters import chapters_of
from readback.course.config import CONFIG, load_config
from readback.course.deadlines import zone_named
from readback.course.lock import locked
from readback.course.settings import LIMITS, Readback
from readback.errors import Problem
from readback.files import CLUTTER, files_below
from readback.limits import FILES, MB, Room
from readback.monitor import UNWATCHED, Monitor
from readback.naming import chapter_named, is_device

GENERATORS = "generators"
"""The folder of a course's own quiz questions."""
STEPS = ("source", "release", "submitted", "autograded", "feedback")
STARTER, SOLUTION, HIDDEN = KEPT_APART = ("starter", "solution", "hidden")
"""Folders beside a master that are not handed out as they are. See `AssignmentFiles`."""
TOOLS_FOLDERS = (".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".git", ".venv")
"""These may name hidden tests, or hold an earlier solution."""
LEFT_BEHIND = (f"*{SUFFIX}", "harness.py", "*known_answers*", *TOOLS_FOLDERS)
"""What writing or working through any master leaves beside it. These are never handed out."""
ESCAPE = "~"
"""On Windows, and in a course that came from there, the folders of the student `aux` are `~aux`."""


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
        self.copies = self.root / ".gradebook-copies"
        self.original: Course | None = None
        self.patience = 60.0
        """The seconds for which a locked gradebook is waited for."""
        if (
            self.directory.db_url == f"sqlite:///{self.root / 'gradebook.db'}"
        ):  # nbgrader's default.
            self.directory.db_url = sqlite_url(self.root / "gradebook.db")

    @property
    def private(self) -> list[Path | str]:
        """What graded code must not read. For a dry run's copy, the `original`'s too."""
        folders = [self.root, *(self.path(step, ".") for step in STEPS)]
        others = filter(None, [self.config.Exchange.get("root"), self.database_file])
        return [*folders, *others, *(self.original.private if self.original else ())]

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """The folder for one of nbgrader's steps: source, release, submitted and so on."""
        return self._path(step, assignment, self.folder_name(assignment, student))

    def _path(self, step: str, assignment: str, folder: str) -> Path:
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, folder, assignment))

    def folder_name(self, assignment: str, student: str) -> str:
        """Their id, unless Windows has that name for a device. A folder that exists is kept."""
        if not is_device(student):
            return student
        for name in (ESCAPE + student, student):
            if self._path("submitted", assignment, name).is_dir():
                return name
        return ESCAPE + student if os.name == "nt" else student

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
        return beside_masters(self.path("source", assignment), leave)

    def files_in(self, assignment: str, folder: str) -> list[Path]:
        """Of one of the folders that are kept apart."""
        return files_below(
            self.path("source", assignment) / folder, [*self.directory.ignore, *CLUTTER]
        )

    def room(self, assignment: str) -> Room:
        """What was handed out comes on top, twice: a zip counts both as it is and unpacked."""
        given = beside_masters(self.path("source", assignment), self.directory.ignore)
        given += self.files_in(assignment, STARTER)
        size = sum(each.stat().st_size for each in given if each.is_file())
        entries = {*given, *(each.parent for each in given)}
        return Room(
            self.settings.submission_mb + 2 * size // MB, FILES + 2 * max(len(entries) - 2, 0)
        )

    def students(self, step: str, assignment: str) -> list[str]:
        """Those who have a folder for this step, whatever the course's directory structure."""
        names = _filling(self.path(step, assignment, "\0"))
        return sorted({n[1:] if n[0] == ESCAPE and is_device(n[1:]) else n for n in names})

    @property
    def database_file(self) -> Path | None:
        return _file_in(self.directory.db_url)

    @property
    def misplaced_gradebook(self) -> Path | None:
        """Where nbgrader's default address leads, if the folder's name makes that elsewhere."""
        file = _file_in(f"sqlite:///{self.root / 'gradebook.db'}")
        return None if file is None or file.parent == self.root else file

    @property
    def limits(self) -> list[object]:
        """The settings that can change what graded code does."""
        own = self.config.Autograde.get("exclude_overwriting", {})
        kernel = self.settings.of_execute("kernel_name", "")
        return [kernel, own, *(getattr(self.settings, name) for name in LIMITS)]

    @property
    def header_and_footer(self) -> list[Path]:
        named = (self.config.IncludeHeaderFooter.get(each) for each in ("header", "footer"))
        return [self.root / name for name in named if name]

    @contextmanager
    def lock(self, act: str = "another run", monitor: Monitor = UNWATCHED) -> Iterator[None]:
        """`act` is what whoever has to wait is told that this run is doing."""
        with self.sharing(), locked(self.root, act, self.settings.lock_seconds, monitor):
            yield

    @contextmanager
    def sharing(self) -> Iterator[None]:
        """With nbgrader's `groupshared`, the group may write whatever is made in this block."""
        if not self.directory.groupshared:
            yield
            return
        os.umask((before := os.umask(0o007)) & ~0o070)
        try:
            yield
        finally:
            os.umask(before)


def beside_masters(folder: Path, ignore: Collection[str]) -> list[Path]:
    """The files in an assignment's folder, but for those that are kept apart."""
    inside = ((each, each.relative_to(folder).parts) for each in files_below(folder, ignore))
    return [each for each, parts in inside if not (parts[0] in KEPT_APART and parts[1:])]


def _filling(pattern: Path) -> list[str]:
    """The names that make `pattern` a path that exists, when put in place of its NUL."""
    before, after = str(pattern).split("\0")
    folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
    return sorted(folder.removeprefix(before).removesuffix(after) for folder in folders)


def sqlite_url(file: Path) -> str:
    """For any name. In a plain address, a question mark or a percent sign has another meaning."""
    if _file_in(plain := f"sqlite:///{file}") == file:
        return plain
    return URL.create(
        "sqlite", database=file.absolute().as_uri(), query={"uri": "true"}
    ).render_as_string()


def _file_in(address: str) -> Path | None:
    url = make_url(address)
    if url.get_backend_name() != "sqlite" or not url.database:
        return None
    return Path(url2pathname(urlsplit(url.database).path) if "uri" in url.query else url.database)
