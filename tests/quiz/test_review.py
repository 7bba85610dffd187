"""The review page, and the widget for one question."""

import asyncio
import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

import lab
from lab import chapters, quiz
from lab._lesson.answers import AnswerStore
from lab._ui.quizzing import QuestionBox
from lab.quiz import practice
from readback.learner import workfolder
from tests.support.browser import Lab, chromium, needs_browser, started_course
from tests.support.notebooks import ONE

THREE = "03-the-bill"
FIRST = quiz.of_chapter(ONE)
NUMBER, CHOICE = (each.variant("1") for each in FIRST[:2])
RIGHT, WRONG = NUMBER.review(NUMBER.key), NUMBER.review(NUMBER.mistakes[0][0])


def skip(folder, chapter, but=0):
    questions = chapters.load(chapter).question_by_id
    store = AnswerStore(chapter, folder / f"{chapter}.ipynb", questions)
    for question in [*questions.values()][but:]:
        store.skip(question)


def test_only_chapters_whose_predictions_are_closed_are_asked_about(tmp_path):
    workfolder.prepare(tmp_path)
    assert "nothing to review yet" in lab.review(folder=tmp_path).text
    skip(tmp_path, THREE)
    skip(tmp_path, ONE, but=1)
    assert "From chapter 3." in lab.review(folder=tmp_path).children[0].value
    assert "From chapters 2, 8." in lab.review(8, 2, folder=tmp_path).children[0].value
    assert not (tmp_path / practice.FILE).exists()
    with pytest.raises(ValueError, match="no chapter 99"):
        lab.review(99)


def test_a_miss_comes_back_after_two_others_until_it_is_right(tmp_path):
    generators, asked = FIRST + quiz.of_chapter(THREE), []
    for review in [WRONG, RIGHT, RIGHT, WRONG, *[RIGHT] * 7]:
        history = practice.History(tmp_path)  # As after a restart.
        asked.append(practice.next_of(generators, history.all(), Random(len(asked))))
        history.add(asked[-1], review)
    assert [at for at, each in enumerate(asked) if each == asked[0]] == [0, 3, 6]
    assert len(set(asked[:10])) == len(generators) and asked[10] == asked[1]
    assert history.all()[0].belief == WRONG.belief.id


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_edited_keeps_what_can_be_read(tmp_path, encoding):
    (history := practice.History(tmp_path)).add(FIRST[0], WRONG)
    odd = json.dumps({"format": 1, "at": 1, "generator": [], "right": "no", "belief": None})
    history.path.write_text(f'{history.path.read_text()}{odd}\r\n{{"form', encoding=encoding)
    before = history.path.read_bytes()
    history.add(FIRST[1], WRONG)
    assert practice.missed(FIRST, practice.History(tmp_path).all()) == FIRST[:2]
    assert "cannot be read" in history.problem and history.path.read_bytes().startswith(before)


def test_a_newer_file_is_left_alone_and_the_visit_goes_on(tmp_path):
    (history := practice.History(tmp_path)).path.write_bytes(b'{"format": 2}\n')
    history.add(FIRST[0], WRONG)
    assert history.path.read_bytes() == b'{"format": 2}\n' and "Upgrade" in history.problem
    assert practice.missed(FIRST, history.all()) == FIRST[:1]


def test_a_file_that_cannot_be_written_is_reported(tmp_path):
    (history := practice.History(tmp_path / "gone")).add(FIRST[0], WRONG)
    assert "could not be written" in history.problem and len(history.all()) == 1


def test_of_a_very_long_file_the_latest_answers_count(tmp_path):
    (history := practice.History(tmp_path)).add(FIRST[0], RIGHT)
    history.path.write_bytes(history.path.read_bytes() * 12_000)
    history.add(FIRST[0], WRONG)
    assert practice.missed(FIRST, history.all()) == FIRST[:1] and not history.problem


def test_a_box_reports_each_answer_until_it_is_locked():
    given = []
    box = QuestionBox(CHOICE.shown(), given.append, answer=3)
    options = box.widget.children[1:-1]
    assert [each.description[0] for each in options] == [*"○○○●"]
    options[1].click()
    options[0].click()
    box.lock()
    options[2].click()
    assert given == [1, 0] and options[0].description[0] == "●"


def test_a_box_reports_only_what_is_a_number_and_shows_one_back_as_it_reads_it(monkeypatch):
    monkeypatch.setattr("lab._ui.quizzing.TYPING_SECONDS", 0)
    given = []
    box = QuestionBox(NUMBER.shown(), given.append, answer=1.234)
    _, field, row = box.widget.children

    async def typed(*texts):
        for text in texts:
            field.value = text
        await asyncio.sleep(0.01)

    row.children[0].click()
    asyncio.run(typed("2", "2,7", "2,700"))
    box.show_answer(5)
    box.saved("Saved: 5")
    asyncio.run(typed("many"))
    remark, saved = (each.value for each in row.children[-1].children)
    assert field.continuous_update and given == [1.234, 2700]
    assert "Type a number" in remark and "Saved: 5" in saved


@pytest.mark.slow
@needs_browser
def test_a_learner_reviews_in_jupyterlab_and_misses_are_kept_for_the_next_visit(tmp_path):
    with started_course(tmp_path) as address, chromium() as page:
        skip(tmp_path / "work", THREE)
        jupyter = Lab(page, address)
        jupyter.open("start.ipynb")
        page.get_by_role("link", name="Review", exact=True).click()
        expect(page.get_by_role("heading", name="Review")).to_be_visible()
        jupyter.wait()
        jupyter.menu("Run", "Run All Cells")
        box, seen = page.locator(".rb-review"), []
        for count in range(1, 4):
            expect(box.get_by_role("button", name="Commit")).to_be_visible()
            seen.append(box.locator(".rb-title").inner_text())
            if box.locator("input").count():
                box.locator("input").fill("7")
                page.keyboard.press("Enter")
            else:
                box.locator(".rb-option").first.click()
                box.get_by_role("button", name="Commit").click()
            expect(box).to_contain_text(re.compile(rf"Right so far: \d of {count}\."))
            expect(box.get_by_role("status")).to_contain_text("You said:")
            expect(box.get_by_role("button", name="Next question")).to_be_focused()
            page.keyboard.press("Enter")
        assert len(set(seen)) == 3
        resume = page.locator(".rb-resume")
        expect(resume).to_be_hidden()
        jupyter.menu("Kernel", "Restart Kernel…")
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(resume).to_be_visible()
        expect(box).to_be_hidden()
        jupyter.wait()
        jupyter.menu("Run", "Run All Cells")
        expect(box).to_be_visible()
        expect(box).not_to_contain_text("Right so far")
        expect(box).to_contain_text(re.compile("Questions that will come back: [23]"))
