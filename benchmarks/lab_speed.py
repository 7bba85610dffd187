"""How long `import lab` and one check take, each in a new Python.

python -m benchmarks.lab_speed
"""

import compileall
import json
import statistics
import subprocess
import sys
from pathlib import Path

from lab import chapters
from readback.reading.notebook import read_notebook

ROOT = Path(__file__).resolve().parent.parent
RUNS = 15
LIMIT_MS = {"import lab": 50, "slowest check": 100}
IMPORT = "import time; t = time.perf_counter(); import lab; print(time.perf_counter() - t)"
# Runs a master's given and solution cells, then times each visible check with its card.
CHECKS = """
import json, sys, time
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
cells, calls = json.loads(sys.stdin.read())
shell, times = InteractiveShell.instance(), []
with capture_output():
    for cell in cells:
        shell.run_cell(cell, store_history=False).raise_error()
    for call in calls:
        start = time.perf_counter()
        shell.run_cell(call).raise_error()
        times.append(time.perf_counter() - start)
print(max(times))
"""


def median_ms(code: str, given: str = "") -> float:
    runs = [
        subprocess.run(
            [sys.executable, "-c", code], input=given, text=True, capture_output=True, check=True
        )
        for _ in range(RUNS)
    ]
    return 1000 * statistics.median(float(run.stdout) for run in runs)


def slowest_check_ms(chapter: str) -> float:
    exercises = chapters.load(chapter).exercises
    master = read_notebook((ROOT / "source" / chapter / f"{chapter}.ipynb").read_bytes())
    wanted = {"setup", "given", *(exercise.name for exercise in exercises)}
    cells = [cell.source for cell in master.cells if wanted & set(cell.names)]
    calls = [f'lesson.check("{c.id}", {each.name})' for each in exercises for c in each.checks]
    return median_ms(CHECKS, json.dumps([cells, calls]))


def main() -> int:
    compileall.compile_dir(ROOT / "lab", quiet=1)
    by_chapter = {chapter: slowest_check_ms(chapter) for chapter in chapters.ids()}
    for chapter, taken in by_chapter.items():
        print(f"  {chapter}: {taken:.0f} ms")
    measured = {"import lab": median_ms(IMPORT), "slowest check": max(by_chapter.values())}
    for name, taken in measured.items():
        print(f"{name}: {taken:.0f} ms (limit {LIMIT_MS[name]} ms)")
    return any(taken >= LIMIT_MS[name] for name, taken in measured.items())


if __name__ == "__main__":
    sys.exit(main())
