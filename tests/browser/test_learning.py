import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.chapters.cases.ch01_no_memory import WRONG
from tests.support.browser import (
    Lab,
    chromium,
    configure_lab,
    needs_browser,
    started_course,
    wait_for,
)
from tests.support.notebooks import ONE, solution

pytestmark = needs_browser
SLOW_SESSIONS = """
const send = window.fetch;
window.fetch = async (request, ...rest) => {
    if (request.url?.includes("/api/sessions")) await new Promise(go => setTimeout(go, 2000));
    return send(request, ...rest);
};
"""


@pytest.fixture
def lab(tmp_path):
    configure_lab(tmp_path)
    with started_course(tmp_path) as address, chromium() as page:
        yield Lab(page, address)


def test_a_learner_predicts_builds_and_comes_back(lab, tmp_path):
    lab.open("start.ipynb")
    expect(lab.notebook.locator("tr", has_text="No memory")).to_contain_text("Not started")
    lab.notebook.get_by_role("link", name="1. No memory").click()
    expect(lab.notebook.get_by_role("heading", name="1. No memory")).to_be_visible()
    lab.wait()
    lab.run_all()

    question = lab.cell('ask("second-call")')
    question.get_by_role("button", name="Commit").click()
    expect(question).to_contain_text("Pick an option first")
    question.get_by_role("button", name="learns as you talk").click()
    expect(question).not_to_contain_text("in training")
    question.get_by_role("button", name="Commit").click()
    expect(question).to_contain_text("Not this time Models do learn from text, but in training")

    spin = lab.cell("Lady Lovelace").locator(".jp-OutputArea")
    expect(spin).to_contain_text("model: I don't know your name.")
    expect(lab.cell('check("memory"').locator(".rb-check")).to_contain_text("Not tried yet")

    lab.run("def chat(", WRONG["chat"]["replies-not-kept"][0])
    card = lab.run('check("memory"')
    expect(card).to_contain_text("The model's replies are not kept.")
    expect(card.locator(".rb-differs").first).to_contain_text('assistant -> "Noted."')

    lab.run("def chat(", solution())
    for check in ("memory", "role-tagging", "shared-list"):
        expect(lab.run(f'check("{check}"')).to_contain_text("Passed")

    lab.save()
    lab.restart_kernel()
    lab.open(f"{ONE}.ipynb")
    expect(question).to_contain_text("You said: Ada, because the model learns as you talk")
    expect(question).not_to_contain_text("Error displaying widget")
    lab.open("start.ipynb")
    expect(lab.run("lab.progress()").locator("tr", has_text="No memory")).to_contain_text(
        "1 of 83 of 3"
    )

    # The notebook alone, in a folder with no answers file, still knows after Run All.
    (tmp_path / "work" / "elsewhere").mkdir()
    shutil.copy(tmp_path / "work" / f"{ONE}.ipynb", tmp_path / "work" / "elsewhere" / "mine.ipynb")
    lab.open("elsewhere/mine.ipynb")
    lab.run("lab.lesson(")
    expect(lab.run('ask("second-call")')).to_contain_text("You said: Ada, because the model learns")
    assert "learned" in (tmp_path / "work" / "elsewhere" / f"{ONE}.answers.jsonl").read_text()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="types into a Unix shell")
def test_the_terminal_has_the_readback_command(lab, tmp_path):
    lab.open("start.ipynb")
    lab.page.keyboard.press("ControlOrMeta+Shift+L")
    lab.page.locator(".jp-LauncherCard", has_text="Terminal").click()
    lab.page.locator(".xterm-screen").click()
    lab.page.keyboard.type("readback --version > said 2>&1; mv said done\n")
    wait_for((tmp_path / "work" / "done").exists)
    assert "readback, version" in (tmp_path / "work" / "done").read_text()


@pytest.mark.slow
def test_every_kind_of_control_works_by_keyboard(lab):
    keys = lab.page.keyboard

    def press(cell, name, key="Space"):
        """Tab from the cell itself to a control, as someone without a mouse would."""
        target = cell.get_by_role("button", name=name).or_(cell.get_by_label(name)).first
        expect(target).to_be_visible()
        cell.focus()
        for _ in range(15):
            keys.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return keys.press(key)
        raise AssertionError(f"Tab never reached {name!r}")

    lab.open(f"{ONE}.ipynb")
    lab.run_all()

    choice = lab.cell('ask("second-call")')
    press(choice, "does not hold")
    expect(choice.get_by_role("button", name="does not hold")).to_contain_text("●")
    press(choice, "Commit")
    expect(choice).to_contain_text("✓ Right")

    order = lab.cell('ask("one-turn")')
    for place, step in enumerate(
        ["user's message to", "Send the whole", "reply to", "Wait for"], 1
    ):
        press(order, step)
        expect(order.get_by_role("button", name=step)).to_contain_text(f"{place}.")
    press(order, "Commit")
    expect(order).to_contain_text("✓ Right")

    estimate = lab.cell('ask("turn-ten")')
    press(estimate, "Your estimate", "3")
    keys.type("0")
    press(estimate, "Commit")
    expect(estimate).to_contain_text("You said: 30 tokens")

    costs = lab.cell("cost_slider")
    press(costs, "More")
    expect(costs).to_contain_text("11 turns")
    frames = lab.cell("slow_motion")
    press(frames, "Next")
    expect(frames).to_contain_text("Turn 1. The user's message")


@pytest.mark.slow
def test_a_text_box_and_a_switch_redraw_their_pictures_after_a_slow_start(lab):
    """As on a busy Hub. Cells that are run between asking for a kernel and getting it are lost."""
    lab.page.add_init_script(SLOW_SESSIONS)
    lab.open("05-forgetting-and-failing.ipynb")
    expect(lab.notebook.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")  # Asked for.
    lab.run_all()
    draft = lab.cell("notice_box")
    draft.get_by_label("Draft").press_sequentially("We send it all.")
    expect(draft).to_contain_text("4 of 80 words")
    ways = lab.cell("ways_to_forget")
    ways.get_by_role("button", name="Edit both sides").click()
    expect(ways).to_contain_text("[redacted]")
