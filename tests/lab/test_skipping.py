"""Skips, reveals and answers given after either, as they are stored."""

import json
from dataclasses import replace

import pytest

import lab
from lab import chapters
from lab._lesson.answers import AnswerStore
from lab._lesson.records import Record, earliest, record_from, records_in_file
from tests.support import notebooks
from tests.support.notebooks import ONE

QUESTIONS = chapters.load(ONE).question_by_id
FIRST, ESTIMATE = QUESTIONS["second-call"], QUESTIONS["turn-ten"]
SKIP = Record(ONE, FIRST.id, None, "", "2020-01-01T09:00:00+00:00", "skipped")
REVEAL = replace(SKIP, question="", how="revealed")


@pytest.fixture
def reopen(tmp_path):
    return lambda: AnswerStore(ONE, tmp_path / f"{ONE}.ipynb", QUESTIONS)


def test_a_skip_is_neither_damage_nor_an_answer_and_can_be_answered_from_another_kernel(reopen):
    one, other = reopen(), reopen()
    one.skip(FIRST)
    assert (other.get(FIRST.id).how, other.problem) == ("skipped", "")
    assert other.commit(FIRST, "learned").how == "after"
    assert one.commit(FIRST, "unknown") == one.skip(FIRST) == other.get(FIRST.id)
    stored, damaged = records_in_file(one.path.read_bytes())
    assert ([each.answer for each in stored], damaged) == ([None, "learned"], False)


def test_a_reveal_lasts_and_marks_only_later_answers(reopen):
    reopen().commit(FIRST, "learned")
    assert not reopen().revealed
    reopen().reveal()
    reopen().reveal()
    reopen().commit(ESTIMATE, 30)
    hows = {name: record.how for name, record in reopen().all().items()}
    assert hows == {FIRST.id: "first", ESTIMATE.id: "after"}
    assert len(reopen().path.read_text().splitlines()) == 3


def test_what_an_open_page_holds_counts_and_goes_back_into_the_file(reopen):
    answers = reopen()
    answers.hold([SKIP, REVEAL, replace(SKIP, chapter="02-roles", question=ESTIMATE.id)])
    assert answers.get(FIRST.id) == SKIP
    assert (reopen().all(), reopen().revealed) == ({FIRST.id: SKIP}, True)


@pytest.mark.parametrize("seen", [SKIP, REVEAL])
@pytest.mark.parametrize(("year", "how"), [(2019, "first"), (2021, "after")])
def test_copies_that_never_met_are_put_in_order_of_time(seen, year, how):
    answer = Record(ONE, FIRST.id, "learned", "", f"{year}-01-01")
    assert earliest([answer, seen], ONE) == {FIRST.id: replace(answer, how=how)}


def test_version_1_holds_first_beliefs_whatever_else_is_in_it():
    assert record_from({**SKIP.stored(), "format": 1, "answer": "learned"}).how == "first"


@pytest.mark.parametrize(
    "change", [{"how": "first"}, {"how": "later"}, {"how": []}, {"answer": "learned"}]
)
def test_a_record_that_contradicts_itself_is_damage(change):
    assert records_in_file(json.dumps({**SKIP.stored(), **change}).encode()) == ([], True)


def test_a_skip_earns_nothing_and_gives_nothing_away(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebooks.save(notebooks.handout(), tmp_path / f"{ONE}.ipynb")
    lesson = lab.lesson(ONE)
    lesson.answers.skip(FIRST)
    card = lesson.predictions(FIRST.id, ESTIMATE.id)
    assert card.text == "0.0" and "Skipped" in card.html
    assert FIRST.review("learned").truth not in card.html
    assert "under way, 0 of 8 predictions" in lab.progress().text
    lesson.answers.commit(FIRST, "learned")
    card = lesson.predictions(FIRST.id, ESTIMATE.id)
    assert card.text == "0.5" and "after reading on" in card.html
