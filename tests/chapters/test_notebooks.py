"""Every chapter's master and editions, read as files and run in a real kernel."""

import ast
import re

import nbformat
import pytest

from lab import chapters
from lab.questions import Choice
from readback.course import Course
from readback.masters.build import rebuild
from readback.masters.master import masters_of
from readback.reading.notebook import chapter_mark
from readback.reading.statements import parse_cell
from tests.support import notebooks
from tests.support.cases import cases_of
from tests.support.notebooks import ROOT, check_states, execute, handout, master, stderr_of

every_chapter = pytest.mark.parametrize("chapter", chapters.ids())


def text_of(notebook, kind=None):
    return "\n".join(cell.source for cell in notebook.cells if kind in (None, cell.cell_type))


def graded(notebook):
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]


def test_the_committed_editions_are_up_to_date():
    assert rebuild(ROOT, write=False) == []


def test_every_master_has_its_module():
    assert sorted(folder.name for folder in (ROOT / "source").glob("[0-9]*")) == chapters.ids()


@every_chapter
def test_the_master_runs_and_passes_and_its_figures_hold(chapter, tmp_path):
    loaded = chapters.load(chapter)
    answers = notebooks.answers_file(notebooks.records(chapter))
    (tmp_path / f"{chapter}.answers.jsonl").write_text(answers)
    notebook = master(chapter)
    # The code in worked answers runs too, after everything else.
    for cell in [each for each in notebook.cells if "answer" in each.metadata.get("tags", [])]:
        for code in re.findall(r"(?s)```python\n(.*?)```", cell.source):
            notebooks.add_code(notebook, code)
    execute(notebook, tmp_path)

    assert set(check_states(notebook)) == {(check, "passed") for check in loaded.check_by_id}
    assert stderr_of(notebook) == []
    for file in tmp_path.iterdir():
        assert any(map(file.match, Course(ROOT).left_behind(chapter))), (
            f"{file.name} would be handed out"
        )
    tally = notebooks.cell(notebook, "predictions")
    assert float(tally.outputs[0].data["text/plain"]) == tally.metadata.nbgrader.points

    experiments = [c for c in notebook.cells if c.cell_type == "code" and c is not tally]
    printed = " ".join(
        output.get("text") or output.data.get("text/plain", "")
        for cell in experiments
        for output in cell.outputs
        if "application/vnd.readback.answers+json" not in output.get("data", {})
    )
    said = text_of(notebook, "markdown") + repr(loaded.questions)
    for figure in cases_of(chapter).FIGURES:
        alone = rf"(?<![\d.]){re.escape(figure.replace(',', ''))}(?!\d)"
        assert re.search(alone, said.replace(",", "")), f"the text does not say {figure}"
        assert re.search(alone, printed.replace(",", "")), f"no cell gives {figure}"


@every_chapter
@pytest.mark.slow
def test_the_blank_copy_runs_to_the_end(chapter, tmp_path):
    notebook = execute(handout(chapter), tmp_path)
    checks = chapters.load(chapter).check_by_id
    assert sorted(check_states(notebook)) == sorted((check, "not tried yet") for check in checks)
    assert all(text.startswith("Not tried yet") for text in stderr_of(notebook))
    assert notebooks.cell(notebook, "predictions").outputs[0].data["text/plain"] == "0.0"


@every_chapter
def test_a_handout_gives_nothing_away(chapter):
    released, original = text_of(handout(chapter)), master(chapter)
    for marker in ("SOLUTION", "HIDDEN TESTS", "Mark scheme", "Model answer", "Near misses"):
        assert marker not in released
    for cell in original.cells:
        written = cell.cell_type == "markdown" and "nbgrader" in cell.metadata
        if written or "answer" in cell.metadata.get("tags", []):
            prose = re.sub(r"(?s)```.*?```", "", cell.source)
            assert not [line for line in prose.split("\n") if len(line) > 40 and line in released]
    self_study = notebooks.load(ROOT / "notebooks" / f"{chapter}.ipynb")
    for edition in (handout(chapter), self_study):
        checks = [c.source for c in graded(edition) if c.source.startswith("lesson.check")]
        assert all(re.fullmatch(r'lesson\.check\("[\w-]+", \w+(, .*)?\)', each) for each in checks)

    in_lab = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "lab").rglob("*.py"))
    for name, source in notebooks.solutions(chapter).items():
        body = ast.parse(source).body[-1].body
        last_lines = "\n".join(source.split("\n")[body[1 if len(body) > 1 else 0].lineno - 1 :])
        assert last_lines not in released + in_lab, f"{name} is given away"


@every_chapter
def test_the_self_study_edition_folds_its_answers_away(chapter):
    edition = notebooks.load(ROOT / "notebooks" / f"{chapter}.ipynb")
    nbformat.validate(edition)
    folded = [cell.source for cell in edition.cells if cell.source.startswith("<details>")]
    assert any("Mark scheme" in each and "Near misses" in each for each in folded)
    for exercise in chapters.load(chapter).exercises:
        assert notebooks.cell(edition, exercise.name).source == exercise.stub
        assert any(re.search(rf"(def|class) {exercise.name}\b", each) for each in folded)


@every_chapter
def test_the_master_has_the_shape_of_a_chapter(chapter):
    loaded, notebook = chapters.load(chapter), master(chapter)
    nbformat.validate(notebook)
    code = text_of(notebook, "code")
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert chapter_mark([code]) == (chapter, loaded.version)

    questions = list(loaded.question_by_id)
    assert re.findall(r'lesson\.ask\("([\w-]+)"\)', code) == questions
    assert re.findall(r'"([\w-]+)"', notebooks.cell(notebook, "predictions").source) == questions
    assert sum(each.recall for each in loaded.questions) == (2 if loaded.number > 1 else 0)
    assert sum(not each.recall for each in loaded.questions) >= 4
    choices = [each for each in loaded.questions if isinstance(each, Choice)]
    assert all(option.note for each in choices for option in each.options)

    for exercise in loaded.exercises:
        assert f'lesson.hints("{exercise.name}")' in code
        for check in exercise.checks:
            visible, hidden = notebooks.cell(notebook, check.id).source.split("### BEGIN HIDDEN")
            assert check.id in visible and check.id in hidden
        # The grader takes the last definition, so no other cell may bind an exercise's name.
        binding = [
            cell.id
            for cell in notebook.cells
            if cell.cell_type == "code"
            and any(exercise.name in s.binds for s in parse_cell(cell.source).statements)
        ]
        assert binding == [exercise.name]


@every_chapter
def test_no_test_cell_needs_a_kernel(chapter):
    """One that does has something other than `lesson.check` calls with literal values."""
    (prepared,) = masters_of(Course(ROOT), chapter)
    assert [test.name for test in prepared.tests if test.own] == []


@every_chapter
def test_released_ids_are_stable(chapter):
    pinned = cases_of(chapter).IDS
    cells = [
        cell.metadata.nbgrader.grade_id
        for cell in master(chapter).cells
        if "nbgrader" in cell.metadata
    ]
    assert cells == pinned["cells"].split()
    assert list(chapters.load(chapter).question_by_id) == pinned["questions"].split()
