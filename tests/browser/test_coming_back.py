"""However a learner comes back, their answers and code are there and the controls are alive."""

import shutil

import pytest
from playwright.sync_api import expect

from lab import chapters
from tests.support import notebooks
from tests.support.browser import chromium, needs_browser, started_course
from tests.support.notebooks import solution
from tests.support.pages import Chapter

pytestmark = [needs_browser, pytest.mark.slow]
OPEN, NEXT = "no-replies", "turn-ten"
CONTROLS = ".rb-controls:visible"


def begin(chapter):
    """Get as far as the question after the exercise, and save."""
    chapter.fetch().visit().answer_until(OPEN)
    chapter.run("def chat(", solution() + "\n# Mine.")
    chapter.save()
    return chapter


def assert_goes_on(chapter):
    chapter.assert_ends_at(OPEN)
    answered = list(chapter.places).index(OPEN)
    expect(chapter.cards).to_have_count(answered)
    expect(chapter.cell("def chat(")).to_contain_text("# Mine.")
    expect(chapter.notebook).not_to_contain_text("model not found")
    frames = chapter.cell("slow_motion")
    before = frames.inner_text()
    frames.get_by_role("button", name="Next").click()
    expect(frames).not_to_have_text(before, use_inner_text=True)
    chapter.answer(OPEN)
    chapter.assert_ends_at(NEXT)
    chapter.run("def chat(")
    expect(chapter.run('check("memory"')).to_contain_text("Passed")
    assert chapter.stored() == [(name, "first") for name in list(chapter.places)[: answered + 1]]


def reload(chapter):
    chapter.page.reload()


def restart_the_kernel(chapter):
    chapter.restart_kernel()


def clear_the_outputs(chapter):
    chapter.menu("Edit", "Clear Outputs of All Cells")


def clear_the_outputs_and_reload(chapter):
    clear_the_outputs(chapter)
    chapter.save()
    reload(chapter)


def rename(chapter):
    chapter.menu("File", "Rename Notebook…")
    chapter.page.get_by_role("dialog").get_by_role("textbox").fill("my copy (2).ipynb")
    chapter.page.get_by_role("dialog").get_by_role("button", name="Rename").click()
    expect(chapter.page.locator(".lm-TabBar-tab", has_text="my copy (2)")).to_be_visible()
    chapter.path = chapter.path.with_name("my copy (2).ipynb")
    chapter.visit()


def take_the_notebook_alone_elsewhere(chapter):
    chapter.folder /= "elsewhere"
    chapter.folder.mkdir()
    chapter.path = chapter.folder / shutil.copy(chapter.path, chapter.folder)
    chapter.visit()


@pytest.mark.parametrize(
    "leave",
    [
        reload,
        restart_the_kernel,
        clear_the_outputs,
        clear_the_outputs_and_reload,
        rename,
        take_the_notebook_alone_elsewhere,
    ],
)
def test_a_learner_goes_on_where_they_left_off(chapter, leave):
    leave(begin(chapter))
    assert_goes_on(chapter)


def test_also_after_the_server_was_restarted(tmp_path):
    with started_course(tmp_path) as address, chromium() as page:
        chapter = begin(Chapter(page, address, tmp_path / "work", "mine"))
    with started_course(tmp_path) as address, chromium() as page:
        chapter = chapter.in_tab(page, address).visit()
        expect(chapter.at(chapter.places[OPEN])).to_be_in_viewport()
        assert_goes_on(chapter)


def test_a_commit_that_was_never_saved_survives_a_reload(chapter):
    first, second, *_ = chapter.fetch().visit().places
    chapter.answer(first)
    chapter.visit().assert_ends_at(second)
    expect(chapter.cards).to_contain_text("You said")


def test_two_tabs_keep_in_step_and_the_first_commit_counts(chapter):
    begin(chapter)
    other = chapter.in_tab(chapter.page.context.new_page()).visit("lab/workspaces/other/tree")
    assert_goes_on(other)
    chapter.assert_ends_at(NEXT)
    chapter.answer(NEXT)
    expect(other.at(other.places[NEXT])).to_contain_text("You said: 7")
    expect(chapter.cell("def chat(")).to_contain_text("# Mine.")
    assert [name for name, _ in chapter.stored()].count(NEXT) == 1


@pytest.mark.parametrize("name", chapters.ids())
def test_every_control_of_a_finished_chapter_is_alive_on_opening(chapter, name):
    finished = notebooks.load(chapter.fetch(name).path)
    for exercise, source in notebooks.solutions(name).items():
        notebooks.cell(finished, exercise).source = source
    answers = chapter.folder / f"{name}.answers.jsonl"
    answers.write_text(notebooks.answers_file(notebooks.records(name)))
    notebooks.save(notebooks.execute(finished, chapter.folder), chapter.path)
    controls = [
        at
        for at, cell in enumerate(finished.cells)
        if any(
            "widget-view" in kind for out in cell.get("outputs", []) for kind in out.get("data", {})
        )
    ]
    assert controls
    chapter.visit()
    expect(chapter.cards).to_have_count(len(chapter.places))
    for at in controls:
        expect(chapter.at(at).locator(CONTROLS).first).to_be_visible()
    assert notebooks.load(chapter.path) == finished
