"""`readback grade` against stock nbgrader, on the same made-up class.

python -m benchmarks.grading [--sample 30] [--many 1000] [--large 3000]
"""

import argparse
import compileall
import os
import shutil
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from nbgrader.api import Gradebook

from benchmarks.made_up_class import hand_in
from readback import shipped
from readback.course.folder import Course
from readback.course.init import create
from readback.demo.students import CHAPTER

CLASS = 300
LATECOMERS = 5
STOCK = '\nc.pop("Autograde")\nc.pop("GenerateFeedback")\n'
CONFINED = "\nc.Readback.require_confinement = True\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def measure(folder: Path, *command: str) -> Cost:
    """Wall time, peak resident memory and CPU time, of the process and all its descendants."""
    start, peak, cpu = time.perf_counter(), 0, sum(os.times()[2:4])
    with (folder / "log").open("wb") as log:
        process = psutil.Popen([sys.executable, "-m", *command], cwd=folder, stdout=log, stderr=log)
        (ending := threading.Thread(target=process.wait)).start()
        while ending.is_alive():
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            ending.join(0.2)
    if process.returncode:
        sys.exit((folder / "log").read_text())
    return Cost(time.perf_counter() - start, peak / 1e6, sum(os.times()[2:4]) - cpu)


def course_of(
    folder: Path, everyone: Path, size: int, settings: str, chapter: str = CHAPTER
) -> Path:
    create(folder)
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    for student in sorted(everyone.iterdir())[:size]:
        shutil.copytree(student, folder / "submitted" / student.name)
    measure(folder, "nbgrader", "generate_assignment", chapter)
    return folder


def stock_seconds(folder: Path, chapter: str = CHAPTER) -> float:
    steps = ("autograde", "generate_feedback")
    return sum(measure(folder, "nbgrader", step, chapter).seconds for step in steps)


def one_more(folder: Path, everyone: Path, size: int) -> tuple[Cost, Cost]:
    """A whole class, and then the median of a few runs that each find one new hand-in."""
    grade = (course_of(folder, everyone, size, CONFINED), "readback", "grade", CHAPTER)
    whole, runs = measure(*grade), []
    for before, student in enumerate(sorted(everyone.iterdir())[size : size + LATECOMERS], size):
        shutil.copytree(student, folder / "submitted" / student.name)
        runs.append(measure(*grade))
        if f": 1 graded, {before} unchanged" not in (said := (folder / "log").read_text()):
            sys.exit(said)
    return whole, sorted(runs)[LATECOMERS // 2]


def scores(folder: Path, chapter: str = CHAPTER) -> dict[str, dict[str, float]]:
    """Each student's score in each cell."""
    with Gradebook(Course(folder).directory.db_url) as gradebook:
        return {
            each.student_id: {
                g.name: g.score for notebook in each.notebooks for g in notebook.grades
            }
            for each in gradebook.assignment_submissions(chapter)
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=30, help="how many stock nbgrader grades")
    parser.add_argument("--many", type=int, default=1000, help="the class that gets one more")
    parser.add_argument("--large", type=int, default=3000, help="the size of the large class")
    options = parser.parse_args()
    for package in ("lab", "readback"):
        compileall.compile_dir(shipped.PACKAGE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (everyone := root / "everyone").mkdir()
        hand_in(everyone, max(options.large, options.many + LATECOMERS, CLASS))

        # Stock's start-up is paid once, so it is measured apart and not multiplied.
        one = stock_seconds(course_of(root / "one", everyone, 1, STOCK))
        sample = stock_seconds(course_of(root / "stock", everyone, options.sample, STOCK))
        each = (sample - one) / (options.sample - 1)
        stock = one + each * (CLASS - 1)
        ours, large = (
            measure(course_of(root / label, everyone, size, CONFINED), "readback", "grade", CHAPTER)
            for label, size in (("ours", CLASS), ("large", options.large))
        )
        whole, one_new = one_more(root / "many", everyone, options.many)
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
    print(
        f"{options.many}: {whole.seconds:.1f} s, and then one new hand-in: "
        f"{one_new.seconds:.2f} s, 1/{whole.seconds / one_new.seconds:.1f} of the full run "
        f"(1/{whole.cpu_seconds / one_new.cpu_seconds:.1f} by CPU time)"
    )
    quick = stock >= 50 * ours.seconds and 20 * one_new.seconds < whole.seconds
    return not (agree and quick and growth <= 11 and large.megabytes < 500)


if __name__ == "__main__":
    sys.exit(main())
