"""Each step of `readback chapter test` finds its kind of fault, and says what to mend."""

import re

import pytest
from click.testing import CliRunner

from readback.authoring import known, testing
from readback.authoring.shape import misfits
from readback.cli import commands
from readback.course.folder import Course
from readback.errors import Problem
from readback.grading.grader import Grader
from readback.masters.master import masters_of
from tests.support.authoring import MODULE, TWELVE, add_test, editing, fetched, reword
from tests.support.notebooks import ONE, cell

KNOWN = known.KNOWN
UNBOUNDED = """
from lab.checking import Check, Exercise, Failure, Mistake
BARE = Check("bare", "It runs.", lambda code: code([1]), lambda trace: None)
CHAPTER = CHAPTER.plus(Exercise("median", "", (BARE,), ()))
"""


def master_of(course):
    (master,) = masters_of(Course(course), TWELVE)
    return master


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("ask", "below-the-mean", "above"), "asks 'above', which the chapter's `questions` lack"),
        (("predictions", "below-the-mean", "other"), "would be in no report"),
        (("predictions", "points=1", "points=3"), "Give it `points=1`"),
        (("hints", 'lesson.hints("median")', ""), "No cell offers the hints"),
        (("experiment", "pay =", "median = pay ="), "`median` is also set in cell 5"),
        (("middle", "low=-7", "low=-abs(7)"), "judged in the student's own process"),
        (("setup", "version=1", "version=2"), "version 2"),
        ((MODULE, "(numbers):\\n", "(numbers):\\n    'Other.'\\n"), "another in its stub"),
    ],
)
def test_a_misfit_is_named(twelve, edit, said):
    assert [*misfits(master_of(twelve))] == []
    reword(twelve, TWELVE, *edit)
    assert said in " ".join(misfits(master_of(twelve)))


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (
            (KNOWN, "statistics.median", "statistics.median_low"),
            "RIGHT['median'][0] is not accepted",
        ),
        ((KNOWN, '"not-sorted"', '"other"'), "gets another diagnosis"),
        (
            (KNOWN, "numbers[len(numbers) // 2]", "__import__('statistics').median(numbers)"),
            "passes",
        ),
        (
            (KNOWN, '    "median": ["', '    "mode": ["'),
            "an exercise that the master does not have",
        ),
    ],
)
def test_a_known_answer_that_is_misjudged_is_named(twelve, workers, edit, said):
    reword(twelve, TWELVE, *edit)
    master = master_of(twelve)
    found = [
        t for one in known.known_answers(master) for t in known.misjudged(workers, master, one)
    ]
    assert said in " ".join(found)


def test_a_check_that_the_stub_passes_and_that_stops_no_loop_is_named(twelve):
    with (twelve / "source" / TWELVE / MODULE).open("a") as module:
        module.write(UNBOUNDED)
    master = master_of(twelve)
    with testing.Workers(testing.for_checks(Course(twelve))) as workers:
        assert "passes the check 'bare'" in str(
            [*known.stub_earns(workers, master, *master.exercises)]
        )
        workers.policy = type(workers.policy)(seconds=0.5)
        said = str([*known.loop_unstopped(workers, master, *master.exercises)])
    assert "'bare' does not stop an endless loop" in said


def test_a_solution_that_fails_its_own_check_is_named(twelve):
    reword(twelve, TWELVE, "median", "sorted(numbers)", "numbers")
    with Grader(Course(twelve)) as grader:
        (said,) = testing.marks_lost(master_of(twelve), grader)
    assert "gets 0 of 4 in cell 'middle'" in said and "It should return: 24" in said


def test_a_fault_in_a_check_is_the_authors(twelve):
    reword(twelve, TWELVE, MODULE, "mid + 0.5", "md + 0.5")
    with Grader(Course(twelve)) as grader, pytest.raises(Problem, match=r"^The check 'middle' is"):
        next(testing.marks_lost(master_of(twelve), grader))


def test_known_answers_under_another_name_are_a_leak(twelve):
    folder = twelve / "source" / TWELVE
    reword(twelve, TWELVE, KNOWN, "statistics.median(numbers)", "statistics.median([*numbers])")
    (folder / "tries.py").write_bytes((folder / KNOWN).read_bytes())
    assert "tries.py is handed out" in str([*testing.leaks(Course(twelve), master_of(twelve))])


@pytest.mark.slow
def test_the_command_says_what_to_mend_in_each_run(twelve, monkeypatch):
    reword(twelve, TWELVE, "experiment", "pay =", "open('log.txt', 'w').close()\npay =")
    reword(twelve, TWELVE, "hints", "lesson.", "assert median([1, 2, 9]) == 2\nlesson.")
    with editing(twelve, TWELVE) as master:
        add_test(master, "free", "assert median", after="middle")
    monkeypatch.chdir(twelve)
    done = CliRunner().invoke(commands, ["chapter", "test", "12"])
    assert done.exit_code == 1 and "3 to mend." in done.output, done.output
    assert "The master writes log.txt" in done.output
    assert "raises AssertionError. Every cell must run with the stubs" in done.output
    assert "The blank handout gets 1 in cell 'free'" in done.output


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("median", "sorted(numbers)", "numbers"), r"`median` fails a check.*given.*return: 24"),
        ((MODULE, "randint(1, 6)", "randint(0, 1)"), r"generated case.*= \[\].*IndexError"),
        ((MODULE, "([high, low, mid],)", "[high, low, mid]"), rf"a tuple.*\({MODULE}, line"),
    ],
)
def test_a_failing_solution_or_check_is_named_once_and_ends_the_test(twelve, edit, said):
    reword(twelve, TWELVE, *edit)
    fit, solved = testing.tested(Course(twelve), TWELVE)
    assert not fit.mend and len(solved.mend) == 1 and re.search(said, solved.mend[0])


def test_a_mistake_that_raises_is_reported_and_the_mark_stands(twelve, workers):
    reword(twelve, TWELVE, MODULE, 'seen.before["numbers"]', "sum(seen.result)")
    master, wrong = master_of(twelve), "def median(numbers): return ['a']"
    with pytest.raises(Problem, match=rf"'not-sorted' raised TypeError \({MODULE}, line"):
        known.results(workers, master, *master.exercises, wrong)
    with Grader(Course(twelve)) as grader:
        outcome = testing._graded(fetched(twelve, median=wrong), master, grader)
    assert outcome.scores["middle"] == 0 and [f.kind for f in outcome.flags] == ["diagnosis-fault"]


def test_one_of_our_checks_can_be_dropped(course):
    with editing(course) as master:
        master.cells.remove(cell(master, "shared-list"))
    assert [*misfits(*masters_of(Course(course), ONE))] == []


@pytest.mark.parametrize(
    ("role", "said"),
    [
        ({"grade_id": "given"}, r"cells \d+ and \d+ both have the id 'given'"),
        ({"grade": False}, "cell 'middle' has hidden tests, but is not a test cell"),
    ],
)
def test_a_cell_that_nbgrader_refuses_is_named(twelve, role, said):
    with editing(twelve, TWELVE) as master:
        cell(master, "middle").metadata.nbgrader.update(role)
        if "grade" in role:
            del cell(master, "middle").metadata.nbgrader["points"]
    with pytest.raises(Problem, match=said):
        master_of(twelve)


def test_a_seed_with_no_generator_points_to_one(twelve):
    reword(twelve, TWELVE, MODULE, '@TASK.generate("middle")', "")
    with pytest.raises(Problem, match=r"Declare some with `@TASK.generate"):
        master_of(twelve)
