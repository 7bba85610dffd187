"""How soon the desk shows the next answer, and each page, for a large made-up class.

The grid is timed once that class has been through every chapter.

python -m benchmarks.desk [--size 1000]
"""

import argparse
import compileall
import random
import statistics
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.made_up_class import hand_in
from benchmarks.made_up_term import finish_term
from readback import api, shipped
from readback.course.init import create
from readback.demo.students import CHAPTER

browser, desk = import_module("tests.support.browser"), import_module("tests.support.desk")
NEXT_MS, PAGE_MS, TIMED = 100, 1000, 100
# From the key to the first painted frame after the new card.
CLOCK = """() => {
    window.times = [];
    addEventListener("keydown", ({ key, timeStamp }) => key === "Enter" && times.push(
        new Promise(stop => new MutationObserver((_, watcher) => {
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => stop(performance.now() - timeStamp)));
        }).observe(document.getElementById("card"), { childList: true }))), true);
}"""
SHOWN = """async () => {
    while (document.querySelector("#card:empty")) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now();
}"""
ASKED = "chapter=1&question=explain"
PAGES = ["", "chapter?chapter=1", "students", "student?student=made-up-0007"]
PAGES += [f"answers?{ASKED}", f"mark?{ASKED}"]


def graded_class(root: Path, size: int) -> api.Course:
    """Each answer is 70 words of the marking guide's, drawn at random, so that none is grouped."""
    create(root)
    api.release(course := api.Course(root), 1, "2027-01-11 UTC")
    words = api.question(course, 1, "explain").guide.replace("*", "").split()
    hand_in(root / "submitted", size, lambda n: " ".join(random.Random(n).choices(words, k=70)))
    api.grade(course, CHAPTER)
    return course


def time_grid(course: api.Course, size: int) -> float:
    """A mark changes before each load, and the grid must show it. Returns the slowest, in ms."""
    finish_term(course, size)
    api.set_late_policy(course, late_percent_per_day=10, late_days=3)
    api.set_drop_lowest(course, 2)
    times, looked = [], []
    with desk.open_desk(course.root) as address, browser.chromium() as page:
        page.set_default_timeout(120_000)
        started = time.monotonic()
        page.goto(f"{address}/readback/?token={browser.TOKEN}")
        print(f"Every chapter. The desk first adds up for {time.monotonic() - started:.1f} s.")
        for number, sort in enumerate(["", "total", "days", "in:02-roles", ""]):
            desk.tick(course, f"made-up-{number:04}", 1 + number % 2, adjust=0.125)
            page.goto(f"{address}/readback/class?sort={sort}")
            times.append(page.evaluate(SHOWN))
            rows = page.locator("tbody tr").all_inner_texts()
            page.locator("#looking:empty").wait_for(state="attached")
            looked.append(page.evaluate("performance.now()"))
            total = api.term_status(course, [who := f"made-up-{number:04}"])[who].total
            assert sort or f"{round(total.points, 2):g} of {total.out_of:g}" in rows[number]
        print(f"/class: {', '.join(f'{each:.0f}' for each in times)} ms")
        print(f"It has looked for new work after {max(looked):.0f} ms at most.")
        for name in ("", "student?student=made-up-0007"):
            page.goto(f"{address}/readback/{name}")
            print(f"/{name}: {page.evaluate(SHOWN):.0f} ms")
    return float(max(times))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    size = parser.parse_args().size
    for package in ("lab", "readback"):
        compileall.compile_dir(shipped.PACKAGE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        course = graded_class(root := Path(folder, "course"), size)
        pile = desk.pile(course)
        given = api.Mark([1, 2], comment="A made-up comment.", rubric=pile.rubric.version)
        api.mark(course, [(each.seen, given) for each in pile.answers[: size // 2]], "Made-up")
        with desk.open_desk(root) as address, browser.chromium() as page:
            page.goto(f"{address}/api/status?token={browser.TOKEN}")
            slowest = 0.0
            for name in PAGES:
                times = []
                for _ in range(5):
                    page.goto(f"{address}/readback/{name}")
                    times.append(page.evaluate(SHOWN))
                print(f"/{name}: first {times[0]:.0f} ms, then {max(times[1:]):.0f} ms at most")
                slowest = max(slowest, *times)
            page.goto("about:blank")
            marker = desk.Marker(page.context.browser, address, "Made-up")
            marker.page.evaluate(CLOCK)
            for _ in range(min(TIMED, size // 2)):
                marker.press("1", "2")
                marker.page.wait_for_timeout(300)
                marker.page.keyboard.press("Enter")
                marker.page.evaluate("times.at(-1)")
            times = marker.page.evaluate("Promise.all(times)")
        saved = len(desk.scores(course)) - size // 2
        slowest = max(slowest, time_grid(course, size))
    quick = sum(each <= NEXT_MS for each in times)
    print(
        f"Next answer: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms, "
        f"{quick} of {len(times)} within {NEXT_MS} ms. {saved} marks were saved."
    )
    return int(statistics.median(times) > NEXT_MS or slowest > PAGE_MS or saved != len(times))


if __name__ == "__main__":
    sys.exit(main())
