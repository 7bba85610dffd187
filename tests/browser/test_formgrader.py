import sys

import pytest
from playwright.sync_api import expect

from readback.course import Course
from tests.grading.faults import FAULTS, PARTLY
from tests.support import notebooks
from tests.support.browser import TOKEN, chromium, free_port, needs_browser, serving
from tests.support.courses import feedback, grade, submit, totals
from tests.support.notebooks import ONE

MARKUP = "</pre><script>window.hit = 1</script><img src=x onerror='window.hit = 1'> It resends."


@needs_browser
@pytest.mark.slow
def test_the_button_grades_a_damaged_notebook_and_a_hand_mark_reaches_feedback(course):
    work = FAULTS["solution pasted twice"].build(PARTLY)
    notebooks.cell(work, "explain").source = MARKUP
    submit(course, "first", notebooks.handout())
    grade(course)
    submit(course, "second", work)
    port = free_port()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"]
    with serving(command, port, course) as address, chromium() as page:
        page.goto(f"{address}/lab?token={TOKEN}")
        page.goto(f"{address}/formgrader/manage_submissions/{ONE}?token={TOKEN}")
        page.locator("tr", has_text="second").locator("td.autograde a").click()
        expect(page.locator("#success-modal")).to_be_visible()
        assert totals(course)["second"] == 4

        with Course(course).gradebook() as gradebook:
            submission = gradebook.find_submission_notebook(ONE, ONE, "second").id
        page.goto(f"{address}/formgrader/submissions/{submission}/?token={TOKEN}")
        expect(page.get_by_text(MARKUP)).to_be_visible()
        expect(page.get_by_text("Marking guide")).to_be_visible()
        assert page.evaluate("window.hit") is None
        page.wait_for_load_state("networkidle")
        with page.expect_response(lambda reply: reply.request.method in ("PUT", "PATCH")):
            page.locator("input#explain").fill("2")
            page.keyboard.press("Tab")
    grade(course)
    assert "6 of 12 points" in feedback(course, "second")
