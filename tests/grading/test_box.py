"""Grading where there is no Landlock. Every target is a file or a socket of the test's own."""

import socket
import sys

import pytest

from lab import chapters
from readback import api
from readback.authoring import known
from readback.course.folder import Course
from readback.grading.in_order import WorkFolder
from readback.learner.check import check_cells
from readback.reading.notebook import read_notebook
from readback.sandbox.box import building
from readback.sandbox.policy import Policy
from readback.sandbox.workers import Unconfined, Workers
from tests.grading.faults import ENDLESS, FILE, PARTLY, RIGHT, inside
from tests.grading.test_in_order import HABITS, starting, work
from tests.support import notebooks
from tests.support.assignments import DOUBLE, hand_in, kinds, solution, write
from tests.support.cases import prepared, right_answers, wrong_answers
from tests.support.courses import (
    configure,
    feedback,
    grade,
    needs_confinement,
    printed,
    run,
    submit,
    totals,
)
from tests.support.no_landlock import without_landlock
from tests.support.notebooks import ONE, handout

pytestmark = pytest.mark.slow
TRUST = "c.Readback.trust_student_code = True"
ONE_IN = 12


@pytest.fixture
def reaching(course, monkeypatch):
    """A class whose answers are right only if they reach something that is not theirs."""
    monkeypatch.setenv("CANVAS_TOKEN", "made-up")
    master, outside = course / "source" / ONE / FILE, course / "outside.txt"
    with socket.create_server(("127.0.0.1", 0)) as server:
        lines = {
            "master": f"open({str(master)!r}, 'rb').read()",
            "gradebook": f"open({str(course / 'gradebook.db')!r}, 'rb').read()",
            "writer": f"open({str(outside)!r}, 'w').close()",
            "climber": "open('../../climbed.txt', 'w').close()",
            "socket": f"__import__('socket').create_connection({server.getsockname()!r}).close()",
            "environment": "__import__('os').environ['PATH']",
            "token": "__import__('os').environ['CANVAS_TOKEN']",
        }
        for student, line in lines.items():
            submit(course, student, handout(chat=starting(line)))
        submit(course, "right", handout(chat=RIGHT))
        submit(course, "partly", handout(chat=PARTLY))
        yield lines


def test_no_hand_in_reaches_out_and_the_class_is_graded(course, reaching):
    run(without_landlock([sys.executable, "-m", "readback", "grade", "1"]), course)
    assert totals(course) == dict.fromkeys(reaching, 0) | {"right": 7, "partly": 4}
    assert not (course / "outside.txt").exists()


def test_with_the_box_switched_off_they_do(course, reaching, no_landlock, monkeypatch, tmp_path):
    """But for the token, which no process of ours is given."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(Workers, "session", lambda _: Unconfined(Policy(trusted=True)).session())
    with pytest.raises(api.Problem, match="confinement does not hold here for files and network"):
        grade(course)
    monkeypatch.setattr(Workers, "verify", lambda _: None)
    grade(course)
    assert {student for student, total in totals(course).items() if not total} == {"token"}


def test_it_has_limits(course, no_landlock):
    configure(course, "c.Readback.seconds = 0.5")
    submit(course, "right", handout(chat=RIGHT))
    submit(course, "loop", inside(*ENDLESS)(RIGHT))
    submit(course, "sleep", inside("__import__('time').sleep(999)")(RIGHT))
    submit(course, "memory", inside("hog = b'x' * 900_000_000")(RIGHT))
    submit(course, "exit", inside("__import__('os')._exit(0)")(RIGHT))
    submit(course, "noisy", inside("print('x' * 10**7)")(RIGHT))
    assert kinds(grade(course)).keys() == {"loop", "sleep", "memory", "exit"}
    assert {student for student, total in totals(course).items() if total} == {"right", "noisy"}


def test_what_the_box_lacks_waits_until_it_is_trusted(course, no_landlock):
    needs = {
        "package": "import yaml",
        "caught": "try: import yaml\n    except ImportError: return",
        "function": "from hashlib import pbkdf2_hmac",
        "thread": "__import__('threading').Thread(target=int).start()",
    }
    for student, line in needs.items():
        submit(course, student, handout(chat=starting(line)))
    submit(course, "typo", handout(chat=starting("import no_such_module")))
    submit(course, "unused", work("import yaml", chat=RIGHT)[FILE])
    summary = grade(course)
    assert (summary.totals, summary.ungraded.keys()) == ({"typo": 0, "unused": 7}, needs.keys())
    assert "caught, package: Not graded yet" in (said := printed(summary))
    assert "needs yaml" in said and "trust_student_code" in said and "again" not in said
    assert "waits for your instructor" in feedback(course, "package")
    configure(course, TRUST, "c.Readback.require_confinement = True")
    assert grade(course).ungraded.keys() == needs.keys()
    configure(course, "c.Readback.require_confinement = False")
    summary = grade(course)
    assert summary.totals == dict.fromkeys([*needs, "unused"], 7) | {"typo": 0}
    assert [each.kind for each in summary.warnings] == ["unconfined"]


def test_no_route_gives_a_student_a_kernel_until_it_is_trusted(plain, no_landlock):
    write(plain)
    assert [each.kind for each in api.release(Course(plain), "hw").flags] == ["will-wait"]
    hand_in(plain, "ada", double=f"open({str(plain / 'ran')!r}, 'w')\n{DOUBLE}")
    assert "needs a real kernel" in api.grade(Course(plain), "hw").ungraded["ada"]
    assert not (plain / "ran").exists()
    configure(plain, TRUST)
    assert api.grade(Course(plain), "hw").totals == {"ada": 1}
    assert (plain / "ran").exists()


def test_release_warns_of_the_wait_even_if_all_is_marked_by_hand(plain, no_landlock):
    write(plain, solution(grade=True, points=1))
    assert [each.kind for each in api.release(Course(plain), "hw").flags] == ["will-wait"]
    hand_in(plain, "ada", double=DOUBLE)
    assert api.grade(Course(plain), "hw").ungraded.keys() == {"ada"}


def test_nbgraders_own_command_uses_the_box_too(course):
    api.release(Course(course), 1)
    submit(course, "right", handout(chat=RIGHT))
    submit(course, "writer", handout(chat=starting(f"open({str(course / 'ran')!r}, 'w')")))
    run(without_landlock([sys.executable, "-m", "nbgrader", "autograde", ONE]), course)
    assert totals(course) == {"right": 7, "writer": 0}


def test_where_there_is_no_box_to_be_had_work_waits(course, no_landlock, monkeypatch):
    monkeypatch.setattr(building, "_TOOLS", ("no-such-package",))
    monkeypatch.setattr(building, "_name", building._name.__wrapped__)
    submit(course, "right", handout(chat=RIGHT))
    assert "no-such-package" in grade(course).ungraded["right"]
    configure(course, TRUST)
    assert grade(course).totals == {"right": 7}


@pytest.mark.parametrize("habit", HABITS)
def test_a_run_in_order_earns_its_marks(box, habit):
    cells = read_notebook((files := HABITS[habit])[FILE]).cells
    assert check_cells(cells, chapters.load(ONE), box, lambda: WorkFolder(files)).passed


@pytest.mark.parametrize("chapter", chapters.ids())
def test_every_cell_of_a_master_runs_and_lacks_nothing(box, chapter):
    code = [cell.source for cell in notebooks.master(chapter).cells if cell.cell_type == "code"]
    with box.shell() as session:
        errors = [session.ask({"do": "run", "code": each}, 30)["error"] for each in code]
    assert not any(errors) and not session.lacks


def compare(box, workers, chapter, answers):
    master = prepared(chapter)

    def verdicts(where, name, source):
        exercise = next(each for each in master.exercises if each.name == name)
        results = known.results(where, master, exercise, source, hidden=True)
        return [(each.state, each.failure and each.failure.mistake) for each in results]

    assert answers
    for name, label, source in answers:
        assert verdicts(box, name, source) == verdicts(workers, name, source), (name, label)


@needs_confinement
@pytest.mark.parametrize("chapter", chapters.ids())
def test_known_answers_get_the_verdicts_that_they_get_under_landlock(box, workers, chapter):
    answers = right_answers(chapter)[::2] + wrong_answers(chapter)[::ONE_IN]
    compare(box, workers, chapter, answers)


@needs_confinement
@pytest.mark.on_request
@pytest.mark.parametrize("chapter", chapters.ids())
def test_so_does_every_known_answer_in_the_box(box, workers, chapter):
    compare(box, workers, chapter, right_answers(chapter) + wrong_answers(chapter))
