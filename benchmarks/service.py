"""A made-up class hands chapter 1 in to the service, beside a real Hub that checks each token.

    python -m benchmarks.service [--students 1000] [--seconds 60] [--kill] [--pages]

Each hand-in begins at its own moment, whether or not earlier ones were answered. With --pages,
every student has their course page open, and a mark in each of the other chapters.
"""

import argparse
import math
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from threading import Timer
from typing import Any

import requests

from benchmarks.made_up_class import hand_in
from benchmarks.made_up_term import finish_term
from benchmarks.pages import open_pages
from readback import api
from readback.course.init import create
from readback.demo.students import CHAPTER
from readback.files import zipped
from readback.handins.inbox import Inbox

QUIET = 10


def send(service: Any, token: str, work: bytes, at: float) -> tuple[str, float]:
    """The receipt, if one came, and the seconds since it was to be sent."""
    time.sleep(max(0, at - time.perf_counter()))
    try:
        return service.call(token, "handin", work).json().get("id", ""), time.perf_counter() - at
    except requests.RequestException:
        return "", 0


def quiet(service: Any, token: str, work: bytes) -> float:
    send(service, token, work, start := time.perf_counter())
    while (state := service.call(token, "status").json()["state"]) == "grading":
        time.sleep(0.1)
    if state != "graded":
        sys.exit(f"A hand-in ended as {state}.")
    return time.perf_counter() - start


def within(waits: list[float]) -> str:
    waits = sorted(waits)
    return (
        f"median {statistics.median(waits):.3f} s, 99 in 100 within "
        f"{waits[math.ceil(0.99 * len(waits)) - 1]:.3f} s, slowest {waits[-1]:.3f} s"
    )


def restart(service: Any) -> None:
    service.kill()
    service.start()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--kill", action="store_true", help="Kill the service half way.")
    parser.add_argument("--pages", action="store_true", help="Keep every course page open.")
    asked = parser.parse_args()
    support, courses = map(import_module, ("tests.support.service", "tests.support.courses"))
    with tempfile.TemporaryDirectory() as made, support.jupyterhub(Path(made, "hub")) as hub:
        (class_folder := Path(made, "class")).mkdir()
        hand_in(class_folder, asked.students + QUIET)
        works = {
            folder.parent.name: zipped({each.name: each.read_bytes() for each in folder.iterdir()})
            for folder in sorted(class_folder.glob(f"*/{CHAPTER}"))
        }
        (create if asked.pages else courses.new_course)(root := Path(made, "course"))
        course = api.Course(root)
        if asked.pages:
            (roster := Path(made, "class.csv")).write_text("\n".join(["id", *works]))
            api.roster(course, roster)
            finish_term(course, len(works))
        api.release(course, CHAPTER, "2099-01-01 12:00 UTC")
        hub.enrol("course-students", *works)
        tokens = {name: hub.token_of(name, "course") for name in works}
        names, dice = [*works][QUIET:], random.Random(0)
        with (
            support.Service(hub, course.root) as service,
            open_pages(service.address, [tokens[n] for n in names if asked.pages]) as close_pages,
            ThreadPoolExecutor(300) as pool,
        ):
            time.sleep(5)  # Its grader is still starting.
            start = time.perf_counter()
            moments = sorted(start + dice.uniform(0, asked.seconds) for _ in names)
            if asked.kill:
                Timer(asked.seconds / 2, restart, [service]).start()
            sent = [
                pool.submit(send, service, tokens[name], works[name], at)
                for name, at in zip(names, moments, strict=True)
            ]
            replies = {name: each.result() for name, each in zip(names, sent, strict=True)}
            while (service.health() or {"waiting": 1})["waiting"]:
                time.sleep(0.5)
            graded_after = time.perf_counter() - start
            looks = close_pages()
            alone = [quiet(service, tokens[name], works[name]) for name in [*works][:QUIET]]
            family = [service.process, *service.process.children(recursive=True)]
            memory = sum(each.memory_full_info().pss for each in family) / 2**20

        receipts = {name: receipt for name, (receipt, _) in replies.items() if receipt}
        waits = sorted(wait for receipt, wait in replies.values() if receipt)
        inbox, marks = Inbox(course), api.report(course, CHAPTER).chapters[0].marks
        kept = [
            name
            for name, receipt in receipts.items()
            for each in inbox.receipts(name, CHAPTER)
            if each.id == receipt and name in marks and marks[name].handed_in == each.time
        ]
        disk = sum(each.lstat().st_blocks for each in course.root.rglob("*")) / 2 / len(marks)
    print(f"{len(receipts)} of {len(names)} got a receipt, and {len(kept)} of those have a mark")
    print(f"A receipt: {within(waits)}")
    if looks:
        print(f"A look at the course page, of {len(looks):,}: {within(looks)}")
    print(f"All were graded {graded_after:.0f} s after the first came")
    print(f"A result, when quiet: median {statistics.median(alone):.2f} s, most {max(alone):.2f} s")
    print(f"Memory afterwards: {memory:.0f} MB. Disk: {disk:.0f} kB a graded hand-in")
    sys.exit(len(kept) != len(receipts) or not (asked.kill or len(kept) == len(names)))


if __name__ == "__main__":
    main()
