"""Whose a path is. A path here is as in a course, whether it is on disk or in a back-up."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from readback.course import exchange
from readback.course.folder import ESCAPE, STEPS, Course
from readback.naming import is_device
from readback.term.backup import BEFORE, NOT_THE_COURSE

_COPY_OF_COURSE = re.compile(
    rf"(?:\.earlier/{BEFORE}/[^/]+/|\.[^/]+\.partial/(?:course|elsewhere)/)*"
)
_IN_EXCHANGE = r"exchange/(?:[^/]+/)??"
_HAND_IN = re.compile(
    rf"{_IN_EXCHANGE}inbound/(?:\.waiting/)?\.?([^/]+?)\+[^/+]+\+(?:\d{{4}}-[^/]*|[^/+]*)(?=/|$)"
)
_SITTING = re.compile(rf"{_IN_EXCHANGE}sittings/[^/]+/([^/]+)\.jsonl$")
LIVE = re.compile(rf"{_IN_EXCHANGE}live/([^/]+)\.jsonl")
RELEASED = re.compile(rf"{_IN_EXCHANGE}feedback/([^/]+)\.html")
HALF_TAKEN = re.compile(rf"{_IN_EXCHANGE}inbound/\.partial/[^/]+(?=/|$)")


def plain(path: str) -> str:
    """Without the folder of a restore, and with a half-written file under its own name."""
    inside = _COPY_OF_COURSE.sub("", path, count=1)
    return re.sub(r"(?<![^/])\.([^/]+)\.(?:partial|old)(?![^/])", r"\1", inside)


class Layout:
    def __init__(self, course: Course) -> None:
        self.course = course
        self._works = self._pattern(*STEPS[2:])
        self._shared = self._pattern(*STEPS[:2], student=False)

    def _pattern(self, *steps: str, student: bool = True) -> re.Pattern[str]:
        """The course's directory structure, as far as it takes to know the step and the student."""
        directory = self.course.directory
        names = {*steps, *(Path(getattr(directory, f"{s}_directory")).as_posix() for s in steps)}
        parts = re.split(r"[/\\]", directory.directory_structure)
        parts = [each for each in parts if student or each != "{student_id}"]
        last = max(at for at, each in enumerate(parts) if re.search("_step}|student_id}", each))
        fields = {
            "nbgrader_step": f"(?:{'|'.join(map(re.escape, sorted(names)))})",
            "student_id": "([^/]+)",
            "assignment_id": "[^/]+",
        }
        text = "/".join(rf"(?:\.earlier/)?{re.escape(each)}" for each in parts[: last + 1])
        return re.compile(re.sub(r"\\{(\w+)\\}", lambda found: fields[found[1]], text) + "(?=/|$)")

    def owner(self, path: str) -> str | None:
        """The id or login whose folder or file this is, or lies in."""
        for pattern in (self._works, _HAND_IN, _SITTING):
            if (found := pattern.match(path)) and found[1] not in (".earlier", "README.md"):
                name = found[1]
                return name[1:] if name[0] == ESCAPE and is_device(name[1:]) else name
        return None

    def is_teaching(self, path: str) -> bool:
        """Masters and handouts, which are about no student."""
        ours = re.match(rf"\.shipped|{_IN_EXCHANGE}outbound", path)
        return bool(ours or self._shared.match(path))

    def walk(self) -> Iterator[tuple[str, Path, str | None]]:
        """Each file's path, its place on disk and its owner. An owner's folder comes whole.

        The exchange is first. Links are not followed, unless one stands for a step's folder.
        """
        course = self.course
        tops = {"exchange/": exchange.folder(course)}
        tops |= {f"{step}/": course.path(step, ".") for step in STEPS} | {"": course.root}
        real = {name: top.resolve() for name, top in tops.items() if top and top.is_dir()}
        for name, top in real.items():
            yield from self._below(name, top, {*real.values()})

    def _below(
        self, at: str, folder: Path, tops: set[Path]
    ) -> Iterator[tuple[str, Path, str | None]]:
        for each in sorted(folder.iterdir()):
            path = at + each.name
            if each in tops or each.name in NOT_THE_COURSE or self.is_teaching(plain(path)):
                continue
            if owner := self.owner(plain(path)):
                yield path, each, (_HAND_IN.match(plain(path)) and _account_of(each)) or owner
            elif HALF_TAKEN.match(plain(path)) or (each.is_file() and not each.is_symlink()):
                yield path, each, None
            elif each.is_dir() and not each.is_symlink():
                if not os.access(each, os.R_OK | os.X_OK):
                    yield path, each, None
                    continue
                with suppress(FileNotFoundError):
                    yield from self._below(f"{path}/", each, tops)


def _account_of(hand_in: Path) -> str:
    """One that a student's own account made is theirs, whatever it is called."""
    if os.name == "posix":
        import pwd

        with suppress(KeyError, FileNotFoundError):
            if hand_in.is_dir() and (uid := hand_in.lstat().st_uid) != hand_in.parent.stat().st_uid:
                return pwd.getpwuid(uid).pw_name
    return ""
