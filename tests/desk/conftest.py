import shutil

import pytest

from readback import api
from tests.support.courses import configure, new_course
from tests.support.desk import ANSWERS, hand_in


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    """Everyone has 7 automatic points. Only eve is late, which costs her a tenth."""
    root = new_course(tmp_path_factory.mktemp("graded") / "course")
    configure(root, "c.Readback.late_percent_per_day = 10")
    rows = [f"{each},Made-up {each.title()},{'AB'[each > 'cy']}" for each in [*ANSWERS, "gus"]]
    (root / "roster.csv").write_text("\n".join(["id,name,Section", *rows]))
    api.roster(api.Course(root), root / "roster.csv")
    for student, text in ANSWERS.items():
        hand_in(root, student, text, day=12 if student == "eve" else 10)
    api.grade(api.Course(root), 1)
    with api.Course(root).gradebook() as gradebook:
        gradebook.update_or_create_assignment("01-no-memory", duedate="2027-01-12 00:00 UTC")
    api.grade(api.Course(root), 1)
    return root


@pytest.fixture
def root(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "course")


@pytest.fixture
def course(root):
    return api.Course(root)
