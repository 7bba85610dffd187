"""Hand-ins that come over the network, kept in the course's exchange as nbgrader would keep them.

Only staff can reach that folder, so collection takes each one's name and time at their word.

A hand-in is `inbound/<student>+<chapter>+<time>+<receipt>/`, with the files, `timestamp.txt`
and a secret. An empty file of the same name in `.waiting/` is its place in the queue.
"""

import io
import math
import os
import secrets
import shutil
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock

from nbgrader.utils import notebook_hash

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem, is_about_name
from readback.handins.work import Handout, Losses, Work, handout_in, is_same, losses, with_only
from readback.limits import MB, Room
from readback.submissions import files
from readback.submissions.submission import SECRET, TIMESTAMP, parse_stamp, read_receipt, stamp

MOST_ATTEMPTS = 100
MOST_STORED = 5
"""One student's hand-ins of one chapter may add up to this many times `submission_mb`."""
ABANDONED_SECONDS = 600


@dataclass(frozen=True, order=True)
class Receipt:
    """One hand-in that is on disk. `time` is in UTC."""

    time: datetime
    student: str
    assignment: str
    id: str

    @property
    def name(self) -> str:
        return f"{self.student}+{self.assignment}+{stamp(self.time).decode()}+{self.id}"


@dataclass(frozen=True)
class Offer:
    """New work that is to get this `receipt`. `left_out` are other copies of its `notebook`."""

    receipt: Receipt
    earlier: list[Receipt]
    notebook: str
    left_out: list[str]
    losses: Losses | None


def receipt_named(name: str) -> Receipt | None:
    """A student's id may hold a plus sign. nbgrader allows none in an assignment's."""
    with suppress(ValueError, ArithmeticError):
        student, assignment, when, code = name.rsplit("+", 3)
        receipt = Receipt(parse_stamp(when), student, assignment, code)
        return receipt if receipt.name == name else None
    return None


class Inbox:
    """Safe to use from several threads. Only one process should take hand-ins for a course."""

    def __init__(self, course: Course) -> None:
        self.folder = Path(exchange.step(course, "collect", "*").root, course.directory.course_id)
        self.inbound = self.folder / "inbound"
        self._queue, self._partial = self.inbound / ".waiting", self.inbound / ".partial"
        self._held: dict[str, list[Receipt]] = {}
        self._handouts: tuple[float, dict[str, Handout]] = -math.inf, {}
        self._indexed, self._lock = 0, Lock()
        self._one_at_a_time: dict[str, Lock] = defaultdict(Lock)

    def released(self) -> list[str]:
        return sorted(each.name for each in (self.folder / "outbound").glob("[!.]*/"))

    def handout(self, assignment: str) -> dict[str, Path]:
        top = self.folder / "outbound" / assignment
        return {p.relative_to(top).as_posix(): p for p in sorted(top.rglob("*")) if p.is_file()}

    def handout_of(self, assignment: str) -> Handout:
        return handout_in(self.folder / "outbound" / assignment)

    def handouts(self) -> dict[str, Handout]:
        """Of all that is released, as it was a moment ago."""
        if time.monotonic() - self._handouts[0] > 1:
            found = {name: self.handout_of(name) for name in self.released()}
            self._handouts = time.monotonic(), found
        return self._handouts[1]

    def work(self, receipt: Receipt) -> Work:
        return {name: p.read_bytes() for name, p in _files_in(self.inbound / receipt.name).items()}

    def receipts(self, student: str, assignment: str) -> list[Receipt]:
        """Earliest first."""
        return self.all_receipts([student]).get(assignment, [])

    def all_receipts(self, names: Collection[str]) -> dict[str, list[Receipt]]:
        """By assignment, of one student who may have handed in under several names."""
        found = defaultdict(list)
        with self._lock:
            self._index()
            theirs = [
                each for name in {*map(str.casefold, names)} for each in self._held.get(name, ())
            ]
        for receipt in sorted(theirs):
            found[receipt.assignment].append(receipt)
        return dict(found)

    def _index(self) -> None:
        """Again whenever somebody else has changed the folder."""
        if self.inbound.is_dir() and (changed := self.inbound.stat().st_mtime_ns) != self._indexed:
            self._held, self._indexed = {}, changed
            for receipt in filter(None, (receipt_named(p.name) for p in self.inbound.iterdir())):
                self._list(receipt)

    def _list(self, receipt: Receipt) -> None:
        self._held.setdefault(receipt.student.casefold(), []).append(receipt)

    def feedback(self, receipt: Receipt) -> dict[str, Path | None]:
        """For each notebook that was handed in, the page that has been returned for it."""
        place = self.inbound / receipt.name
        secret = read_receipt(place).get(SECRET, b"").decode("utf-8", "replace")
        pages = {
            book.stem: self.folder
            / "feedback"
            / f"{notebook_hash(secret=secret or '?', notebook_id=book.stem)}.html"
            for book in sorted(place.glob("*.ipynb"))
        }
        return {name: page if page.is_file() else None for name, page in pages.items()}

    def take(
        self,
        student: str,
        assignment: str,
        archive: bytes,
        room: Room,
        attempts: int | None,
        *,
        notebook: str = "",
        confirm: Callable[[Offer], None] = lambda _: None,
    ) -> Receipt:
        """A receipt, once the zip's files are on disk. The same work again gets the same one.

        Of several copies of the chapter, only `notebook` is taken. `confirm` may still refuse.
        """
        now = datetime.now(UTC).replace(tzinfo=None)
        work, left_out = _unzipped(archive, room), list[str]()
        handout = self.handout_of(assignment)
        if notebook in work:
            work, left_out = with_only(work, notebook, handout)
        with self._one_at_a_time[student]:
            earlier = self.receipts(student, assignment)
            held = [_files_in(self.inbound / each.name) for each in earlier]
            last = self.work(earlier[-1]) if earlier else {}
            if is_same(last, work):
                flush(self.inbound)
                return earlier[-1]
            if len(earlier) >= (most := attempts or MOST_ATTEMPTS):
                raise Problem(
                    f"You have used {len(earlier)} of {most} attempts, so your last hand-in stands."
                )
            size = sum(path.stat().st_size for each in held for path in each.values())
            if size + sum(map(len, work.values())) > MOST_STORED * room.mb * MB:
                raise Problem(
                    f"Your hand-ins of this chapter may add up to {MOST_STORED * room.mb} MB. "
                    "Take large files out of its folder, or ask your instructor."
                )
            receipt = Receipt(now, student, assignment, secrets.token_hex(4))
            lost = losses(last, work, handout) if last else None
            confirm(Offer(receipt, earlier, notebook, left_out, lost))
            self.store(receipt, work | {SECRET: secrets.token_hex(32).encode()}, queue=True)
            return receipt

    def store(self, receipt: Receipt, work: dict[str, bytes], *, queue: bool) -> None:
        """All of it or none. Its place in the queue is made first, so a crash cannot lose that."""
        staged = self._partial / secrets.token_hex(8)
        try:
            _write(work | {TIMESTAMP: stamp(receipt.time)}, staged)
            if queue:
                self._queue.mkdir(exist_ok=True)
                (self._queue / receipt.name).touch()
                flush(self._queue)
            with self._lock:
                self._index()
                staged.rename(self.inbound / receipt.name)
                self._list(receipt)
                self._indexed = self.inbound.stat().st_mtime_ns
            flush(self.inbound)
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def waiting(self) -> list[Receipt]:
        """The hand-ins that are still to be graded, earliest first."""
        queued = filter(None, (receipt_named(each.name) for each in self._queue.glob("*")))
        return sorted(each for each in queued if (self.inbound / each.name).exists())

    def is_waiting(self, receipt: Receipt) -> bool:
        return (self._queue / receipt.name).exists()

    def done(self, receipt: Receipt) -> None:
        (self._queue / receipt.name).unlink(missing_ok=True)

    def tidy(self) -> None:
        """Remove what a killed process left half written. None of it had a receipt."""
        for path in self._partial.glob("*"):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path, ignore_errors=True)


def _unzipped(archive: bytes, room: Room) -> dict[str, bytes]:
    held = files.Files(room)
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            for member in files.wanted_members(opened):
                held.make_room(member.file_size)
                if len((path := files.member_path(member)).parts) > files.MAX_DEPTH:
                    raise files.Refused(f"its folders are more than {files.MAX_DEPTH} deep")
                if path.parts and path.parts[0] not in (SECRET, TIMESTAMP):
                    held.contents[str(path)] = files.read_member(opened, member)
    except files.Refused as reason:
        raise Problem(f"This was not taken, since {reason}.") from None
    except files.ZIP_ERRORS:
        raise Problem("This was not taken, since it is not a sound zip.") from None
    if not held.contents:
        raise Problem("This was not taken, since the chapter's folder is empty.")
    return held.contents


def _files_in(place: Path) -> dict[str, Path]:
    found = {p.relative_to(place).as_posix(): p for p in place.rglob("*") if p.is_file()}
    return {name: path for name, path in found.items() if name not in (SECRET, TIMESTAMP)}


def _write(work: dict[str, bytes], folder: Path) -> None:
    for name, content in work.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        except OSError as error:
            if is_about_name(error):
                raise Problem(f"This was not taken. Rename {name[:80]!r}, and try again.") from None
            raise
    for path in (*folder.rglob("*"), folder):
        flush(path)


def flush(path: Path) -> None:
    opened = os.open(path, os.O_RDONLY)
    try:
        os.fsync(opened)
    finally:
        os.close(opened)
