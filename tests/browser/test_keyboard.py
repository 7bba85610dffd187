"""A whole chapter with no mouse."""

import pytest
from playwright.sync_api import expect

from lab import chapters
from lab._lesson.questions import Choice, Estimate
from tests.support.browser import needs_browser
from tests.support.notebooks import ONE

pytestmark = [needs_browser, pytest.mark.slow]


def step_to(chapter, index):
    """Shift+Enter, a cell at a time, and at least once."""
    start = int(chapter.active.get_attribute("data-windowed-list-index"))
    for at in range(min(start + 1, index), index + 1):
        chapter.page.keyboard.press("Shift+Enter")
        chapter.at(at).and_(chapter.active).wait_for()


@pytest.mark.parametrize(("name", "width"), [(ONE, 1280), ("02-roles", 420)])
def test_shift_enter_arrows_and_enter_work_a_whole_chapter(chapter, name, width):
    keys, questions = chapter.page.keyboard, chapters.load(name).question_by_id
    chapter.page.set_viewport_size({"width": width, "height": 720})
    chapter.fetch(name).visit("notebooks" if width < 600 else "lab/tree")
    chapter.assert_ends_at(next(iter(chapter.places)))
    for question, index in chapter.places.items():
        step_to(chapter, index)
        cell = chapter.at(index)
        focused = cell.locator(".rb-question :focus")
        expect(focused).to_be_in_viewport()
        expect(cell.locator(".rb-commit")).to_be_in_viewport()
        if isinstance(questions[question], Estimate):
            keys.type("42")
            said = "42"
        elif isinstance(questions[question], Choice):
            keys.press("ArrowDown")
            expect(focused).to_contain_text("●")
            said = focused.inner_text().strip("● ")
        else:
            said = focused.inner_text().strip("○ ")
            for place in range(1, len(questions[question].steps) + 1):
                keys.press("ArrowDown" if place > 1 else "Shift")
                keys.press("Enter")
                expect(focused).to_contain_text(f"{place}.")
        keys.press("Enter")
        expect(cell.locator(".rb-answer")).to_contain_text(said)
        expect(cell.locator(".rb-answer")).to_be_in_viewport()
        expect(chapter.at(index + 1)).to_be_focused()
    assert chapter.stored() == [(question, "first") for question in chapter.places]
    assert chapter.page.evaluate("document.documentElement.scrollWidth") <= width

    control = chapter.notebook.locator(".jp-Cell:has(.rb-controls button)").first
    before = control.inner_text()
    control.locator(".rb-controls button:enabled").last.focus()
    keys.press("Enter")
    expect(control).not_to_have_text(before, use_inner_text=True)
