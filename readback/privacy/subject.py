"""Every name under which a course knows one student."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from nbgrader.utils import notebook_hash

from readback.course.folder import STEPS, Course
from readback.course.secret import SECRET as COURSES_SECRET
from readback.errors import Problem
from readback.files import files_below, sha256
from readback.gradebook.database import reading
from readback.gradebook.enrolling import enrolled
from readback.gradebook.identities import letters, spellings
from readback.gradebook.people import Person, id_problem
from readback.handins.live import alias, plain_alias
from readback.handins.policy import HandInPolicy
from readback.lms import canvas, folder, moodle
from readback.privacy.layout import Layout
from readback.privacy.rows import Rows, rows_in_copy, rows_of
from readback.submissions.origin import ORIGIN, read_origin
from readback.submissions.submission import SECRET, read_receipt


class Subject:
    """They need not be in the gradebook: nbgrader may have removed them, and left their files."""

    def __init__(self, course: Course, student: str) -> None:
        self.course, self.id, self.layout = course, student, Layout(course)
        with reading(course) as db:
            self.rows = rows_of(db, student)
            people = [each for each in enrolled(db) if each.id != student]
        self.others = {each.id for each in people}
        self._ids = {student.casefold(): student} | HandInPolicy(course).ids
        if not self.rows and (meant := self._ids[student.casefold()]) != student:
            raise Problem(f"{student!r} is no student's id. Did you mean {meant!r}?")
        if not self.rows and (problem := id_problem(student)):
            raise Problem(f"There is no student {student!r}. An id {problem}.")
        known = self.rows or self._rows_in_copies()
        details = {name: value or "" for name, value in known.get("student", [{}])[0].items()}
        self.name = f"{details.get('first_name', '')} {details.get('last_name', '')}".strip()
        email = details.get("email", "").casefold()
        self.email = "" if any(each.email.casefold() == email for each in people) else email
        whole = Person(student, details.get("first_name", ""), details.get("last_name", ""))
        self._spellings, self._people = spellings(whole), people
        self._lms_id = details.get("lms_user_id", "")
        self.keys = {row["id"] for row in known.get("grade", ())}
        """These stand for their answers in a mark sheet."""

    def _rows_in_copies(self) -> Rows:
        for copy in sorted(self.course.copies.glob("*.db"), reverse=True):
            with suppress(Problem, OSError):
                if rows := rows_in_copy(copy.read_bytes(), self.id):
                    return rows
        return {}

    def is_called(self, name: str) -> bool:
        """By their id in any case, their address or their login, unless that is another's id."""
        meant = self._ids.get(name) or self._ids.get(name.casefold())
        is_address = bool(self.email) and name.casefold() == self.email
        return name not in self.others and (name == self.id or meant == self.id or is_address)

    @cached_property
    def logins(self) -> set[str]:
        return {self.id, *filter(self.is_called, filter(None, [*self._ids, self.email]))}

    @cached_property
    def mention(self) -> re.Pattern[bytes]:
        names = sorted({*self.logins, self.name} - {""})
        either = b"|".join(re.escape(each.encode()) for each in names)
        return re.compile(rb"(?<![A-Za-z0-9])(?<!\w[.-])(?:%b)(?![A-Za-z0-9]|[.-]\w)" % either)

    def aliases(self, assignment: str) -> set[str]:
        """In live predictions: with the course's secret, and from before there was one."""
        plain = {plain_alias(assignment, each) for each in self.logins}
        if not (self.course.root / COURSES_SECRET).exists():
            return plain
        return plain | {alias(self.course, assignment, each) for each in self.logins}

    @cached_property
    def _files(self) -> list[Path]:
        theirs = (at for _, at, owner in self.layout.walk() if owner and self.is_called(owner))
        return [*chain.from_iterable(files_below(each, ()) for each in theirs)]

    @cached_property
    def released(self) -> set[str]:
        """The names that their pages of feedback have in the exchange."""
        receipts = (read_receipt(each.parent) for each in self._files if each.name == SECRET)
        secrets = {each.get(SECRET, b"").decode("utf-8", "replace") for each in receipts} - {""}
        notebooks = {each.stem for each in self._files if each.suffix in (".ipynb", ".html")}
        return {notebook_hash(secret=s, notebook_id=name) for s in secrets for name in notebooks}

    @cached_property
    def _in_lms(self) -> set[str]:
        found = {f"canvas {self._lms_id}"}
        for origin in (read_origin(each.parent) for each in self._files if each.name == ORIGIN):
            if origin and origin.system != "folder":
                suffix = "_assignsubmission_file_" if origin.system == "moodle" else ""
                found.update(_in_download([origin.name + suffix]))
        return found

    @cached_property
    def _handed_in(self) -> set[str]:
        """Hashes of their own work, which no master, handout or empty file is."""
        top = self.course.path("submitted", ".").resolve()
        theirs = (each for each in self._files if each.is_relative_to(top) and each.is_file())
        given = (f for step in STEPS[:2] for f in files_below(self.course.path(step, "."), ()))
        return _hashes(theirs) - _hashes(given) - {sha256(b"")}

    def handed_in(self, content: bytes) -> bool:
        return sha256(content) in self._handed_in

    @cached_property
    def _others_names(self) -> set[str]:
        return {n.casefold() for p in self._people for n in (p.id, p.email, *spellings(p)) if n}

    @cached_property
    def _chapters(self) -> list[str]:
        return ["", *self.course.assignments()]

    def named_part(self, path: str) -> str:
        """The path up to the last file or folder in it with a student's name, if that is theirs.

        It reads names as `grade --from` does. `7.pdf` need not be student 7's, so it is no proof.
        """
        return next((part for part, is_theirs in islice(self._named(path), 1) if is_theirs), "")

    def is_named_for_another(self, path: str) -> bool:
        return any(not is_theirs for _, is_theirs in islice(self._named(path), 1))

    def _named(self, path: str) -> Iterator[tuple[str, bool]]:
        parts = path.split("/")
        for at in reversed(range(len(parts))):
            part = unicodedata.normalize("NFC", parts[at])
            names = self._names_in(part, is_file=at == len(parts) - 1)
            is_theirs = any(self.is_called(n) or letters(n) in self._spellings for n in names)
            if is_theirs or any({n.casefold(), letters(n)} & self._others_names for n in names):
                yield "/".join(parts[: at + 1]), is_theirs

    def _names_in(self, part: str, *, is_file: bool) -> set[str]:
        found = [moodle.placed([part])]
        if is_file:
            found.append(canvas.placed([part]))
            found += [folder.placed([part], name) for name in self._chapters if name in part]
        return {part, *(each[0].who for each in found if each)}

    def has_download(self, path: str) -> bool | None:
        """Whether a file that Canvas or Moodle named is theirs. None if neither named it."""
        parts = PurePosixPath(path).parts
        found = {key for at in range(len(parts)) for key in _in_download([*parts[at:]])}
        return bool(found & self._in_lms) if found else None


def _hashes(files: Iterable[Path]) -> set[str]:
    return {sha256(each.read_bytes()) for each in files}


def _in_download(parts: list[str]) -> Iterator[str]:
    if placed := moodle.placed(parts):
        yield f"moodle {placed[0].who} {placed[0].key}"
    elif placed := canvas.placed(parts):
        yield f"canvas {placed[0].key}"
