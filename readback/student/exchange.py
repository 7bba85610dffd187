"""nbgrader's steps for a student, over the network. They leave the same files as its own do."""

import io
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from nbgrader.exchange import ExchangeError, abc, default
from nbgrader.utils import ignore_patterns
from traitlets.config import Application

from readback.errors import Problem, Unconfirmed
from readback.files import is_clutter, replace_file, sha256, zipped
from readback.limits import MB
from readback.student import client, services
from readback.student.copies import copies_in

Info = dict[str, Any]


class Step(default.Exchange):
    """With nbgrader's settings for where a student's folders go, and no folder to exchange in."""

    coursedir: Any

    def ensure_root(self) -> None:
        pass

    def init_src(self) -> None:
        pass

    def init_dest(self) -> None:
        pass

    def place(self, course: str, chapter: str) -> Path:
        inside = Path(course, chapter) if self.path_includes_course else chapter
        return Path(self.assignment_dir, inside).absolute()

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            if not isinstance(self.parent, Application):  # A page words it in its own way.
                raise
            self.log.fatal("%s", problem)
            raise ExchangeError(str(problem)) from None

    def _call(self, route: str) -> Any:
        with self._failing():
            return client.call(self.coursedir.course_id, route, self.coursedir.assignment_id)


class FetchAssignment(default.ExchangeFetchAssignment, Step):
    def init_src(self) -> None:
        self._handout = self._call("handout")

    def copy_files(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            zipfile.ZipFile(io.BytesIO(self._handout)).extractall(source := Path(folder, "handout"))
            self.do_copy(str(source), self.dest_path)  # type: ignore[no-untyped-call]
        self.log.info("Fetched as: %s %s", self.coursedir.course_id, self.coursedir.assignment_id)


class SendHandIn(default.ExchangeSubmit, Step):
    """`receipt` is the service's, once the work is on its disk.

    A page names the `notebook` to grade, and gives the `key` to any cost that it has shown.
    """

    notebook: Path | None = None
    key: str | None = None

    def init_dest(self) -> None:
        pass

    def copy_files(self) -> None:
        course, chapter = self.coursedir.course_id, self.coursedir.assignment_id
        with tempfile.TemporaryDirectory() as folder, self._failing():
            listing = client.call(course, "chapters")
            self.release_path = str(Path(folder, "names"))
            names = [n for e in listing["chapters"] if e["id"] == chapter for n in e["files"]]
            for name in names:
                replace_file(Path(self.release_path, name), b"")
            if self.key is None:
                self.check_filename_diff()  # type: ignore[no-untyped-call]
            work = self._work(Path(folder, "work"))
            chosen = self._add_notebook(work, [n for n in names if n.endswith(".ipynb")])
            if (size := sum(map(len, work.values())) / MB) > listing["limit_mb"]:
                raise Problem(
                    f"{self.src_path} holds {size:.1f} MB, and the limit is {listing['limit_mb']} "
                    "MB. Move large files out of it, and hand in again."
                )
            self.receipt = {**self._send(zipped(work), chosen), "notebook": chosen}
        said = (course, chapter, self.receipt["timestamp"], self.receipt["id"])
        self.log.info("Submitted as: %s %s %s, with the receipt %s", *said)

    def _add_notebook(self, work: dict[str, bytes], released: list[str]) -> str:
        """Its name in the work. It may have been saved outside the chapter's folder.

        Where none is named, or one of notes is, it is the copy that was saved last.
        """
        path, folder = self.notebook, Path(self.src_path)
        if not path or (path.parent == folder and path.name not in released):
            about = self.coursedir.course_id, self.coursedir.assignment_id
            if path not in (copies := copies_in(folder, *about, released) if released else {}):
                path = next(iter(copies), None)
        if not path:
            return ""
        if path.is_relative_to(self.src_path):
            name = path.relative_to(self.src_path).as_posix()
        else:
            name = f"elsewhere/{path.name}" if path.name in work else path.name
        work[name] = path.read_bytes()
        return name

    def _send(self, archive: bytes, notebook: str) -> Any:
        """At a terminal, this asks before it pays a cost. A script is only told."""
        course, chapter, key = self.coursedir.course_id, self.coursedir.assignment_id, self.key
        while True:
            try:
                return client.hand_in(course, chapter, archive, notebook=notebook, key=key or "")
            except Unconfirmed as question:
                if self.key is not None:
                    raise
                self.log.warning("%s", " ".join(question.costs))
                if sys.stdin.isatty() and input("Hand in? [y/N] ").strip().lower() not in (
                    "y",
                    "yes",
                ):
                    raise Problem("Nothing was handed in.") from None
                key = question.key

    def _work(self, copy: Path) -> dict[str, bytes]:
        """As nbgrader would copy it, but the limit on its size is the course's alone."""
        ignored = ignore_patterns(self.coursedir.ignore, self.coursedir.include)

        def left_out(where: str, names: list[str]) -> list[str]:
            return [*ignored(where, names), *(n for n in names if is_clutter(Path(where, n)))]

        try:
            shutil.copytree(self.src_path, copy, ignore=left_out)
        except OSError as error:
            raise Problem(f"{self.src_path} could not be packed: {error!s:.300}") from None
        files = (path for path in copy.rglob("*") if path.is_file())
        return {path.relative_to(copy).as_posix(): path.read_bytes() for path in files}


class FetchFeedback(abc.ExchangeFetchFeedback, Step):
    def copy_files(self) -> None:
        place = self.place(self.coursedir.course_id, self.coursedir.assignment_id) / "feedback"
        returned = self._call("feedback")
        for timestamp, pages in returned.items():
            for name, page in pages.items():
                replace_file(path := place / timestamp / f"{name}.html", page.encode())
                self.log.info("Fetched feedback: %s", path)
        if not any(returned.values()):
            self.log.warning("No feedback on %s has been returned yet", place.parent.name)


class List(default.ExchangeList, Step):
    """Hand-ins are listed as the service has them, so none is lost with a student's disk."""

    def init_dest(self) -> None:
        pass

    def remove_files(self) -> None:
        self.fail("A hand-in cannot be taken back. Hand in again to replace it.")  # type: ignore[no-untyped-call]

    def parse_assignments(self) -> list[Info]:
        found: list[Info] = []
        for course, listing in self._listings():
            for chapter in listing["chapters"]:
                info = {"course_id": course, "assignment_id": chapter["id"]}
                place = self.place(course, chapter["id"])
                if self.coursedir.assignment_id not in ("", "*", chapter["id"]):
                    continue
                if not (self.inbound or self.cached):
                    found.append(info | _released(chapter, place))
                elif chapter["handins"]:
                    info |= {"student_id": listing["student"], "status": "submitted"}
                    handins = [info | _handed_in(each, place) for each in chapter["handins"]]
                    found.append(info | {"submissions": handins})
        return found

    def _listings(self) -> Iterator[tuple[str, Any]]:
        """Of several courses, one that is down or somebody else's does not hide the rest."""
        courses = [self.coursedir.course_id] if self.coursedir.course_id else [*services()]
        passed_over = (client.NotFound, client.ServiceDown) if len(courses) > 1 else ()
        for course in courses:
            with self._failing(), suppress(*passed_over):
                yield course, client.call(course, "chapters")


def _released(chapter: Info, place: Path) -> Info:
    fetched = place.exists()
    books = sorted(place.glob("*.ipynb")) if fetched else [place / n for n in chapter["files"]]
    return {
        "status": "fetched" if fetched else "released",
        "path": str(place),
        "notebooks": [
            {"notebook_id": each.stem, "path": str(each)}
            for each in books
            if each.suffix == ".ipynb"
        ],
    }


def _handed_in(handin: Info, place: Path) -> Info:
    folder, books = place / "feedback" / handin["timestamp"], []
    for name, returned in handin["feedback"].items():
        page = folder / f"{name}.html"
        held = page.is_file() and sha256(page.read_bytes())
        books.append(
            {
                "notebook_id": name,
                "path": str(place / f"{name}.ipynb"),
                "has_local_feedback": bool(held),
                "has_exchange_feedback": bool(returned),
                "feedback_updated": bool(held and returned and held != returned),
                "local_feedback_path": str(page) if held else None,
            }
        )
    states = ("has_local_feedback", "has_exchange_feedback", "feedback_updated")
    whole = {state: any(book[state] for book in books) for state in states}
    return {
        "timestamp": handin["timestamp"],
        "path": str(place),
        "notebooks": books,
        "local_feedback_path": str(folder) if whole["has_local_feedback"] else None,
        **whole,
    }
