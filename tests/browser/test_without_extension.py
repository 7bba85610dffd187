"""A chapter that is reopened where the extension is not installed."""

import pytest
from playwright.sync_api import expect

from tests.support import notebooks
from tests.support.browser import needs_browser
from tests.support.pages import end_kernels

pytestmark = [pytest.mark.slow, needs_browser]
ADVICE = "outputs => outputs.map(output => getComputedStyle(output, '::before').content)"


@pytest.mark.parametrize("name", ["05-forgetting-and-failing", "06-the-window"])
def test_the_advice_on_a_dead_control_brings_it_back(chapter, name):
    chapter.page.route("**/extensions/readback-unroll/**", lambda route: route.abort())
    notebook = notebooks.load(chapter.fetch(name).path)
    notebook.cells = [each for each in notebook.cells if each.cell_type == "code"]
    notebooks.save(notebook, chapter.path)
    all_but_one = notebooks.answers_file(notebooks.records(name)[:-1])
    (chapter.folder / f"{name}.answers.jsonl").write_text(all_but_one)
    chapter.visit().wait()
    chapter.run_all()
    expect(chapter.notebook.locator(".rb-chapter")).to_have_count(0)
    alive = chapter.notebook.locator(".rb-controls, .rb-question")
    expect(chapter.notebook.locator(".rb-question")).to_have_count(1)
    count = alive.count()
    assert count > 1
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
