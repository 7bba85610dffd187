"""`readback backup`: the whole course as one zip, and back.

In the zip, `course/` has the course's folder. The exchange, and any of nbgrader's folders that lies
outside the course, are under `elsewhere/`. The gradebook is `gradebook.db`, and the version is in
`readback-backup.json`.
"""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from lab._lesson.formats import Format
from readback.course import exchange
from readback.course.config import CONFIG
from readback.course.folder import STEPS, Course
from readback.course.lock import locked
from readback.errors import Problem, refusing_newer
from readback.gradebook import copies, database
from readback.gradebook.restoring import is_gradebook, restore_gradebook
from readback.gradebook.tables import now
from readback.monitor import UNWATCHED, Monitor
from readback.submissions.submission import stamp

FORMAT = Format("back-up")
MANIFEST, GRADEBOOK = "readback-backup.json", "gradebook.db"
NOT_THE_COURSE = (".git", ".venv", "__pycache__", "node_modules")
BEFORE = "before-restore"


@dataclass(frozen=True)
class BackUp:
    """`links` were left out. `kept` is the folder that has whatever a restore replaced."""

    path: Path
    files: int
    links: list[Path] = field(default_factory=list)
    kept: Path | None = None


def back_up(course: Course, to: Path | str, *, monitor: Monitor = UNWATCHED) -> BackUp:
    """Marking and handing in may go on meanwhile. Grading waits."""
    path = Path(to).expanduser().absolute()
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise Problem(f"{path} is not the name of a zip. End it with .zip")
    if path.exists() and not _is_back_up(path):
        raise Problem(f"{path} exists, and is not a back-up. Give another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        course.lock("backup", monitor),
        TemporaryDirectory(".partial", ".", path.parent) as scratch,
    ):
        database.check(course)
        files = dict(_files(course, Path(scratch).resolve()))
        if course.database_file is None or course.database_file.exists():
            copies.write_copy(course, files.setdefault(GRADEBOOK, Path(scratch, GRADEBOOK)))
        (partial := Path(scratch, path.name)).touch(0o600)
        links, count = [], 0
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            archive.writestr(MANIFEST, json.dumps(FORMAT.stamp({"made": now().isoformat()})))
            for name, file in monitor.each(files.items(), "backing up"):
                if file.is_symlink() or not (file.is_file() or file.is_dir()):
                    links += [file] if os.path.lexists(file) else []
                    continue
                with suppress(FileNotFoundError):  # The service has just taken it off its queue.
                    archive.write(file, name.encode("utf-8", "replace").decode())
                    count += file.is_file()
        partial.replace(path)
    return BackUp(path, count, links)


def _elsewhere(course: Course) -> dict[str, Path]:
    root, steps = course.root.resolve(), {step: course.path(step, ".").resolve() for step in STEPS}
    outside = {step: place for step, place in steps.items() if not place.is_relative_to(root)}
    return outside | ({"exchange": found.resolve()} if (found := exchange.folder(course)) else {})


def _files(course: Course, scratch: Path) -> Iterator[tuple[str, Path]]:
    places, root = _elsewhere(course), course.root.resolve()
    apart = {scratch, root / ".earlier" / BEFORE, *places.values(), *_not_swapped(course)}
    tops = {"course": root, **{f"elsewhere/{name}": place for name, place in places.items()}}
    renamed = _as_collected(course)
    for prefix, top in tops.items():
        for where, folders, names in os.walk(top):
            inside = [
                Path(where, name) for name in (*folders, *names) if name not in NOT_THE_COURSE
            ]
            inside = [p for p in inside if p.resolve() not in apart and not _is_back_up(p)]
            folders[:] = [each.name for each in inside if each.name in folders]
            for path in sorted(inside):
                parts = (renamed.get(part, part) for part in path.relative_to(top).parts)
                yield "/".join([prefix, *parts]), path


def _not_swapped(course: Course) -> set[Path]:
    """What a restore leaves in its place: the lock, the gradebook and the exchange's folder."""
    file = course.database_file
    ours = [course.copies, *course.root.glob(".readback*.lock")]
    ours += (
        [file.with_name(file.name + end) for end in ("", "-journal", "-wal", "-shm")]
        if file
        else []
    )
    return {each.resolve() for each in [*ours, course.root / "exchange"]}


def _as_collected(course: Course) -> dict[str, str]:
    """A hand-in goes by its owner and its last change, which no copy keeps. So it is renamed."""
    renamed = {}
    for chapter in course.assignments() if exchange.in_use(course) else ():
        collect = exchange.step(course, "collect", chapter)
        if hasattr(collect, "from_accounts"):
            collect.init_src()
            for folder, student, when in collect.from_accounts():
                renamed[folder.name] = f"{student}+{chapter}+{stamp(when).decode()}+restored"
    return renamed


def _is_back_up(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile):
        if path.suffix.lower() == ".zip" and path.is_file():
            with zipfile.ZipFile(path) as archive:
                return MANIFEST in archive.namelist()
    return False


def restore_back_up(
    folder: Path | str, file: Path | str, *, monitor: Monitor = UNWATCHED
) -> BackUp:
    """Into a course, or an empty folder. `file` may also be a copy of the gradebook alone.

    Whatever it replaces is kept. Hand-ins and quiz answers that came since then stay.
    """
    root, path = Path(folder).expanduser().absolute(), Path(file).expanduser().absolute()
    kept = root / ".earlier" / BEFORE / f"{now():%Y%m%d-%H%M%S-%f}"
    if is_gradebook(path):
        with (course := Course(root)).lock("restore", monitor):
            restore_gradebook(course, path, kept)
        return BackUp(path, 1, kept=kept if kept.exists() else None)
    if not _is_back_up(path):
        raise Problem(
            f"{path} is not a whole back-up, or a copy of a gradebook. Nothing was changed."
        )
    root.mkdir(parents=True, exist_ok=True)
    others = (each for each in root.iterdir() if each != path and not each.name.startswith("."))
    if not ((root / CONFIG).exists() or (root / ".earlier" / BEFORE).exists()) and any(others):
        raise Problem(f"{root} holds other things, and no course. Restore into an empty folder.")
    with TemporaryDirectory(".partial", ".", root) as scratch:
        count = _unpack(path, staged := Path(scratch), monitor)
        with locked(root, "restore", 600, monitor):
            _put_in_place(staged, root, kept)
    return BackUp(path, count, kept=kept if kept.exists() else None)


def _unpack(path: Path, staged: Path, monitor: Monitor) -> int:
    try:
        with zipfile.ZipFile(path) as archive, refusing_newer(path):
            FORMAT.read(json.loads(archive.read(MANIFEST)))
            members = archive.infolist()
            if sum(each.file_size for each in members) > shutil.disk_usage(staged).free:
                raise Problem(f"There is no room to unpack {path}. Nothing was changed.")
            for member in monitor.each(members, "unpacking"):
                made = Path(archive.extract(member, staged))
                made.chmod(
                    member.external_attr >> 16 & 0o7777 | (0o700 if member.is_dir() else 0o600)
                )
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise Problem(f"{path} is damaged ({error}). Nothing was changed.") from None
    return sum(not each.is_dir() for each in members) - 1


def _put_in_place(staged: Path, root: Path, kept: Path) -> None:
    """It only moves things, so a restore that is killed loses nothing and can be run again."""
    _merge(staged / "course" / ".earlier", root / ".earlier", kept / ".earlier")
    names = {each.name for each in (staged / "course").iterdir()} - {".earlier"}
    for name in sorted(names | {step for step in STEPS if not (root / step).is_symlink()}):
        if os.path.lexists(root / name):
            kept.mkdir(parents=True, exist_ok=True)
            (root / name).rename(kept / name)
        if name in names:
            (staged / "course" / name).rename(root / name)
    course = Course(root)
    places = {step: course.path(step, ".") for step in STEPS} | _elsewhere(course)
    for name, place in places.items():
        _merge(staged / "elsewhere" / name, place, kept / name)
    if (staged / GRADEBOOK).exists():
        restore_gradebook(course, staged / GRADEBOOK, kept)


def _merge(source: Path, target: Path, kept: Path) -> None:
    for new in sorted(source.rglob("*")):
        place = target / (inside := new.relative_to(source))
        if new.is_dir() and not place.exists():
            place.mkdir(parents=True)
            shutil.copymode(new, place)
        elif new.is_file() and not (place.exists() and _holds(place, new)):
            place.parent.mkdir(parents=True, exist_ok=True)
            if place.exists():
                (kept / inside).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(place, kept / inside)
            shutil.move(new, place)


def _holds(place: Path, new: Path) -> bool:
    """A file of lines, such as a quiz's sitting, is only appended to, so it may hold more."""
    held, content = place.read_bytes(), new.read_bytes()
    return held.startswith(content) if place.suffix == ".jsonl" else held == content
