"""A course folder, as nbgrader's config describes it."""

from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files
from traitlets.config.loader import Config, PyFileConfigLoader

from lab.records import SUFFIX
from readback.errors import Problem
from readback.naming import chapter_named

CONFIG = "nbgrader_config.py"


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
        self.root = Path(self.directory.root)
        self.source = self.path("source", ".")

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
        leave = [*self.directory.ignore, "*.ipynb", f"*{SUFFIX}"]
        return sorted(map(Path, find_all_files(str(self.path("source", assignment)), leave)))

    def gradebook(self) -> Gradebook:
        return Gradebook(self.directory.db_url, self.directory.course_id or "default_course")
