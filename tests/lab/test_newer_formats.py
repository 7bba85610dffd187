"""What a later Readback stored is reported, and left as it is."""

import json

import nbformat
import pytest

import lab
from lab import chapters
from lab._lesson import lessons, records
from lab._lesson.formats import Format
from lab._lesson.records import (
    ANSWERS_MIME,
    CHECK_MIME,
    newer_in_cells,
    newer_in_file,
    records_in_file,
)
from lab._ui import outputs

ONE = "01-no-memory"
ESTIMATE = chapters.load(ONE).question_by_id["turn-ten"]
OLD = {
    "format": 1,
    "chapter": ONE,
    "question": "second-call",
    "answer": "learned",
    "text": "It learned it.",
    "at": "2027-01-10T09:00:00+00:00",
}
NEWER = {"format": 3, "chapter": ONE, "commits": [{"to": "turn-ten", "said": 30}]}


def lines(*stored):
    return "".join(json.dumps(each) + "\n" for each in stored).encode()


def save(folder, *bundles):
    outputs = [nbformat.v4.new_output("display_data", data) for data in bundles]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])
    nbformat.write(notebook, folder / f"{ONE}.ipynb")
    return notebook.cells


@pytest.fixture
def shown(tmp_path, monkeypatch):
    """What a lesson in this folder displays, as a notebook would save it."""
    bundles = []
    monkeypatch.chdir(tmp_path)
    for module in (lessons, outputs):
        monkeypatch.setattr(
            module, "display", lambda view, **_: bundles.append(view._repr_mimebundle_())
        )
    return bundles


def test_a_commit_leaves_a_newer_file_as_it_is_and_is_kept_in_the_notebook(tmp_path, shown):
    (file := tmp_path / f"{ONE}.answers.jsonl").write_bytes(lines(OLD, NEWER))
    lesson = lab.lesson(ONE)
    lesson.answers.commit(ESTIMATE, 260)
    lesson.ask(ESTIMATE.id)
    assert "saved by a newer Readback" in shown[-1]["text/plain"]
    save(tmp_path, *shown)
    again = lab.lesson(ONE).answers
    assert (again.get("second-call").answer, again.get(ESTIMATE.id).answer) == ("learned", 260)
    assert file.read_bytes() == lines(OLD, NEWER)


def test_newer_answers_that_only_the_notebook_holds_outlive_running_it_again(tmp_path, shown):
    save(tmp_path, *[{ANSWERS_MIME: {"records": [NEWER, OLD]}}] * 2)
    lab.lesson(ONE)
    assert "saved by a newer Readback" in shown[-1]["text/plain"]
    assert shown[-1][ANSWERS_MIME] == {"records": [NEWER]}
    assert newer_in_cells(save(tmp_path, *shown)) == [NEWER]


@pytest.mark.parametrize("junk", [OLD, {"format": 3}, {**OLD, "format": "2"}, {"chapter": ONE}, 3])
def test_a_grader_can_tell_newer_answers_from_damage(junk, tmp_path):
    for stored, newer in (([junk], []), ([junk, NEWER], [NEWER])):
        assert newer_in_file(lines(*stored)) == newer
        assert newer_in_cells(save(tmp_path, {ANSWERS_MIME: {"records": stored}})) == newer


@pytest.mark.parametrize(
    "stored",
    [
        {ANSWERS_MIME: {"records": [NEWER]}},
        {CHECK_MIME: {"format": 2, "check": "memory", "state": "passed"}},
    ],
)
def test_the_start_page_says_what_it_could_not_count(stored, tmp_path):
    save(tmp_path, stored)
    table = lab.progress(tmp_path)
    assert "0 of 8 predictions, 0 of 3 checks" in table.text
    assert all("chapter 1 was saved by a newer" in each for each in (table.text, table.html))


def test_a_migration_is_all_that_a_new_version_of_answers_needs(monkeypatch):
    steps = (*records.ANSWER.migrations, lambda old: {**old, "text": old["text"].upper()})
    louder = Format("answer", steps)
    monkeypatch.setattr(records, "ANSWER", louder)
    (record,), damaged = records_in_file(lines(OLD))
    assert not damaged and record.stored() == {
        **OLD,
        "format": 3,
        "text": "IT LEARNED IT.",
        "how": "first",
    }
