"""The desk's Canvas buttons, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.canvas.classroom import ADA, BO, CY
from tests.canvas.server import TOKEN as CANVAS_TOKEN
from tests.desk.test_in_browser import is_accessible, needs_axe
from tests.support.browser import TOKEN, chromium, needs_browser
from tests.support.desk import open_desk

pytestmark = [pytest.mark.slow, needs_browser, needs_axe]


def test_a_chapter_goes_from_canvas_and_back(linked, canvas, school, monkeypatch):
    monkeypatch.delenv("CANVAS_TOKEN")
    school.grade(BO, 5)
    with open_desk(linked.root) as address, chromium(1100, 900) as page:

        def press(button, words, on=None):
            if on:
                page.goto(f"{address}/readback/{on}&token={TOKEN}")
            page.get_by_role("button", name=button, exact=True).click()
            expect(page.locator("main")).to_contain_text(words, timeout=120_000)
            assert CANVAS_TOKEN not in page.content()

        press("Import from Canvas", "Paste it under “Canvas token”", on="students?")
        page.goto(f"{address}/readback/students")
        page.get_by_label("Canvas token").fill(CANVAS_TOKEN)
        press("Use this token", "The token opens A made-up course")
        colleague = page.context.browser.new_context().new_page()
        colleague.goto(f"{address}/readback/students?token={TOKEN}")
        colleague.get_by_role("button", name="Forget it").click()
        expect(colleague.locator("main")).to_contain_text("has forgotten")
        colleague.get_by_role("button", name="Import from Canvas").click()
        expect(colleague.locator("main")).to_contain_text("There is no token")
        press("Import from Canvas", "5 students: 5 new")
        press("Push to Canvas…", "Nothing is graded yet", on="chapter?chapter=1")
        press("Pull from Canvas", "4 with new work", on="chapter?chapter=1")
        press("Grade", "4 graded", on="chapter?chapter=1")
        press("Push to Canvas…", "which has 5 where we have 0", on="chapter?chapter=1")
        assert is_accessible(page) and not canvas.served["update"]
        page.get_by_label("Overwrite bo").check()
        press("Preview again", "This overwrites a change made in Canvas")
        shown = page.url
        press("Send 3 changes to Canvas", "Canvas took the marks and feedback of 3")
        page.goto(shown)
        press("Send 3 changes to Canvas", "nothing was sent")
        press("Forget it", "has forgotten", on="students?")
        press("Import from Canvas", "There is no token")
    assert [school.score(user) for user in (ADA, BO, CY)] == [14, 0, 14]
    assert canvas.served["update"] == 3
    assert CANVAS_TOKEN not in (linked.root / "server.log").read_text()
