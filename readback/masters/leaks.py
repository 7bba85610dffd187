"""The last step to a handout: refusing one that still holds what was meant to be withheld."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    NbGraderPreprocessor,
)
from nbgrader.utils import is_grade, is_solution

from readback.course.folder import LEFT_BEHIND, STARTER, beside_masters
from readback.files import files_below
from readback.masters.cells import cell_name, is_same
from readback.masters.handout import Converted

PUBLIC_TAG = "public"
MIN_COPY = 80
"""A shorter solution, in characters apart from spaces, may well recur by chance."""
MAX_MEMBERS, MAX_UNPACKED = 500, 1_000_000
MODEL_ANSWER = "**Model answer.**"
_OPENS, _CLOSES = {"begin", "begins", "beginning", "start", "starts"}, {"end", "ends", "stop"}
_FILLER = {"of", "the", "here"}
_UNREADABLE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, OSError)


class Secret(NamedTuple):
    """`begin` and `end` are the course's delimiters; `spellings`, what else people call it."""

    what: str
    begin: str
    end: str
    spellings: tuple[str, ...]

    def side_of(self, line: str) -> str:
        """`begin` or `end` for a line that reads as a delimiter, however it is spelt."""
        words = [w for w in re.findall(r"[^\W_]+", line.lower()) if w not in _FILLER]
        if not 1 < len(words) <= 4:
            return ""
        for verb, name in ((words[0], "".join(words[1:])), (words[-1], "".join(words[:-1]))):
            if get_close_matches(name, [s for s in self.spellings if s[0] == name[0]], 1, 0.85):
                if verb in _CLOSES:
                    return "end"
                if verb in _OPENS or get_close_matches(verb, ["begin"], 1, 0.8):
                    return "begin"
        return ""

    def regions(self, lines: list[str]) -> Iterator[tuple[str, list[str]]]:
        """Each stretch that was meant to go, after its fault. One that nbgrader finds has none."""
        opener, start = "", 0
        for at, line in enumerate(lines):
            if self.begin in line:
                opener, start = line, at + 1
            elif self.begin in opener and self.end not in line:
                continue
            elif self.end in line or (side := self.side_of(line)) == "end":
                if opener or self.end in line:
                    yield self._fault(opener), lines[start:at]
                opener, start = "", at + 1
            elif side == "begin" and not opener:
                opener, start = line, at + 1
        # In given code, a lone `# start solution` may mean a solver's first guess.
        if opener.isupper() or "hid" in opener.lower():
            yield self._fault(opener), lines[start:]

    def _fault(self, opener: str) -> str:
        if self.begin in opener:
            return ""
        if opener:
            return f"{opener.strip()!r} is not this course's delimiter"
        return f"nothing opens the region that {self.end!r} ends"


class RefuseLeaks(NbGraderPreprocessor):
    """Compares a finished handout with its master, and looks in the files that go with it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        folder, secrets = Path(resources["metadata"]["path"]), self._secrets()
        master = nbformat.read(folder / f"{resources['nbgrader']['notebook']}.ipynb", 4)
        handout = [cell for cell in nb.cells if PUBLIC_TAG not in cell.metadata.get("tags", [])]
        for leak in _in_cells(master.cells, handout, secrets, ours="readback" in nb.metadata):
            raise RuntimeError(f"{leak}. If students may see it, tag the cell `{PUBLIC_TAG}`")
        ignored = [*CourseDirectory(parent=self).ignore, *LEFT_BEHIND, "*.ipynb"]
        for file in (
            *beside_masters(folder, ignored),
            *files_below(folder / STARTER, ignored[:-1]),
        ):
            content = _unpacked(file)
            for each in secrets:
                if each.begin.encode() in content and each.end.encode() in content:
                    raise RuntimeError(
                        f"{file.relative_to(folder)} would be handed out whole, with {each.what} "
                        "in it. Move it out of this folder, or add it to c.CourseDirectory.ignore"
                    )
        return nb, resources

    def _secrets(self) -> list[Secret]:
        code, tests = ClearSolutions(parent=self), ClearHiddenTests(parent=self)
        scheme = ClearMarkScheme(parent=self)
        return [
            Secret(
                "a solution",
                code.begin_solution_delimeter,
                code.end_solution_delimeter,
                ("solution", "modelanswer", "modelsolution", "hiddensolution"),
            ),
            Secret(
                "hidden tests",
                tests.begin_test_delimeter,
                tests.end_test_delimeter,
                ("hiddentests", "hidden", "hiddentestcases", "secrettests", "privatetests"),
            ),
            Secret(
                "a mark scheme",
                scheme.begin_mark_scheme_delimeter,
                scheme.end_mark_scheme_delimeter,
                ("markscheme", "markingscheme", "markingguide"),
            ),
        ]


def _unpacked(file: Path) -> bytes:
    """With the start of each file in it, if it is a zip or a tar archive."""
    parts = [file.read_bytes()]
    with suppress(*_UNREADABLE), zipfile.ZipFile(file) as zipped:
        for member in zipped.infolist()[:MAX_MEMBERS]:
            with suppress(*_UNREADABLE):  # A damaged or locked one must not hide the others.
                parts.append(zipped.open(member).read(MAX_UNPACKED))
    with suppress(*_UNREADABLE), tarfile.open(file) as tar:
        members = (tar.extractfile(each) for each in islice(tar, MAX_MEMBERS) if each.isfile())
        parts += [each.read(MAX_UNPACKED) for each in members if each]
    return b"".join(parts)


def _in_cells(
    master: list[NotebookNode], handout: list[NotebookNode], secrets: list[Secret], *, ours: bool
) -> Iterator[str]:
    for cell in master:
        lines, own = cell.source.split("\n"), [each for each in handout if is_same(each, cell)]
        kept = {line.strip() for each in own for line in each.source.split("\n")}
        whole = is_solution(cell) and secrets[0].begin not in cell.source
        withheld = [("a solution", lines)] if whole else []
        for secret in [] if whole else secrets:
            for fault, region in secret.regions(lines):
                if not fault:
                    withheld.append((secret.what, region))
                elif kept & set(_substance(region, cell)):
                    yield (
                        f"{cell_name(cell, master)} would hand out {secret.what}, as {fault}. "
                        f"Put that part between lines with {secret.begin!r} and {secret.end!r}"
                    )
        if ours and own and own[0].source.startswith(MODEL_ANSWER):
            yield (
                f"{cell_name(cell, master)} would hand out a model answer. "
                "Make it a manually graded answer, or tag it `answer`"
            )
        for what, region in withheld:
            text = "".join("".join(_substance(region, cell)).split())
            for other in handout if len(text) >= MIN_COPY else []:
                # Hidden tests often repeat visible ones, and one exercise's scaffold another's.
                is_test = is_grade(other) and what != secrets[0].what
                exempt = is_same(other, cell) or is_test or is_solution(other)
                readings = (other.source, re.sub(r"(?m)^\s*# ?", "", other.source))
                shown = ("".join(_substance(each.split("\n"), cell)) for each in readings)
                if not exempt and any(text in "".join(each.split()) for each in shown):
                    yield (
                        f"{cell_name(other, master)} repeats {what} from "
                        f"{cell_name(cell, master)}. Delete the copy, or tag it `answer`"
                    )


def _substance(lines: list[str], cell: NotebookNode) -> list[str]:
    """Less blank lines and, in code, comments."""
    stripped = filter(None, map(str.strip, lines))
    return [line for line in stripped if cell.cell_type != "code" or not line.startswith("#")]
