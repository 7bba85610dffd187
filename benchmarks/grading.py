"""`readback grade` against stock nbgrader, on the same made-up class.

python -m benchmarks.grading [--sample 30] [--large 3000]
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.made_up_class import hand_in
from readback import shipped
from readback.course import Course
from readback.demo.students import CHAPTER
from readback.newcourse import create

CLASS = 300
STOCK = '\nc.pop("Autograde")\nc.pop("GenerateFeedback")\n'
CONFINED = "\nc.Readback.require_confinement = True\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(folder: Path, *command: str) -> Cost:
    """Wall time, and the peak of the resident memory of the process and all its descendants."""
    start, peak = time.perf_counter(), 0
    with (folder / "log").open("wb") as log:
        process = psutil.Popen([sys.executable, "-m", *command], cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(0.2)
    if process.returncode:
        sys.exit((folder / "log").read_text())
    return Cost(time.perf_counter() - start, peak / 1e6)


def course_of(folder: Path, everyone: Path, size: int, settings: str) -> Path:
    create(folder)
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    for student in sorted(everyone.iterdir())[:size]:
        shutil.copytree(student, folder / "submitted" / student.name)
    measure(folder, "nbgrader", "generate_assignment", CHAPTER)
    return folder


def stock_seconds(folder: Path) -> float:
    steps = ("autograde", "generate_feedback")
    return sum(measure(folder, "nbgrader", step, CHAPTER).seconds for step in steps)


def scores(folder: Path) -> dict[str, float]:
    with Course(folder).gradebook() as gradebook:
        return {each.student_id: each.score for each in gradebook.assignment_submissions(CHAPTER)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=30, help="how many stock nbgrader grades")
    parser.add_argument("--large", type=int, default=3000, help="the size of the large class")
    options = parser.parse_args()
    for package in ("lab", "readback"):
        compileall.compile_dir(shipped.PACKAGE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (everyone := root / "everyone").mkdir()
        hand_in(everyone, max(options.large, CLASS))

        # Stock's start-up is paid once, so it is measured apart and not multiplied.
        one = stock_seconds(course_of(root / "one", everyone, 1, STOCK))
        sample = stock_seconds(course_of(root / "stock", everyone, options.sample, STOCK))
        each = (sample - one) / (options.sample - 1)
        stock = one + each * (CLASS - 1)
        ours, large = (
            measure(course_of(root / label, everyone, size, CONFINED), "readback", "grade", CHAPTER)
            for label, size in (("ours", CLASS), ("large", options.large))
        )
        agree = scores(root / "stock").items() <= scores(root / "ours").items()

    print(f"stock: {one:.1f} s for 1, {sample:.1f} s for {options.sample}; {each:.2f} s each")
    print(f"stock, scaled to {CLASS}: {stock:.0f} s. Same scores on the sample: {agree}")
    print(
        f"{CLASS}: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB, {stock / ours.seconds:.0f}x stock"
    )
    growth = large.seconds / ours.seconds
    print(
        f"{options.large}: {large.seconds:.1f} s, {large.megabytes:.0f} MB, {growth:.1f}x as long"
    )
    return not (agree and stock >= 20 * ours.seconds and growth <= 11 and large.megabytes < 500)


if __name__ == "__main__":
    sys.exit(main())
