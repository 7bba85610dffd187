"""The files of an assignment, other than its masters: for whom each of them is."""

import re
from dataclasses import dataclass
from pathlib import Path

from readback.course.folder import HIDDEN, SOLUTION, STARTER, Course
from readback.errors import Problem

_MEANT_TO_BE_HIDDEN = re.compile(
    r"(?i)(?=.*(hidden|secret|private))(?=.*(?<![a-z])tests?(?![a-z]))"
)


@dataclass(frozen=True)
class AssignmentFiles:
    """Contents by path. Only `support` and `starter` are handed out, side by side.

    The master's `support` files always count. A student's own version counts of those in
    `starter`, and `solution` has the reference's. `hidden` is there for hidden tests alone.
    """

    support: dict[str, bytes]
    starter: dict[str, bytes]
    solution: dict[str, bytes]
    hidden: dict[str, bytes]

    @property
    def handed_out(self) -> dict[str, bytes]:
        return self.support | self.starter


def files_of(course: Course, assignment: str) -> AssignmentFiles:
    top = course.path("source", assignment)

    def read(paths: list[Path], folder: Path) -> dict[str, bytes]:
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    kinds = (read(course.files_in(assignment, n), top / n) for n in (STARTER, SOLUTION, HIDDEN))
    return AssignmentFiles(read(course.support_files(assignment), top), *kinds)


def refuse_misplaced(course: Course, assignment: str) -> None:
    """Raises Problem if the handout would hold a secret, or two files of one name."""
    files, top = files_of(course, assignment), course.path("source", assignment)
    masters = {each.name for each in course.masters(assignment)}
    for name in sorted(files.starter.keys() & {*files.support, *masters}):
        raise Problem(f"{top / name} is also in {STARTER}/, and only one can be handed out.")
    for name in sorted(each for each in files.starter if each.startswith(f"{HIDDEN}/")):
        raise Problem(f"{top / STARTER / name} would clash with {HIDDEN}/. Rename its folder.")
    solved = {c for n, c in files.solution.items() if c.strip() and c not in files.starter.values()}
    for name, content in files.support.items() if files.starter else ():
        if content in solved or re.match(r"(?i)(solutions?|hidden)/", name):
            raise Problem(
                f"{name} in {top} looks like a solution or hidden tests, but would be handed out. "
                f"Only {SOLUTION}/ and {HIDDEN}/ are withheld."
            )
    for name, content in files.handed_out.items():
        is_named_so = name.endswith(".py") and _MEANT_TO_BE_HIDDEN.match(name)
        is_copy = (
            name.endswith(".py") and b"def test" in content and content in files.hidden.values()
        )
        if is_named_so or is_copy:
            raise Problem(
                f"{name} in {top} looks like hidden tests, but would be handed out. Keep it in "
                f"{HIDDEN}/ alone or, if students may see it, rename it."
            )
