"""What `chapter test` finds wrong with a course's own quiz generators, beyond the trial of each."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from lab.quiz import Belief, Generator, GeneratorFault
from readback.course.folder import GENERATORS

IMPORTED = re.compile(rb"(?m)^from lab\.quiz import (?:\([^)]*|.*)\bgenerator\b")
MARKED = re.compile(rb"(?m)^@(?:\w+\.)*generator\(")


def unmarked(folder: Path, found: Iterable[Path]) -> Iterator[str]:
    """`found` are the files that have a generator. Another may hold only beliefs or helpers."""
    for path in sorted({*folder.glob("[!.]*.py")} - {*found}):
        if IMPORTED.search(path.read_bytes()):
            yield f"{path} has no generator. Put `@generator(id, chapter, title)` above a function."


def misplaced(handed_out: Mapping[str, bytes]) -> Iterator[str]:
    for name, content in handed_out.items():
        if name.endswith(".py") and MARKED.search(content):
            yield f"{name} is handed out, and holds a quiz generator. Move that to {GENERATORS}/."


def confused_beliefs(generator: Generator, others: Iterable[Generator]) -> Iterator[str]:
    """Reports count a belief by its id, so two beliefs with one id would be counted as one."""
    own = _beliefs(generator, 50)
    known = [*own, *(belief for other in others for belief in _beliefs(other, 5))]
    for belief in {each.id: each for each in own}.values():
        if other := next((each for each in known if each.id == belief.id and each != belief), None):
            yield (
                f"The belief {belief.id!r} has two texts: “{belief.text}” and “{other.text}” "
                "Use one text, or two ids."
            )


def _beliefs(generator: Generator, seeds: int) -> list[Belief]:
    with suppress(GeneratorFault):  # The trial reports that.
        return [belief for seed in range(seeds) for belief in generator.variant(str(seed)).beliefs]
    return []
