"""A chapter that is reopened where the extension is not installed."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import needs_browser
from tests.support.pages import end_kernels

pytestmark = [pytest.mark.slow, needs_browser]
ADVICE = "outputs => outputs.map(output => getComputedStyle(output, '::before').content)"


@pytest.mark.parametrize("name", ["05-forgetting-and-failing", "06-the-window"])
def test_the_advice_on_a_dead_control_brings_it_back(chapter, name):
    chapter.page.route("**/extensions/readback-unroll/**", lambda route: route.abort())
    chapter.fetch(name).visit().wait()
    chapter.run_all()
    expect(chapter.notebook.locator(".rb-chapter")).to_have_count(0)
    for question in chapter.places:
        chapter.answer(question, "Skip")
    chapter.run_all()
    alive = chapter.notebook.locator(".rb-controls, .rb-question")
    expect(chapter.notebook.locator(".rb-question")).to_have_count(len(chapter.places))
    count = alive.count()
    assert count > len(chapter.places)
    chapter.save()
    chapter.page.goto("about:blank")
    end_kernels(chapter.address)

    chapter.visit().wait()
    dead = chapter.notebook.get_by_text("model not found")
    expect(dead).to_have_count(count)
    expect(dead.locator("visible=true")).to_have_count(0)
    assert all("Run → Run All Cells" in each for each in dead.evaluate_all(ADVICE))
    chapter.run_all()
    expect(alive).to_have_count(count)
    expect(chapter.notebook.get_by_text("NameError")).to_have_count(0)
