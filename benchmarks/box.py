"""`readback grade` in the box against the same class under Landlock, and the box's first build.

python -m benchmarks.box    # on a Linux with Landlock
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.grading import CLASS, CONFINED, course_of, measure, scores
from benchmarks.made_up_class import hand_in
from readback.demo.students import CHAPTER

NO_LANDLOCK = ("tests.support.no_landlock", sys.executable)
BUILD = "from readback.sandbox.box.building import built; built()"


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        root, grade = Path(name), ("readback", "grade", CHAPTER)
        os.environ["XDG_CACHE_HOME"] = str(root / "cache")
        (everyone := root / "everyone").mkdir()
        hand_in(everyone, CLASS)
        build = measure(root, *NO_LANDLOCK, "-c", BUILD)
        native = measure(course_of(root / "native", everyone, CLASS, CONFINED), *grade)
        boxed = course_of(root / "box", everyone, CLASS, CONFINED)
        box = measure(boxed, *NO_LANDLOCK, "-m", *grade)
        agree = scores(root / "native") == scores(boxed)
    ratio = box.seconds / native.seconds
    print(f"The first build: {build.seconds:.0f} s, {build.megabytes:.0f} MB")
    print(f"{CLASS} under Landlock: {native.seconds:.1f} s, {native.megabytes:.0f} MB")
    print(f"{CLASS} in the box: {box.seconds:.1f} s, {box.megabytes:.0f} MB, {ratio:.2f}x as long")
    print(f"Same scores: {agree}")
    return not (agree and ratio <= 2 and build.seconds < 60)


if __name__ == "__main__":
    sys.exit(main())
