"""The real commands on a made-up class, killed in the middle of each transfer."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from readback import api
from readback.cli import commands
from tests.canvas.classroom import FILE, TWO_DAYS_LATE, link, notebook
from tests.canvas.school import TEST_STUDENT, School
from tests.canvas.server import TOKEN, Canvas
from tests.support.courses import TIMEOUT

pytestmark = pytest.mark.slow


def made_up(size):
    """A school, and the points out of 25 that each student should end with."""
    school, expected = School(), {}
    school.late_percent = 4
    school.hand_in(TEST_STUDENT, {FILE: notebook()})
    for n, user in enumerate(range(100, 100 + size)):
        school.enrol(user, f"s{n:03}", f"Made-up {n}, Student", sections=(71 + n % 2,))
        school.hand_in(user, {FILE: notebook(solved=n % 3 > 0)})
        expected[user] = 14.58 if n % 3 else 0
        if n % 5 == 0:
            school.hand_in(user, {"01-no-memory-1.ipynb": notebook()}, TWO_DAYS_LATE)
            expected[user] = 12.58
        if n % 10 == 0:
            school.submissions[user].due, expected[user] = "2027-01-20T22:59:59Z", 14.58
    return school, expected


def typed(*arguments, input=None):
    done = CliRunner().invoke(commands, arguments, input, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def killed(course, canvas, at, count, *arguments):
    """Run a command, and kill it when Canvas has carried out a request but not yet answered."""
    count += canvas.served[at]

    def kill(name):
        if name == at and canvas.served[at] == count:
            process.kill()
            process.wait()

    canvas.after = kill
    command = [sys.executable, "-m", "readback", "canvas", *arguments]
    process = subprocess.Popen(command, cwd=course, stdout=subprocess.DEVNULL)
    assert process.wait(TIMEOUT) != 0 and canvas.served[at] == count


@pytest.mark.parametrize(
    ("size", "page"), [(24, 5), pytest.param(300, 100, marks=pytest.mark.on_request)]
)
def test_a_class_ends_with_the_right_marks_and_one_comment_each(course, size, page, monkeypatch):
    monkeypatch.chdir(course)
    school, expected = made_up(size)
    with Canvas(school, page) as canvas:
        canvas.throttle_every = 50 + size // 3
        linked = link(course, canvas, "c.Readback.late_percent_per_day = 10")
        killed(course, canvas, "users", 2, "roster")
        assert api.students(linked) == []
        assert f"{size} students: {size} new" in typed("canvas", "roster").stdout

        killed(course, canvas, "blob", size // 2, "pull", "1")
        cut_short = [*canvas.downloads][-1]
        assert "from “Week 1" in typed("canvas", "pull", "1").stdout
        assert f"{size} graded" in typed("grade", "1").stdout

        declined = typed("canvas", "push", "1", input="n\n").stdout
        assert f"{size} would change" in declined and not canvas.served["ticket"]
        killed(course, canvas, "upload", size // 4, "push", "1", "--yes")
        killed(course, canvas, "update", size // 4, "push", "1", "--yes")
        done = typed("canvas", "push", "1", input="y\n")
        assert "at once" in done.stdout and TOKEN not in done.stdout + done.stderr
        assert not api.canvas_pull(linked, 1).new and not api.canvas_push(linked, 1).changes

    assert {user: school.score(user) for user in expected} == expected
    assert {len(school.feedback(user)) for user in expected} == {1}
    assert all(f"Feedback for s{user - 100:03}" in school.feedback(user)[0] for user in expected)
    assert canvas.served["update"] == size and school.score(TEST_STUDENT) is None
    assert [file for file, times in canvas.downloads.items() if times > 1] == [cut_short]
    assert canvas.served["throttled"] > 2 and canvas.faults == []
