import sys

import pytest
from playwright.sync_api import expect

from readback.course.folder import Course
from readback.gradebook.enrolling import enrol
from readback.gradebook.people import Person
from tests.grading.faults import FAULTS, PARTLY
from tests.support import notebooks
from tests.support.browser import TOKEN, chromium, free_port, needs_browser, serving
from tests.support.courses import feedback, grade, open_gradebook, submit, totals
from tests.support.notebooks import ONE

MARKUP = "</pre><script>window.hit = 1</script><img src=x onerror='window.hit = 1'> It resends."


@needs_browser
@pytest.mark.slow
def test_the_button_grades_a_damaged_notebook_and_a_hand_mark_reaches_feedback(course):
    work = FAULTS["solution pasted twice"].build(PARTLY)
    notebooks.cell(work, "explain").source = MARKUP
    printing = f"def chat(model, messages, text):\n    print({MARKUP!r})"
    submit(course, "printer", notebooks.handout(chat=printing))
    enrol(Course(course), [Person(each, MARKUP, MARKUP) for each in ("second", "printer")])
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

        with open_gradebook(course) as gradebook:
            ids = [
                gradebook.find_submission_notebook(ONE, ONE, s).id for s in ("printer", "second")
            ]
        lists = [f"manage_submissions/{ONE}", "manage_students", f"gradebook/{ONE}/{ONE}"]
        for path in (*lists, *(f"submissions/{each}/" for each in ids)):
            page.goto(f"{address}/formgrader/{path}?token={TOKEN}", wait_until="networkidle")
            expect(page.locator("body"), path).to_contain_text(MARKUP)
            assert page.evaluate("window.hit") is None, path
        expect(page.get_by_text(MARKUP, exact=True)).to_be_visible()
        expect(page.get_by_text("Marking guide")).to_be_visible()
        with page.expect_response(lambda reply: reply.request.method in ("PUT", "PATCH")):
            page.locator("input#explain").fill("2")
            page.keyboard.press("Tab")
    grade(course)
    assert "6 of 12 points" in feedback(course, "second")
