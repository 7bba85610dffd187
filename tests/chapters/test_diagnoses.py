"""Every known answer to every exercise, and the card that the learner gets for it."""

import ast
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab import chapters
from lab.checking import judge
from lab.ui.cards import check_card
from readback.course import Course
from readback.grading.scenarios import Case, Trial
from readback.learner.check import code_of
from readback.masters.master import masters_of
from readback.reading.notebook import Cell
from tests.support.cases import cases_of, over_all_chapters, right_answers, wrong_answers
from tests.support.notebooks import ROOT, solutions

EXERCISES = [
    pytest.param(chapter, exercise, id=f"{chapter}-{exercise.name}")
    for chapter in chapters.ids()
    for exercise in chapters.load(chapter).exercises
]


@cache
def prepared(chapter):
    (master,) = masters_of(Course(ROOT), chapter)
    return master


def results(workers, chapter, name, source, *, hidden=False):
    """The checks of one exercise, with the chapter's others solved."""
    loaded = chapters.load(chapter)
    cells = [Cell("code", each) for each in {**solutions(chapter), name: source}.values()]
    exercise = next(each for each in loaded.exercises if each.name == name)
    cases = [Case(check) for check in exercise.checks]
    if hidden:
        cases += [case for case in prepared(chapter).cases_of(exercise) if case.hidden]
        assert {case.check.id for case in cases if case.hidden} == {c.id for c in exercise.checks}
    pick = code_of(cells, loaded).pick(exercise)
    return list(Trial(workers, loaded).run(exercise, pick, cases).values())


@over_all_chapters(right_answers)
def test_a_correct_answer_passes_hidden_tests_too(workers, chapter, name, label, source):
    found = results(workers, chapter, name, source, hidden=True)
    assert {result.state for result in found} == {"passed"}, found


@over_all_chapters(wrong_answers)
def test_a_mistake_gets_its_own_diagnosis(workers, chapter, name, label, source):
    failed = [each for each in results(workers, chapter, name, source) if each.failure]
    assert failed, "no visible check fails"
    assert failed[0].failure.mistake.id == label.rpartition("-")[0], failed[0]
    for result in failed:
        assert result.failure.comparisons or result.failure.error, "a failure shows its evidence"
        assert "Traceback" not in check_card(result).html


@pytest.mark.parametrize(("chapter", "exercise"), EXERCISES)
def test_a_stub_is_not_tried_and_touching_it_earns_nothing(workers, chapter, exercise):
    untouched = results(workers, chapter, exercise.name, "# A remark.\n" + exercise.stub)
    assert {result.state for result in untouched} == {"not tried yet"}
    tree = ast.parse(exercise.stub)
    tree.body[-1].body.append(ast.Pass())
    touched = results(workers, chapter, exercise.name, ast.unparse(tree))
    assert {result.state for result in touched} == {"failed"}


@pytest.mark.parametrize(("chapter", "exercise"), EXERCISES)
def test_each_exercise_has_hints_and_enough_known_answers(chapter, exercise):
    cases = cases_of(chapter)
    assert len(exercise.hints) == 3
    assert len(set(cases.RIGHT[exercise.name])) >= 3
    assert all(len(set(sources)) >= 2 for sources in cases.WRONG[exercise.name].values())


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@given(JUNK)
def test_no_check_passes_on_a_trace_of_junk(trace):
    for chapter in chapters.ids():
        for check in chapters.load(chapter).check_by_id.values():
            seen = {"trace": trace, "error": None, "printed": ""}
            assert judge(check, seen, check.values).state == "failed", check.id
