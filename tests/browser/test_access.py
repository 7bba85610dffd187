"""Our own markup, by axe-core's rules, in both themes and in a narrow window."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from lab import chapters
from lab._lesson.questions import Choice
from tests.chapters.cases.ch01_no_memory import WRONG
from tests.support import notebooks
from tests.support.axe import needs_axe, serious_faults
from tests.support.browser import configure_lab, needs_browser, started_course
from tests.support.notebooks import ONE

pytestmark = [pytest.mark.slow, needs_browser, needs_axe]
OURS = ".rb, .rb-question, .rb-controls, .rb-rest"
# axe needs a background right behind what is scrolled away, and is slow on the editors.
PLAIN = (
    ".jp-Cell { background: var(--jp-layout-color0) !important } .jp-InputArea { display: none }"
)
CUT_OFF = """ours => [...document.querySelectorAll(`:is(${ours}), :is(${ours}) *`)].filter(node => {
    const edge = node.closest(".jp-Cell").getBoundingClientRect().right;
    const scrolls = node.parentElement.closest(".rb-scrolls");
    return node.checkVisibility() && !scrolls && node.getBoundingClientRect().right > edge + 1;
}).map(node => node.outerHTML.slice(0, 150))"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It draws every cell, as axe passes over what is not drawn."""
    configure_lab(folder := tmp_path_factory.mktemp("server"))
    with started_course(folder) as address:
        yield address, folder / "work"


def assert_accessible(chapter):
    """Light and wide, then dark and narrow, with every fold open."""
    page, found = chapter.page, []
    page.add_style_tag(content=PLAIN)
    page.evaluate("document.querySelectorAll('.rb details').forEach(fold => fold.open = true)")
    for theme, width in (("JupyterLab Light", 1280), ("JupyterLab Dark", 400)):
        page.set_viewport_size({"width": 1280, "height": 1000})
        chapter.menu("Settings", "Theme")
        page.locator(".lm-Menu-itemLabel").get_by_text(theme, exact=True).click()
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        resize(chapter, width)

        found += [f"{theme}: {each}" for each in serious_faults(page, OURS)]
    found += [f"cut off: {each}" for each in page.evaluate(CUT_OFF, OURS)]
    assert not found, "\n".join(found)


def resize(chapter, width):
    """With the file browser shut, as it would take most of a narrow window."""
    if chapter.page.locator("#filebrowser").is_visible():
        chapter.page.keyboard.press("ControlOrMeta+b")
    chapter.page.set_viewport_size({"width": width, "height": 1000})
    fits = (
        "width => Math.abs(document.querySelector('#jp-main-dock-panel').offsetWidth - width) < 90"
    )
    chapter.page.wait_for_function(fits, arg=width)


def in_every_state(chapter, name):
    """All of a chapter but its prose: code written, and questions committed, skipped and open."""
    notebook = notebooks.load(chapter.fetch(name).path)
    notebook.metadata.setdefault("readback", {})["revealed"] = True
    if name == ONE:
        for source in (
            notebooks.cell(notebook, "chat").source,
            WRONG["chat"]["replies-not-kept"][0],
        ):
            notebooks.add_code(notebook, f'{source}\nlesson.check("memory", chat)', before="chat")
    for exercise, source in notebooks.solutions(name).items():
        notebooks.cell(notebook, exercise).source = source
    notebook.cells = [each for each in notebook.cells if each.cell_type == "code"]
    notebooks.save(notebook, chapter.path)
    records = notebooks.records(name)
    choice = next(each for each in chapters.load(name).questions if isinstance(each, Choice))
    right = next(option.id for option in choice.options if option.right)
    first, skipped, *rest = sorted(records, key=lambda record: record.question != choice.id)
    closed = [
        replace(first, answer=right),
        replace(skipped, answer=None, how="skipped"),
        *rest[::2],
    ]
    (chapter.folder / f"{name}.answers.jsonl").write_text(notebooks.answers_file(closed))


@pytest.mark.parametrize(
    "name",
    [ONE, *(pytest.param(each, marks=pytest.mark.on_request) for each in chapters.ids()[1:])],
)
def test_a_whole_chapter(chapter, name):
    in_every_state(chapter, name)
    chapter.visit().wait()
    chapter.run_all()
    expect(chapter.notebook.locator(".jupyter-widgets", has_text="Loading widget")).to_have_count(0)
    for part in (".rb-option", ".rb-skipped", ".rb-answer.rb-good", ".rb-check.rb-good"):
        expect(chapter.notebook.locator(part).first).to_be_visible()
    expect(chapter.notebook.get_by_text("Traceback (most recent")).to_have_count(0)
    assert_accessible(chapter)


def test_the_start_page(chapter):
    chapter.open("start.ipynb")
    expect(chapter.notebook.locator(".rb table")).to_be_visible()
    assert_accessible(chapter)


def test_a_chapter_is_worked_in_a_narrow_window(chapter):
    chapter.fetch().visit().wait()
    resize(chapter, 400)
    chapter.answer_until("turn-ten")
    box = chapter.question.get_by_label("Your estimate")
    box.fill("many")
    box.press("Enter")
    expect(chapter.question.get_by_role("alert")).to_contain_text("number")
    assert_accessible(chapter)
    box.fill("30")
    box.press("Enter")
    expect(chapter.cards.last).to_contain_text("You said: 30 tokens")
    chapter.answer("all-ten")
    costs = chapter.cell("cost_slider")
    costs.get_by_role("button", name="More").click()
    expect(costs).to_contain_text("11 turns")
    handle = costs.locator(".noUi-handle").bounding_box()
    chapter.page.mouse.move(handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2)
    chapter.page.mouse.down()
    chapter.page.mouse.move(0, handle["y"], steps=3)
    chapter.page.mouse.up()
    expect(costs.locator(".widget-readout")).to_have_text("2")
