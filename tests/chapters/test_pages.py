"""The pages around the chapters: the start page, glossary, refresher and instructors' guide."""

import re

import pytest

import lab
from lab import chapters
from readback.course.init import create
from readback.learner import workfolder
from readback.learner.gathering import gather
from tests.chapters.test_given_code import EXERCISES, GIVEN
from tests.support.notebooks import ROOT, execute, handout, load, master, stderr_of

PAGES = ["glossary.ipynb", "python-refresher.ipynb"]
GLOSSARY, REFRESHER = (load(ROOT / "source" / name) for name in PAGES)
GUIDE = (ROOT / "docs" / "chapters.md").read_text(encoding="utf-8")
SOURCES = sorted([*ROOT.glob("source/*.ipynb"), *ROOT.glob("source/[0-9]*/*.ipynb")])
every_chapter = pytest.mark.parametrize("chapter", chapters.ids())


def text(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells)


def singular(term):
    return " ".join(term.lower().split()).removesuffix("s")


ENTRIES = re.findall(r"(?m)^- \*\*(.+?)\*\* \(chapter (\d+)\)\. \S", text(GLOSSARY))
TAUGHT_IN = {singular(term): int(number) for term, number in ENTRIES}


def test_the_glossary_is_prose_in_alphabetical_order():
    assert {cell.cell_type for cell in GLOSSARY.cells} == {"markdown"}
    terms = [term.lower() for term, _ in ENTRIES]
    assert terms == sorted(set(terms))
    assert len(terms) == text(GLOSSARY).count("\n- ")


@every_chapter
def test_the_glossary_has_the_chapters_new_words(chapter):
    number, said = chapters.load(chapter).number, text(master(chapter))
    paragraph = re.search(r"(?s)\*\*New words\.\*\*(.*?)\n\n", said)[1]
    new = [singular(term) for term in re.findall(r"(?s)\*\*(.+?)\*\*", paragraph)]
    assert new
    assert [term for term in new if TAUGHT_IN.get(term, number + 1) > number] == []
    credited = [term for term, taught in TAUGHT_IN.items() if taught == number]
    assert [term for term in credited if term not in " ".join(said.lower().split())] == []


def test_the_refresher_runs_and_is_short(tmp_path):
    assert len(text(REFRESHER).split()) <= 600
    ran = execute(load(ROOT / "notebooks" / PAGES[1]), tmp_path)
    assert all(cell.outputs for cell in ran.cells if cell.cell_type == "code")
    assert stderr_of(ran) == []


@pytest.mark.parametrize("page", [GLOSSARY, REFRESHER], ids=PAGES)
def test_a_page_can_be_handed_out_by_itself(page):
    assert "](" not in text(page)
    assert not {*re.findall(r"(?:def|class) (\w+)[(:]", text(page))} & EXERCISES.keys()


def test_the_pages_are_copied_and_linked_and_not_taken_for_chapters(tmp_path):
    work = tmp_path / "work"
    workfolder.prepare(work)
    links = re.findall(r"\]\((.+?)\)", text(load(work / "start.ipynb")))
    assert set(PAGES) <= set(links) and all((work / link).is_file() for link in links)
    assert len(lab.progress(work).text.split("\n")) == len(chapters.ids())
    *lines, _ = gather(work, work / "harness.py")
    assert [line.partition(":")[0] for line in lines] == chapters.ids()
    assert {tmp_path / "source" / name for name in PAGES} <= set(create(tmp_path))


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_no_paragraph_has_two_dollar_signs(path):
    """JupyterLab draws what lies between them as maths. Write "4 dollars" instead."""
    for cell in load(path).cells:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", cell.source)
        paragraphs = prose.split("\n\n") if cell.cell_type == "markdown" else []
        assert [each for each in paragraphs if each.count("$") > 1] == []


@every_chapter
def test_the_guide_has_the_chapters_belief_exercises_points_and_minutes(chapter):
    loaded, notebook = chapters.load(chapter), handout(chapter)
    row = re.search(rf"(?m)^\| `{chapter}` \| (.*) \|$", GUIDE)[1]
    belief, built, points, minutes = row.split(" | ")
    assert belief == loaded.myth
    assert re.findall(r"`(\w+)`", built) == [each.name for each in loaded.exercises]

    marks = {c.id: c.metadata.get("nbgrader", {}).get("points", 0) for c in master(chapter).cells}
    written, predictions = marks.pop("explain"), marks.pop("predictions")
    assert points == f"{sum(marks.values())} / {written} / {predictions}"

    reading = len(text(notebook).split()) / 200
    estimate = reading + len(loaded.questions) + 3 * len(loaded.check_by_id) + 5
    assert abs(int(minutes) - estimate) < 5
    assert re.findall(r"(\d+)\s+minutes", notebook.cells[0].source) == [minutes]


def test_the_guide_says_which_handouts_hold_earlier_solutions():
    rows = re.findall(r"(?m)^\| `(\w+)` \| \d+ \| ([\d, ]+) \|$", GUIDE)
    assert {(name, int(number)) for name, later in rows for number in later.split(",")} == {
        (name, chapters.load(chapter).number)
        for chapter in GIVEN
        for name in GIVEN[chapter].keys() & EXERCISES.keys()
    }
