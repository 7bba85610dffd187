"""A made-up class sits a quiz at the service, beside a real Hub that checks each token.

    python -m benchmarks.quiz [--students 300] [--seconds 120] [--kill]

All start within a minute. Each then gives an answer every 2 to 8 seconds, which is far more often
than people do, and looks at the clock as their notebook would. No notebook is run.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module
from json import dumps
from pathlib import Path
from threading import Timer
from typing import Any

import requests

from benchmarks.service import restart, within
from readback import api
from readback.grading.sitting import sittings_of
from readback.student.quiz import SYNC_SECONDS

QUIZ = "midterm"


@dataclass
class Sat:
    """`saved` has each answer as it was last confirmed. `lost` counts replies that lacked one."""

    start: float = 0.0
    saves: list[float] = field(default_factory=list)
    saved: dict[str, float] = field(default_factory=dict)
    retried: int = 0
    lost: int = 0


def sit(service: Any, token: str, begin: float, end: float, dice: random.Random) -> Sat:
    sat = Sat()

    def call(route: str, body: object = None) -> tuple[Any, float]:
        """Tried until it is answered, as the notebook does."""
        began = time.perf_counter()
        while True:
            try:
                reply = service.call(token, route, body and dumps(body), QUIZ)
                reply.raise_for_status()
                return reply.json(), time.perf_counter() - began
            except requests.ConnectionError:
                sat.retried += 1
                time.sleep(1)

    time.sleep(max(0, begin - time.perf_counter()))
    call("paper")
    paper, sat.start = call("start", {"code": ""})
    while time.perf_counter() < end:
        time.sleep(pause := dice.uniform(2, 8))
        if dice.random() < pause / SYNC_SECONDS:
            call("clock")
        question = dice.choice(paper["questions"])
        cell, answer = question["cell"], dice.randrange(len(question["options"]) or 1000)
        reply, wait = call("answer", {"cell": cell, "answer": answer})
        sat.saved[cell] = answer
        sat.lost += reply["answers"] != sat.saved
        sat.saves.append(wait)
    call("finish", {"now": True})
    return sat


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--kill", action="store_true", help="Kill the service on the way.")
    asked = parser.parse_args()
    support, courses = map(import_module, ("tests.support.service", "tests.support.courses"))
    with tempfile.TemporaryDirectory() as made, support.jupyterhub(Path(made, "hub")) as hub:
        course = api.Course(courses.new_course(Path(made, "course")))
        api.new_quiz(course, QUIZ, "1-14", 10)
        api.schedule_quiz(course, QUIZ, opens="now", closes="2099-01-01 12:00 UTC", minutes=60)
        hub.enrol("course-students", *(names := [f"s{n:03}" for n in range(asked.students)]))
        tokens = [hub.token_of(name, "course") for name in names]
        with support.Service(hub, course.root) as service, ThreadPoolExecutor(len(names)) as pool:
            time.sleep(5)  # Its grader is still starting.
            start, dice = time.perf_counter(), random.Random(0)
            if asked.kill:
                Timer(asked.seconds * 0.6, restart, [service]).start()
            begins = [start + dice.uniform(0, min(60, asked.seconds / 2)) for _ in names]
            sitting = [
                pool.submit(
                    sit, service, token, at, start + asked.seconds, random.Random(at - start)
                )
                for token, at in zip(tokens, begins, strict=True)
            ]
            everyone = dict(zip(names, (each.result() for each in sitting), strict=True))
            ended = time.perf_counter()
            time.sleep(3)
            while service.health()["waiting"]:
                time.sleep(0.5)
            marked_after = time.perf_counter() - ended
        held, scores = sittings_of(course, QUIZ), api.export(course, QUIZ).scores
    lost = sum(sat.lost or held[name].answers != sat.saved for name, sat in everyone.items())
    right = sum(
        scores[name][QUIZ] == sum(asked.review.right for asked in held[name].paper.values())
        for name in scores
    )
    saves = [wait for sat in everyone.values() for wait in sat.saves]
    print(f"A start: {within([sat.start for sat in everyone.values()])}")
    print(f"A save, of {len(saves):,} (mean {statistics.mean(saves):.3f} s): {within(saves)}")
    print(f"Calls tried again: {sum(sat.retried for sat in everyone.values())}")
    print(f"{lost} students lost a saved answer. {right} of {len(names)} have the right mark")
    print(f"All were marked within {marked_after:.0f} s of the last one's end")
    sys.exit(bool(lost) or right != len(names))


if __name__ == "__main__":
    main()
