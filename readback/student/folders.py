"""A student's chapters on their own disk: fetching one, and handing one in from a page."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError

from readback.course.config import machine_config
from readback.errors import Problem
from readback.student.client import ServiceDown
from readback.student.copies import copies_in
from readback.student.exchange import FetchAssignment, List, SendHandIn, Step

Kind = TypeVar("Kind", bound=Step)


class Home:
    """`root` is the server's folder. Paths for a page are relative to it."""

    def __init__(self, root: str) -> None:
        self.root, self._config = Path(root).expanduser().absolute(), machine_config()

    def step(self, kind: type[Kind], course: str, chapter: str = "", **options: Any) -> Kind:
        """One of nbgrader's, made without changing this process's working folder."""
        config = self._config
        if "/" in chapter or "+" in chapter or chapter.startswith("."):
            raise Problem(f"There is no chapter {chapter[:80]!r}.")
        return kind(
            coursedir=CourseDirectory(config=config, course_id=course, assignment_id=chapter),
            config=config,
            assignment_dir=str(self.root / config.Exchange.get("assignment_dir", ".")),
            log=logging.getLogger(__name__),
            **options,
        )

    def run(self, step: Step) -> Any:
        try:
            return step.start()  # type: ignore[no-untyped-call]
        except ExchangeError as error:
            raise Problem(str(error)) from None
        except OSError as error:
            raise Problem(f"Your files could not be used: {error.strerror or error}.") from None

    def relative(self, path: Path | str) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def with_folders(self, course: str, page: Any) -> Any:
        """The service's course page, with where each chapter belongs and whether it is there."""
        step = self.step(List, course)
        for card in page["chapters"]:
            folder = step.place(course, card["id"])
            card |= {"folder": self.relative(folder), "fetched": folder.is_dir()}
        return page

    def open(self, course: str, chapter: str, notebooks: list[str]) -> str:
        """The copy that they saved last. What they lack is fetched, and nothing is written over."""
        step = self.step(FetchAssignment, course, chapter, replace_missing_files=True)
        folder = step.place(course, chapter)
        usual, theirs = [folder / name for name in notebooks], dict[Path, str]()
        with suppress(*[ServiceDown] if any(map(Path.is_file, usual)) else []):
            theirs = copies_in(folder, course, chapter, notebooks)
            if not theirs or {*notebooks} - {*theirs.values()}:
                self.run(step)
                for name in {*theirs.values()} - {each.name for each in theirs}:
                    (folder / name).unlink(missing_ok=True)  # Just fetched, but they renamed it.
        if not (found := next(filter(Path.is_file, [*theirs, *usual]), None)):
            raise Problem(f"{chapter} has no notebook. Its files are in {self.relative(folder)}.")
        return self.relative(found)

    def hand_in(self, course: str, chapter: str, notebook: str = "", key: str = "") -> Any:
        """The chapter's folder, with `notebook` or else the one last saved as the one to grade."""
        step = self.step(SendHandIn, course, chapter)
        folder = step.place(course, chapter)
        step.notebook, step.key = self.root / notebook if notebook else None, key
        if step.notebook is None and not folder.is_dir():
            raise Problem("You have no copy of this chapter yet. Open it first.")
        folder.mkdir(parents=True, exist_ok=True)
        self.run(step)
        return step.receipt
