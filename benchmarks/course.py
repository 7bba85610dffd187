"""`readback grade` against stock nbgrader on every chapter, with a mistake in every third hand-in.

python -m benchmarks.course [--size 90] [--sample 4] [CHAPTER ...]
"""

import argparse
import compileall
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.grading import CONFINED, STOCK, course_of, measure, scores, stock_seconds
from benchmarks.made_up_class import hand_in_chapter
from lab import chapters
from readback import shipped

LEAST = 30
ROW = "{:<26} {:>8} {:>11} {:>13} {:>9} {:>13} {:>11}"
HEAD = ("Chapter", "Stock, 1", "Each other", "Stock, scaled", "Readback", "Times faster")


class Timing(NamedTuple):
    """In seconds. `first` has stock's start-up in it, and `each` is for every further hand-in."""

    first: float
    each: float
    stock: float
    ours: float
    agree: bool

    def row(self, name: str) -> str:
        times = (f"{self.first:.1f} s", f"{self.each:.2f} s", f"{self.stock:.0f} s")
        ours = (f"{self.ours:.1f} s", f"{self.stock / self.ours:.1f}")
        return ROW.format(name, *times, *ours, "yes" if self.agree else "NO")


def time_chapter(root: Path, chapter: str, size: int, sample: int) -> Timing:
    hand_in_chapter(everyone := root / "everyone", chapter, size)
    stock = course_of(root / "stock", everyone, 1, STOCK, chapter)
    alone = shutil.copytree(stock, root / "alone")
    for student in sorted(everyone.iterdir())[1:sample]:
        shutil.copytree(student, stock / "submitted" / student.name)
    first = stock_seconds(alone, chapter)
    each = (stock_seconds(stock, chapter) - first) / (sample - 1)
    ours = course_of(root / "ours", everyone, size, CONFINED, chapter)
    seconds = measure(ours, "readback", "grade", chapter).seconds
    theirs, mine = scores(stock, chapter), scores(ours, chapter)
    agree = len(theirs) == sample and len(mine) == size
    agree &= all(mine[student] == marks for student, marks in theirs.items())
    return Timing(first, each, first + each * (size - 1), seconds, agree)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=int, help="their numbers, if not all")
    parser.add_argument("--size", type=int, default=90, help="hand-ins for each chapter")
    parser.add_argument("--sample", type=int, default=4, help="how many stock nbgrader grades")
    options = parser.parse_args()
    if not 2 <= options.sample <= options.size:
        parser.error("--sample must be at least 2, and at most --size")
    numbered = dict(enumerate(chapters.ids(), 1))
    if not numbered.keys() >= set(options.chapters):
        parser.error(f"the chapters are 1 to {len(numbered)}")
    for package in ("lab", "readback"):
        compileall.compile_dir(shipped.PACKAGE.parent / package, quiet=1)
    print(f"{options.size} hand-ins a chapter. Stock's time is scaled from {options.sample}.")
    print(ROW.format(*HEAD, "Same marks"), flush=True)
    timings = []
    for chapter in (numbered[number] for number in options.chapters or numbered):
        with tempfile.TemporaryDirectory() as root:
            timings.append(time_chapter(Path(root), chapter, options.size, options.sample))
        print(timings[-1].row(chapter), flush=True)
    first, each, stock, ours, agreeing = map(sum, zip(*timings, strict=True))
    whole = Timing(first, each, stock, ours, agreeing == len(timings))
    print(whole.row("All of these" if options.chapters else "The whole course"))
    return not (whole.agree and all(one.stock >= LEAST * one.ours for one in timings))


if __name__ == "__main__":
    sys.exit(main())
