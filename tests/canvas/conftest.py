import copy
import shutil

import pytest

from readback import api
from readback.canvas import connection as line
from tests.canvas.classroom import link, small_school
from tests.canvas.server import TOKEN, Canvas
from tests.support.courses import new_course

ENVIRONMENT = {
    "CANVAS_TOKEN": TOKEN,
    "no_proxy": "127.0.0.1",
    "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",  # Never the keyring of this machine.
}


@pytest.fixture(autouse=True)
def settings(monkeypatch):
    monkeypatch.setattr(line, "PAUSES", (0,) * len(line.PAUSES))
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def pulled_and_graded(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("canvas") / "course")
    with Canvas(small_school()) as canvas, pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        course = link(root, canvas, "c.Readback.late_percent_per_day = 10")
        api.canvas_pull(course, 1)
        api.grade(course, 1)
    return root, canvas.school


@pytest.fixture
def canvas():
    with Canvas(small_school()) as served:
        yield served
    assert served.faults == []


@pytest.fixture
def school(canvas):
    return canvas.school


@pytest.fixture
def linked(course, canvas):
    """A course that has nobody in it yet."""
    return link(course, canvas)


@pytest.fixture
def graded(pulled_and_graded, canvas, tmp_path):
    """The small school's work is pulled and graded. Each day late costs a tenth."""
    root, school = pulled_and_graded
    vars(canvas.school).update(copy.deepcopy(vars(school)))
    return link(shutil.copytree(root, tmp_path / "graded"), canvas)
