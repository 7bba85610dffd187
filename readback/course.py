"""A course folder, as nbgrader's config describes it."""

import glob
import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files
from sqlalchemy import make_url
from traitlets import TraitError
from traitlets.config.loader import Config, PyFileConfigLoader

from lab.records import SUFFIX
from readback.errors import Problem
from readback.naming import chapter_named
from readback.settings import Readback
from readback.term.deadlines import zone_named

CONFIG = "nbgrader_config.py"
LEFT_BEHIND = (
    f"*{SUFFIX}",
    *("04-ada.json", "04-my-chat.json", "04-practice.json"),
    "privacy-notice-draft.txt",
    "tau_ai-*.whl",
    "harness.py",
)
"""What working through a master leaves beside it. These hold answers, so are never handed out."""


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails in an environment that was not activated."""
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])


def load_config(root: Path) -> Config:
    """nbgrader's settings for the course in `root`: the machine's, then the folder's own."""
    if not (root / CONFIG).is_file():
        raise Problem(
            f"There is no {CONFIG} here. Change to a course folder, or make one: readback init DIR"
        )
    config = Config({"CourseDirectory": {"root": str(root)}})
    for folder in [*map(Path, reversed(jupyter_config_path())), root]:
        if (folder / CONFIG).is_file():
            try:
                config.merge(PyFileConfigLoader(CONFIG, path=str(folder)).load_config())
            except Exception as error:
                raise Problem(f"{folder / CONFIG} failed: {error}. Mend that file.") from None
    return config


class Course:
    """Paths and the gradebook. Give it a folder, or the CourseDirectory of a running nbgrader."""

    def __init__(self, where: Path | CourseDirectory) -> None:
        self.directory = (
            CourseDirectory(config=load_config(where)) if isinstance(where, Path) else where
        )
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

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """The folder for one of nbgrader's steps: source, release, submitted and so on."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def assignments(self) -> list[str]:
        folders = sorted(self.source.glob("[!.]*"))
        return [folder.name for folder in folders if self.masters(folder.name)]

    def assignment(self, typed: str) -> str:
        return chapter_named(typed, self.assignments())

    def masters(self, assignment: str) -> list[Path]:
        return sorted(self.path("source", assignment).glob("[!.]*.ipynb"))

    def support_files(self, assignment: str) -> list[Path]:
        """What is handed out beside the notebooks, such as data or an instructor's module."""
        leave = [*self.directory.ignore, "*.ipynb", *LEFT_BEHIND]
        return sorted(map(Path, find_all_files(str(self.path("source", assignment)), leave)))

    def students(self, step: str, assignment: str) -> list[str]:
        """Those who have a folder for this step, whatever the course's directory structure."""
        before, after = str(self.path(step, assignment, "\0")).split("\0")
        folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
        return sorted(folder.removeprefix(before).removesuffix(after) for folder in folders)

    @property
    def database_file(self) -> Path | None:
        url = make_url(self.directory.db_url)
        return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None

    def gradebook(self) -> Gradebook:
        put_scripts_on_path()
        course_id, file = self.directory.course_id or "default_course", self.database_file
        if file and not file.exists():  # Made aside, so that a killed run leaves no half of one.
            partial = file.with_name(f"{file.name}.{os.getpid()}.partial")
            Gradebook(f"sqlite:///{partial}", course_id).close()
            partial.unlink() if file.exists() else partial.rename(file)
        try:
            return Gradebook(self.directory.db_url, course_id)
        except ImportError as error:
            raise Problem(f"The gradebook's db_url needs a driver. Install {error.name}.") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One run at a time in a course. The system frees the lock if its holder is killed."""
        lock = FileLock(self.root / ".readback.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Another run is using this course. Waiting for it to end.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
