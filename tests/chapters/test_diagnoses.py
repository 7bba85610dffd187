"""Every known answer to every exercise, and the card that the learner gets for it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab import chapters
from lab.checking import judge
from readback.authoring import known
from tests.support.cases import cases_of, over_all_chapters, prepared, right_answers, wrong_answers

EXERCISES = [
    pytest.param(chapter, exercise, id=f"{chapter}-{exercise.name}")
    for chapter in chapters.ids()
    for exercise in chapters.load(chapter).exercises
]


def results(workers, chapter, name, source, *, hidden=False):
    master = prepared(chapter)
    exercise = next(each for each in master.exercises if each.name == name)
    return known.results(workers, master, exercise, source, hidden=hidden)


def misjudged(workers, chapter, name, label, source):
    mistake, _, number = label.rpartition("-")
    answer = known.KnownAnswer(name, "" if mistake == "right" else mistake, int(number), source)
    return [*known.misjudged(workers, prepared(chapter), answer)]


@over_all_chapters(right_answers)
def test_a_correct_answer_passes_hidden_tests_too(workers, chapter, name, label, source):
    assert misjudged(workers, chapter, name, label, source) == []


@over_all_chapters(wrong_answers)
def test_a_mistake_gets_its_own_diagnosis(workers, chapter, name, label, source):
    assert misjudged(workers, chapter, name, label, source) == []


@pytest.mark.parametrize(("chapter", "exercise"), EXERCISES)
def test_a_stub_is_not_tried_and_touching_it_earns_nothing(workers, chapter, exercise):
    untouched = results(workers, chapter, exercise.name, "# A remark.\n" + exercise.stub)
    assert {result.state for result in untouched} == {"not tried yet"}
    assert [*known.stub_earns(workers, prepared(chapter), exercise)] == []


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
            failure = judge(check, seen, check.values).failure
            assert failure and not failure.fault, check.id
