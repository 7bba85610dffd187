import json
import os
from pathlib import Path

import pytest

import lab
from lab import chapters
from lab._lesson.answers import AnswerStore
from lab._lesson.questions import parse_number
from lab._ui.asking import shuffled
from tests.support import notebooks
from tests.support.notebooks import ONE

QUESTIONS = chapters.load(ONE).question_by_id
FIRST, ESTIMATE, ORDER = QUESTIONS["second-call"], QUESTIONS["turn-ten"], QUESTIONS["one-turn"]


@pytest.fixture
def reopen(tmp_path):
    return lambda: AnswerStore(ONE, tmp_path / f"{ONE}.ipynb", QUESTIONS)


def test_the_first_commit_counts_even_across_two_kernels(reopen):
    one, other = reopen(), reopen()
    one.commit(FIRST, "learned")
    assert other.commit(FIRST, "unknown").answer == "learned"
    assert reopen().get(FIRST.id).answer == "learned"


def test_a_file_of_format_1_is_read(reopen):
    reopen().path.write_text(
        '{"format": 1, "chapter": "01-no-memory", "question": "turn-ten", "answer": 30.0, '
        '"text": "30 tokens", "at": "2027-01-10T09:00:00.000+00:00"}\n'
    )
    assert reopen().get("turn-ten").answer == 30


@pytest.mark.parametrize(("year", "counts"), [("2001", "same-object"), ("2999", "unknown")])
def test_where_notebook_and_file_disagree_the_earlier_counts(reopen, tmp_path, year, counts):
    reopen().commit(FIRST, "unknown")
    saved = notebooks.with_records(notebooks.handout(), notebooks.records(at=f"{year}-01-01"))
    notebooks.save(saved, tmp_path / f"{ONE}.ipynb")
    assert reopen().get(FIRST.id).answer == counts


@pytest.mark.parametrize(
    "junk", [b'{"format": 1, "chap', b"\xff\x00\xfe", b"[1, 2]\n", b'{"format": 99}\n', b"{" * 500]
)
def test_a_damaged_file_is_reported_and_nothing_in_it_is_lost(reopen, junk):
    reopen().commit(FIRST, "learned")
    path = reopen().path
    path.write_bytes(damaged := path.read_bytes() + junk)
    answers = reopen()
    answers.commit(ESTIMATE, 30)
    assert "cannot be read" in answers.problem
    assert path.read_bytes().startswith(damaged)
    assert set(reopen().all()) == {FIRST.id, ESTIMATE.id}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_still_works(reopen, encoding):
    reopen().commit(FIRST, "learned")
    path = reopen().path
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding, newline="\r\n")
    answers = reopen()
    answers.commit(ESTIMATE, 30)
    assert (set(reopen().all()), answers.problem) == ({FIRST.id, ESTIMATE.id}, "")


def test_with_a_read_only_file_the_answer_is_kept_for_the_notebook(reopen, monkeypatch):
    answers = reopen()
    answers.commit(FIRST, "learned")
    answers.path.chmod(0o444)
    if os.access(answers.path, os.W_OK):  # Root can write to it all the same.
        really_open = Path.open

        def refuse(path, mode="r"):
            if "a" in mode:
                raise PermissionError(13, "Permission denied")
            return really_open(path, mode)

        monkeypatch.setattr(Path, "open", refuse)
    assert answers.commit(ESTIMATE, 30).answer == 30
    assert "could not be written (Permission denied)" in answers.problem
    assert set(answers.all()) == {FIRST.id, ESTIMATE.id}


def test_options_are_shuffled_by_learner_and_steps_never_start_in_order():
    learners = [f"learner-{number}" for number in range(100)]
    assert {shuffled(FIRST, each)[0] for each in learners} == set(FIRST.options)
    assert shuffled(FIRST, "one") == shuffled(FIRST, "one")
    assert all(shuffled(ORDER, each) != list(ORDER.steps) for each in learners)


def test_an_answer_is_traced_to_a_belief():
    beliefs = [ESTIMATE.review(guess).belief for guess in (26, 260, 400, 5000)]
    assert beliefs == ["new-message-only", "close", "system-each-time", "doubling"]
    assert ORDER.review(["send", "add-question", "add-reply", "wait"]).belief == "send-too-early"


@pytest.mark.parametrize(
    ("typed", "number"),
    [(" 283 ", 283), ("1,541", 1541), ("1 541", 1541), ("2,5", 2.5), ("0.125", 0.125)],
)
def test_numbers_are_read_as_people_type_them(typed, number):
    assert parse_number(typed) == number


@pytest.mark.parametrize("typed", ["", "lots", "-3", "nan", "1e999", "1.541"])
def test_an_unclear_number_is_refused(typed):
    with pytest.raises(ValueError, match="Type"):
        parse_number(typed)


def test_an_instructor_can_add_a_question_and_a_check(tmp_path, monkeypatch, capsys):
    from lab.checking import Check, Failure, Mistake

    monkeypatch.chdir(tmp_path)
    lesson = lab.lesson(ONE, version=1)
    own = lab.Choice("own", "Tea?", (lab.Option("y", "Yes", right=True), lab.Option("n", "No")))
    lesson.answers.commit(own, "n")
    lesson.ask(own)
    assert "You said: No" in capsys.readouterr().out
    assert repr(lesson.predictions("own", "second-call", points=3)) == "1.5"

    odd = Failure(Mistake("odd", "That is odd.", "Double it."))
    even = Check("even", "It is even.", lambda f: f(), lambda trace: odd if trace % 2 else None)
    lesson.check(even, lambda: 2)
    assert capsys.readouterr().err == ""
    lesson.check(even, lambda: 3)
    assert "That is odd." in capsys.readouterr().err


def test_a_notebook_of_another_version_says_so(capsys):
    lab.lesson(ONE, version=99)
    assert "written for version 99" in capsys.readouterr().out
