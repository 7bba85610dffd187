"""A made-up class is graded while the grader's own processes are paused, killed and denied room."""

import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest

from readback import api
from tests.grading.faults import ENDLESS, PARTLY, RIGHT, inside
from tests.grading.test_runs import hand_in
from tests.support.courses import configure, feedback, readback, totals
from tests.support.notebooks import ONE, handout

LIMIT = 0.5


def pause(run, workers):
    """As a laptop's sleep does: everything, for longer than a check may take."""
    everyone = [run, *workers]
    each_of(everyone, psutil.Process.suspend)
    time.sleep(2 * LIMIT)
    each_of(everyone, psutil.Process.resume)


def pause_workers(run, workers):
    pause(workers[0], workers[1:])


def kill_workers(run, workers):
    each_of(workers, psutil.Process.kill)


def deny_room(run, workers):
    each_of(workers, lambda process: process.rlimit(psutil.RLIMIT_FSIZE, (0, 0)))


def keep_killing(run, workers):
    until = time.monotonic() + 0.5
    while time.monotonic() < until:
        each_of(run.children(recursive=True), psutil.Process.kill)


def each_of(processes, harm):
    for process in processes:
        with suppress(psutil.Error):
            harm(process)


def bad_run(course, chance, harms, done, *, ending=None):
    """One run, with each harm up to three times, and `ending` midway."""
    command = [sys.executable, "-m", "readback", "grade", ONE]
    run = psutil.Popen(
        command, cwd=course, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    try:
        with suppress(psutil.NoSuchProcess):
            while run.poll() is None and len([*course.glob("feedback/*/*/*.html")]) < 3:
                time.sleep(0.05)  # So that there are always some marks to check.
            before = len([*course.glob("autograded/*")])
            plan = chance.sample(harms * 3, 3 * len(harms))
            while run.poll() is None and (plan or ending):
                time.sleep(chance.uniform(0, 0.2))
                workers = run.children(recursive=True)
                if ending and len([*course.glob("autograded/*")]) > before + 25:
                    harm, ending, plan = ending, None, []
                elif plan and len(workers) > 2:  # So a check is under way.
                    harm = plan.pop()
                else:
                    continue
                harm(run, workers)
                done[harm.__name__] += 1
        said, errors = run.communicate(timeout=900)
    finally:
        each_of([run], psutil.Process.kill)
    assert "Traceback" not in errors, errors
    return run.returncode, said


def kill_run(run, workers):
    run.kill()


def deny_run_room(run, workers):
    run.rlimit(psutil.RLIMIT_FSIZE, (10_000, 10_000))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="harms processes as Linux allows")
def test_a_class_of_200_on_a_bad_day(course):
    configure(course, f"c.Readback.seconds = {LIMIT}", "c.Readback.workers = 2")
    chance, due, done = random.Random(12), {}, Counter()
    kinds = [(handout(chat=RIGHT), 7), (handout(chat=PARTLY), 4), (inside(*ENDLESS)(RIGHT), 0)]
    for student in (f"s{number:03}" for number in range(200)):
        notebook, due[student] = chance.choices(kinds, [70, 28, 2])[0]
        hand_in(course, "2027-01-10 10:00:00 UTC", notebook, student)
    harms = [pause, pause_workers, kill_workers, deny_room, keep_killing]

    for ending in (kill_run, deny_run_room, None):
        status, said = bad_run(course, chance, harms, done, ending=ending)
        exported = api.export(api.Course(course), ONE, zeros=True)
        marked = {s: row[ONE] for s, row in exported.scores.items() if row[ONE] is not None}
        assert marked and marked.items() <= due.items()
        assert marked.keys() | exported.ungraded.keys() == due.keys()
        for student in (page.parts[-3] for page in course.glob("feedback/*/*/*.html")):
            page = feedback(course, student)
            assert f">{due[student]} of 12 points" in page or "Not graded yet" in page
        if not ending:
            assert status == (3 if exported.ungraded else 0)
            assert all(f"{student}: Not graded yet" in said for student in exported.ungraded)
    assert done.keys() == {each.__name__ for each in (*harms, kill_run, deny_run_room)}

    readback(course, "grade", ONE)
    assert totals(course) == due
    assert not api.export(api.Course(course), ONE).ungraded
    assert all(f">{score} of 12 points" in feedback(course, s) for s, score in due.items())
