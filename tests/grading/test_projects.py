"""The project of docs/projects.md, made from that page's own code."""

import io
import re
import zipfile

import pytest
from nbformat.v4 import new_markdown_cell

from lab.testing import share_passed
from readback import api
from readback.course.folder import Course
from readback.errors import Problem
from readback.lms import canvas
from readback.masters.master import masters_of
from readback.submissions.project import project_in
from tests.support.assignments import kinds, nbgrader_cell, put, write
from tests.support.courses import marks, nbgrader, new_course
from tests.support.notebooks import ROOT

PAGE = (ROOT / "docs" / "projects.md").read_text(encoding="utf-8")
STARTER, SOLUTION, HIDDEN, EXAMPLE, HIDDEN_CELL = re.findall(r"(?s)```python\n(.*?)```", PAGE)
SECRETS = ("Counter", "Zebra", "test_capitals", "tock")
RIGHT = """def count(text):
    words = text.lower().split()  # <b>mine</b>
    return {word: words.count(word) for word in words}
"""
PARTLY = RIGHT.replace(".lower()", "")
NOISY = PARTLY.replace("    words =", "    print(text)\n    words =")
SPY = f"""import glob
print([open(path).read() for path in glob.glob("[hs]*/*.py")])
{NOISY}"""


@pytest.fixture
def root(tmp_path):
    root = new_course(tmp_path / "course", chapter="none")
    write(
        root,
        nbgrader_cell("example", EXAMPLE, grade=True, locked=True, points=1),
        nbgrader_cell("hidden-tests", HIDDEN_CELL, grade=True, locked=True, points=6),
        nbgrader_cell("style", "Be clear.", new_markdown_cell, task=True, locked=True, points=3),
        files={
            "starter/app.py": STARTER,
            "solution/app.py": SOLUTION,
            "hidden/test_app.py": HIDDEN,
            ".pytest_cache/v/cache/nodeids": "test_capitals",
        },
    )
    return root


def secrets_in(*folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert files
    return [(p, word) for p in files for word in SECRETS if word.encode() in p.read_bytes()]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.slow
def test_it_is_released_graded_from_files_alone_marked_and_returned(root):
    course = Course(root)
    released = api.release(course, "hw")
    assert not released.flags
    assert {path.name for path in released.folder.rglob("*")} == {"hw.ipynb", "app.py"}
    cheat = "import pytest\n@pytest.fixture(autouse=True)\ndef skip(request): request.node.obj = id"
    class_ = {
        "right": ({"app (1).py": RIGHT.replace("\n", "\r\n")}, 7),
        "zip": ({"w.zip": zipped({"w/app.py": "from mine import *", "w/mine.py": RIGHT})}, 7),
        "partly": ({"app.py": PARTLY, "conftest.py": cheat, "hidden/test_app.py": ""}, 5),
        "spy": ({"app.py": SPY}, 5),
        "second": ({"app.py": PARTLY, "app (1).py": RIGHT}, 5),
        "final": ({"app.py": STARTER, "App_final.py": RIGHT}, 0),
        "broken": ({"app.py": "def count(:"}, 0),
    }
    for student, (files, _) in class_.items():
        put(root / "submitted" / student / "hw", files)
    put(root / "submitted" / "pdf" / "hw", {"app.pdf": b"%PDF"})
    summary = api.grade(course, "hw")
    assert summary.totals == {student: total for student, (_, total) in class_.items()} | {"pdf": 0}
    assert kinds(summary) == {"pdf": ["no-notebook", "unread-work"]} | {
        s: ["several-copies"] for s in ("second", "final")
    }

    (style,) = (each for each in api.questions(course, "hw") if each.name == "style")
    mine = next(each for each in api.pile(course, style).answers if each.held.student == "right")
    api.mark(course, [(mine.seen, api.Mark(adjust=2))], "made-up")
    assert sum(marks(root, "hw")["right"].values()) == 9
    api.return_feedback(course, "hw")
    page = (root / "feedback" / "right" / "hw" / "hw.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;mine" in page and re.search(r"<del.*NotImplementedError", page)
    assert not secrets_in(root / "release", root / "feedback", root / "exchange")


@pytest.mark.slow
def test_nbgraders_own_commands_keep_the_secrets_and_give_the_same_marks(root):
    nbgrader(root, "generate_assignment", "hw")
    folder = root / "submitted" / "ada" / "hw"
    put(folder, {"app.py": PARTLY, "hw.ipynb": (root / "release/hw/hw.ipynb").read_bytes()})
    nbgrader(root, "autograde", "hw")
    nbgrader(root, "generate_feedback", "hw")
    assert (root / "release" / "hw" / "app.py").read_text() == STARTER
    assert marks(root, "hw")["ada"]["hidden-tests"] == 4
    assert not secrets_in(root / "release", root / "feedback")


@pytest.mark.slow
def test_a_solution_that_fails_a_hidden_test_is_not_released(root):
    put(root / "source" / "hw", {"solution/app.py": PARTLY})
    with pytest.raises(Problem, match=r"hidden-tests gives 4\.0 of 6"):
        api.release(Course(root), "hw")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("tests/test_hidden.py", "", "looks like hidden tests"),
        ("starter/checks.py", HIDDEN, "looks like hidden tests"),
        ("app_mine.py", SOLUTION, "looks like a solution"),
        ("Solutions/app.py", "x = 1", "looks like a solution"),
        ("app.py", "", "is also in starter/"),
    ],
)
def test_a_misplaced_file_stops_the_release(root, name, text, cause):
    put(root / "source" / "hw", {name: text})
    with pytest.raises(Problem, match=cause):
        api.release(Course(root), "hw")
    assert not (root / "release" / "hw").exists()


def test_a_helper_that_lost_its_folder_goes_back_with_the_starter_file(root):
    put(root / "source" / "hw", {"starter/rain/__init__.py": "", "starter/rain/stats.py": "x = 0"})
    handed = {"app.py": b"1", "stats.py": b"2", "util.py": b"3"}
    project = project_in(handed, masters_of(Course(root), "hw")[0], "")
    assert (project.files["rain/util.py"], project.flags, project.doubts) == (b"3", [], [])


def test_canvas_gets_feedback_on_a_python_file_as_plain_text(tmp_path):
    (page := tmp_path / "hw.html").write_text("<head><style>a {}</style></head><p>1 &lt; 2</p>")
    assert canvas.feedback_files("a_1_2_app.py", {"hw": page.read_bytes()}) == {
        "a_1_2_app.py": b"1 < 2\n"
    }


@pytest.mark.slow
def test_each_function_has_one_share_however_it_ends(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    some = """import pytest
def test_passes(): pass
@pytest.mark.parametrize("n", [0, 1, 1, 1])
def test_mostly(n): assert n
def test_skipped(): pytest.skip()
def test_endless():
    while True: pass
"""
    put(tmp_path, {"t/test_a.py": some, "t/test_b.py": "import gone\ndef test_unread(): pass"})
    assert share_passed("t", seconds=0.2) == 1.75 / 5
