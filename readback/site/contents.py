"""What a learner is given: the self-study edition, or a class's released handouts."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lab._lesson import trust
from readback import shipped
from readback.course.folder import STARTER, STEPS, Course
from readback.errors import Problem
from readback.gradebook.chapters import registered
from readback.limits import MB
from readback.masters.build import handout_files
from readback.quiz.drawing import quizzes_in

MAX_MB = 50


@dataclass(frozen=True)
class Contents:
    """`files` are by path in the learner's folder. `trusted` has own chapters' digests.

    `taken_from` are the course's folders, wherever its config puts them.
    """

    files: dict[str, bytes]
    for_class: bool = False
    trusted: list[str] = field(default_factory=list)
    taken_from: list[Path] = field(default_factory=list)

    @property
    def notebooks(self) -> list[str]:
        """Those to be worked through."""
        others = self.files.keys() - shipped.REFERENCE_PAGES
        return sorted(at for at in others if at.endswith(".ipynb"))


def self_study() -> Contents:
    chapters = shipped.folder("notebooks").glob("[0-9][0-9]-*.ipynb")
    return Contents(shipped.reference_pages() | {path.name: path.read_bytes() for path in chapters})


def handouts(course: Course) -> Contents:
    """Each is made afresh from its master, so nothing that was left in release/ can get out."""
    files = shipped.reference_pages()
    if not (released := _released(course)):
        raise Problem("No chapter has been released yet. Release one: readback release 1")
    for name in released:
        folder = course.path("release", name)
        for inside, content in handout_files(course, name).items():
            if not _is_the_same(folder / inside, content):
                raise Problem(
                    f"{folder / inside} is not what its master now gives: one of them has changed "
                    f"since the release. Run: readback release {name}"
                )
            files[f"{name}/{inside.as_posix()}"] = content
    if sum(map(len, files.values())) > MAX_MB * MB:
        largest = max(files, key=lambda at: len(files[at]))
        raise Problem(f"The handouts are over the limit of {MAX_MB} MB. The largest is {largest}.")
    digests = (trust.digest_in(name, course.path("release", name)) for name in released)
    folders = [course.path(step, name) for step in STEPS for name in (".", *released)]
    return Contents(files, True, list(filter(None, digests)), folders)


def title_of(path: str, notebook: bytes) -> str:
    """Its first heading."""
    cells = (each for each in json.loads(notebook)["cells"] if each["cell_type"] == "markdown")
    heading = re.search(r"(?m)^# (.+)", "\n".join("".join(each["source"]) for each in cells))
    return heading[1].strip() if heading else PurePosixPath(path).stem


def _released(course: Course) -> list[str]:
    """A folder in release/ is not enough, as `readback build` makes one for every chapter."""
    known = registered(course)
    outbound = Path(course.config.Exchange.get("root", ""), course.directory.course_id, "outbound")
    if outbound.is_dir():  # The formgrader can generate a handout without releasing it.
        known &= {each.name for each in outbound.iterdir()}
    known -= {name for name in known if course.files_in(name, STARTER)}  # A browser has no pytest.
    known -= {*quizzes_in(course)}  # Only a Hub's service has their questions.
    return [n for n in course.assignments() if n in known and course.path("release", n).is_dir()]


def _is_the_same(file: Path, content: bytes) -> bool:
    """Notebooks are compared by their cells' text, since nbgrader saves them in its own way."""

    def sources(notebook: bytes) -> list[str]:
        return ["".join(each["source"]) for each in json.loads(notebook)["cells"]]

    try:
        held = file.read_bytes()
        return sources(held) == sources(content) if file.suffix == ".ipynb" else held == content
    except (OSError, ValueError, KeyError, TypeError):
        return False
