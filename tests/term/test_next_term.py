"""Next term's course has the teaching, and nothing of the class."""

import shutil
from dataclasses import replace
from datetime import datetime

import pytest

from readback import api
from readback.course.secret import SECRET, keyed
from readback.gradebook.people import Person
from readback.gradebook.saved_comments import FILE, saved_comments
from readback.term.mentions import Mentions
from tests.support import desk, routes
from tests.support.courses import configure, new_course
from tests.support.notebooks import ONE
from tests.term.test_rosters import saved

ROSTER = "id,name,email\nzq4711,Zoë Quillfeather,zq@example.edu\nxbrandt,Xaver Brandtner,\n"
TRACES = ("zq4711", "quillfeather", "xbrandt", "xaver", "grandmother", "wombat", "98765", "ygone")
REUSED = "And what does each turn cost?"


@pytest.fixture(scope="module")
def _old(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("terms") / "autumn")
    configure(
        root,
        'c.Readback.timezone = "Europe/Oslo"',
        "c.Readback.late_percent_per_day = 10  # Xaver asked about this.",
        'MORE = {\n    "ygone": "2 days",\n}',
        "if True:\n    c.Readback.extensions = {'*': MORE}",
        '# c.Readback.extensions = {"1": {"zq4711": "1 day"}}',
        'c.Readback.canvas_course = "https://canvas.school.test/courses/98765"',
        'c.Readback.canvas_assignments = {"1": 98765}',
    )
    api.roster(course := api.Course(root), saved(root, ROSTER))
    api.release(course, 1, "2027-01-15 23:59")
    for student in ("zq4711", "xbrandt"):
        desk.hand_in(root, student, f"A wombat resends it, says {student}.")
    api.grade(course, 1)
    both = f"{REUSED}\n\nYou and zoe quillfeather wrote the same."
    desk.tick(course, "zq4711", 1, comment=f"{both}\n\nSorry about your grandmother.")
    desk.tick(course, "xbrandt", 1, comment=both)
    pile = desk.pile(course)
    items = [
        replace(pile.rubric.items[0], words="Sees it as Xaver's does."),
        api.Item("Terse.", -1),
    ]
    api.set_rubric(course, pile.question, items, pile.rubric.version)
    api.weigh(course, 1, 2)
    api.set_terms(course, 1, api.Terms("marks", 3))
    api.set_drop_lowest(course, 1)
    api.set_late_policy(course, 1, late_days=1)
    api.set_late_days(course, "xbrandt", 9)
    api.excuse(course, "zq4711", 1, "Her grandmother is ill.")
    api.return_feedback(course, 1)
    api.export(course, to=root / "grades.csv")
    keyed(course, "anything")
    for name, text in {
        "generators/mine.py": "QUESTIONS = []",
        f"source/{ONE}/prices.csv": "1,2",
        f"source/{ONE}/pairs.csv": "Quillfeather, Zoe",
        f"source/{ONE}/.ipynb_checkpoints/a.txt": "wombat",
        "before-upgrade/1/notes.txt": "wombat",
        "downloads/essay.txt": "wombat",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def course(_old, tmp_path):
    return shutil.copytree(_old, tmp_path / "autumn")


def traces_in(folder):
    held = b"".join(bytes(p) + (p.read_bytes() if p.is_file() else b"") for p in folder.rglob("*"))
    return [each for each in TRACES if each.encode() in held.lower()]


def test_the_teaching_is_carried_over_and_no_student_is(course, typed):
    before = routes.files_in(course)
    said = typed("term", "new", "../spring", "--shift-days", 91)
    assert routes.files_in(course) == before and traces_in(course) == [*TRACES]
    new = api.Course(root := course.parent / "spring")
    assert not traces_in(root) and not (root / SECRET).exists() and not api.students(new)
    assert f"names a student: source/{ONE}/pairs.csv" in said and "downloads, grades.csv" in said
    assert (root / "generators/mine.py").exists() and (root / f"source/{ONE}/prices.csv").exists()
    assert (new.directory.course_id, new.settings.late_percent_per_day) == ("spring", 10)

    assert "Friday 16 April 2027, 23:59 CEST" in said
    (stage,) = api.overview(new)
    assert (stage.released, stage.weight, stage.deadline) == (
        False,
        2,
        datetime(2027, 4, 16, 21, 59),
    )
    api.release(new, 1)
    desk.hand_in(root, "new", "It resends.")
    api.grade(new, 1)
    pile = desk.pile(new)
    assert [each.words for each in pile.rubric.items] == ["Sees it as … does.", "Terse."]
    assert saved_comments(new, ONE, pile.question.place) == [REUSED]
    assert api.terms(new, 1) == api.Terms("marks", 3)
    assert api.new_term(new, course.parent / "later" / "spring").comments == 1
    assert api.Course(course.parent / "later" / "spring").directory.course_id == "spring-next"
    (root / FILE).write_text("[")
    with pytest.raises(api.Problem, match="cannot be read"):
        saved_comments(new, ONE, pile.question.place)


def test_the_new_course_shares_no_place_with_the_old(course, tmp_path):
    shutil.move(course / "source", masters := tmp_path / "masters")
    configure(
        course,
        f"c.CourseDirectory.root = {str(course)!r}",
        f"c.CourseDirectory.source_directory = {str(masters)!r}",
        f"c.CourseDirectory.submitted_directory = {str(course / 'submitted')!r}",
        f"c.CourseDirectory.db_url = 'sqlite:///{(course / 'gradebook.db').as_posix()}'",
        f"c.Exchange.root = {str(course / 'exchange')!r}",
    )
    root = api.new_term(api.Course(course), tmp_path / "spring").folder
    assert "autumn" not in (root / "nbgrader_config.py").read_text()
    assert api.Course(root).masters(ONE) == [root / "source" / ONE / f"{ONE}.ipynb"]


@pytest.mark.parametrize(
    ("folder", "line", "why"),
    [
        ("autumn/next", "", "inside this course"),
        ("", "", "not empty"),
        ("spring", "print(MORE)", "does not work"),
        ("spring", "c['Readback']['canvas_course'] = 'https://a.test/courses/1'", "still have"),
    ],
)
def test_a_refusal_leaves_nothing_behind(course, tmp_path, folder, line, why):
    configure(course, line)
    with pytest.raises(api.Problem, match=why):
        api.new_term(api.Course(course), tmp_path / folder)
    assert [*tmp_path.iterdir()] == [course]


def test_a_name_is_told_from_a_word():
    people = [Person("7", "Will", "Öztürk"), Person("ada", "小明", "王"), Person("u-204")]
    mentions = Mentions(people)
    assert all(map(mentions.hints, ["Good, Will!", "ask ozturk", "和小明一样", "ada too", "U_204"]))
    assert not any(map(mentions.hints, ["It will cost 7 tokens.", "Adapt it.", "204"]))
    assert all(map(mentions.identifies, ["ÖZTÜRK, Will", "王小明的", "ada", "by u-204."]))
    assert not any(map(mentions.identifies, ["Will it?", "My name is Ada."]))
