"""What marks, feedback, the report and Validate make of skips and of answers given afterwards."""

import json
from dataclasses import replace

import nbformat
import pytest
from nbgrader.utils import determine_grade
from nbgrader.validator import Validator

from lab import chapters
from lab._lesson.records import ANSWERS_MIME
from readback import api
from readback.course.folder import Course
from tests.support import notebooks
from tests.support.courses import feedback, submit
from tests.support.notebooks import ONE

ALL = notebooks.records()
QUESTIONS = chapters.load(ONE).questions


def skip(record):
    return replace(record, answer=None, text="", at="2027-01-10T08:00:00+00:00", how="skipped")


def test_a_skip_earns_nothing_and_only_first_beliefs_are_tallied(course):
    reveal = replace(skip(ALL[0]), question="", how="revealed")
    for student, records in {
        "first": ALL,
        "skips": [skip(ALL[0]), skip(ALL[1]), *ALL[2:]],
        "returns": [skip(ALL[0]), replace(ALL[0], how="after"), *ALL[1:]],
        "reader": [reveal, *(replace(each, how="after") for each in ALL)],
    }.items():
        submit(course, student, notebooks.with_records(notebooks.handout(), records))
    api.grade(Course(course), ONE)
    report = api.report(Course(course), ONE, to=course / "report.html")
    (facts,) = report.chapters
    marks = {student: each.scores["predictions"] for student, each in facts.marks.items()}
    assert marks == {"first": 2, "skips": 1.5, "returns": 2, "reader": 2}
    counts = {t.question.id: (t.answered, t.skipped, t.after) for t in facts.tallies}
    assert [counts[each.question] for each in ALL[:3]] == [(1, 1, 2), (2, 1, 1), (3, 0, 1)]
    assert "<b>1</b> skipped, <b>2</b> answered after" in report.path.read_text(encoding="utf-8")
    assert not any(facts.flags.values())

    skips, returns = feedback(course, "skips"), feedback(course, "returns")
    assert "6 of 8 predictions committed" in skips and skips.count("A skip earns no mark") == 2
    assert "not counted as a first belief" in returns and "first belief" not in skips


def test_answers_of_a_later_readback_are_flagged_wherever_they_are(course):
    newer, side = {**ALL[0].stored(), "format": 99}, f"{ONE}.answers.jsonl"
    submit(course, "in-file", notebook := notebooks.with_records(notebooks.handout(), ALL[1:]))
    (course / "submitted" / "in-file" / ONE / side).write_text(json.dumps(newer))
    kept = nbformat.v4.new_output("display_data", {ANSWERS_MIME: {"records": [newer]}})
    notebooks.cell(notebook, "setup").outputs.append(kept)
    submit(course, "in-cells", notebook)
    flags = api.grade(Course(course), ONE).flags
    for student, file in {"in-file": side, "in-cells": f"{ONE}.ipynb"}.items():
        assert [(f.kind, f.facts["file"]) for f in flags[student]] == [("newer-answers", file)]
        assert "7 of 8 predictions committed" in feedback(course, student)


def predictions_only(notebook, folder):
    """Chapter 1 cut down to the cells that matter here, with one skip and one question open."""
    notebook.cells = [notebooks.cell(notebook, name) for name in ("setup", "predictions")]
    (folder / f"{ONE}.answers.jsonl").write_text(notebooks.answers_file([skip(ALL[0]), *ALL[2:]]))
    return notebooks.save(notebook, folder / f"{ONE}.ipynb")


@pytest.mark.slow
def test_validate_names_the_predictions_that_have_earned_nothing(tmp_path):
    path = predictions_only(notebooks.handout(), tmp_path)
    (failed,) = Validator().validate(str(path))["failed"]
    named = [question for question in QUESTIONS if question.prompt in failed["raw_error"]]
    assert named == list(QUESTIONS[:2])
    assert f"1. (skipped) {QUESTIONS[0].prompt}" in failed["raw_error"]


@pytest.mark.slow
def test_stock_nbgrader_gives_the_same_share(tmp_path, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    path = predictions_only(notebooks.handout(), tmp_path)
    assert determine_grade(notebooks.execute(notebooks.load(path), tmp_path).cells[1]) == (1.5, 2)
