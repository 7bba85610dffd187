"""An instructor's own generators."""

import pytest

from readback import api
from readback.authoring.new import new_chapter
from readback.authoring.testing import generators_tested, leaks
from readback.course.folder import GENERATORS, Course
from readback.errors import Problem
from readback.masters.master import masters_of
from readback.quiz import bank
from readback.site import contents
from tests.support.authoring import blocks
from tests.support.notebooks import ONE

(DOCUMENTED,) = blocks("py")
FOR_ONE = DOCUMENTED.replace("20-cut-off", ONE)


def write(course, source, name="cut_off.py"):
    (course / GENERATORS).mkdir(exist_ok=True)
    (course / GENERATORS / name).write_text(source, encoding="utf-8")
    return Course(course)


def test_the_documented_one_joins_ours_and_passes(course):
    new_chapter(Course(course), "20-cut-off")
    found = bank.generators(loaded := write(course, DOCUMENTED))
    assert [*found][-1] == "calls-needed" and "price-a-chat" in found
    assert [step.mend for step in generators_tested(loaded, "20-cut-off")] == [[]]
    assert [*generators_tested(loaded, ONE)] == []


def test_an_unfair_one_is_named_and_an_edit_is_seen_at_once(course):
    assert not next(generators_tested(write(course, FOR_ONE))).mend
    (step,) = generators_tested(write(course, FOR_ONE.replace("200, 900", "200, 210")))
    assert "'calls-needed' gives 22 different questions" in step.mend[0]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("@generator", "# generator", "cut_off.py has no generator"),
        ("reply-is-whole", "sent-once", "'sent-once' has two texts"),
        ("(1, ONE_CALL)", '(1, Belief("b", f"It is {words}."))', "'b' has two texts"),
        ("reply-is-whole", "A sentence.", "a space in its id"),
        ('"Count the calls"', "None", "needs a title"),
    ],
)
def test_a_slip_is_named(course, old, new, said):
    (step,) = generators_tested(write(course, FOR_ONE.replace(old, new)))
    assert said in step.mend[0]


def test_one_beside_a_master_is_a_leak(course):
    (course / "source" / ONE / "quiz.py").write_text(FOR_ONE, encoding="utf-8")
    (leak,) = leaks(Course(course), masters_of(Course(course), ONE)[0])
    assert leak.startswith("quiz.py is handed out, and holds a quiz generator")


def test_files_may_share_beliefs_and_generators(course):
    write(
        course,
        "from cut_off import calls_needed\nfrom lab.chapters.ch03_the_bill.quiz import *",
        "b.py",
    )
    assert "calls-needed" in bank.generators(write(course, FOR_ONE))


@pytest.mark.parametrize(
    ("source", "name", "said"),
    [
        (DOCUMENTED, "a.py", "names the chapter '20-cut-off'"),
        (FOR_ONE.replace("calls-needed", "price-a-chat"), "a.py", "another generator has the id"),
        (FOR_ONE.replace("calls-needed", "Calls needed"), "a.py", "small letters"),
        ("\ndef (", "a.py", "a.py, line 2: SyntaxError"),
        (FOR_ONE, "random.py", "Rename the file"),
        (FOR_ONE, "my.old.py", "Rename the file"),
    ],
    ids=["chapter", "taken", "id", "syntax", "standard", "dots"],
)
def test_a_file_at_fault_is_named(course, source, name, said):
    with pytest.raises(Problem, match=said):
        bank.generators(loaded := write(course, source, name))
    assert said in next(generators_tested(loaded)).mend[0]


def test_they_are_not_handed_out_and_change_no_basis(course):
    before = masters_of(Course(course), ONE)[0].basis
    loaded = write(course, FOR_ONE)
    released = api.release(loaded, ONE).folder
    given = [path.read_bytes() for path in released.rglob("*") if path.is_file()]
    given += contents.handouts(loaded).files.values()
    assert given and not [each for each in given if b"calls_needed" in each]
    assert masters_of(loaded, ONE)[0].basis == before
