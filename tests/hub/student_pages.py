"""A student on a Hub, in Chromium."""

import os

from playwright.sync_api import expect

from tests.hub.in_browser import log_in
from tests.support.axe import serious_faults
from tests.support.browser import Lab
from tests.support.notebooks import ONE, solution

TOO_WIDE = """ours => [...document.querySelectorAll(ours)]
    .filter(node => node.checkVisibility() && node.scrollWidth > node.clientWidth + 1).length"""


def shoot(page, name):
    if folder := os.environ.get("READBACK_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


class Student(Lab):
    def __init__(self, browser, room, account):
        super().__init__(log_in(browser, room, account), room.server(account))
        self.course = self.page.locator("#readback-course")
        self.result = self.page.locator(".rb-result:visible").last
        self.dialog = self.page.get_by_role("dialog")
        expect(self.course.get_by_role("heading", name=room.name)).to_be_visible()

    def tab(self, words):
        self.page.locator(".lm-TabBar-tab", has_text=words).last.click()

    def row(self, chapter=ONE):
        return self.course.locator(f"[data-chapter='{chapter}']")

    def hand_in(self):
        self.notebook.get_by_role("button", name="Hand in").click()

    def agree(self, *words):
        for each in words:
            expect(self.dialog).to_contain_text(each)
        self.dialog.get_by_role("button", name="Hand in").click()

    @property
    def result_page(self):
        return self.result.frame_locator("iframe").locator("main")

    def assert_accessible(self, name, ours=".rb-course"):
        shoot(self.page, name)
        assert serious_faults(self.page, ours) == []
        assert self.page.evaluate(TOO_WIDE, ours) == 0

    def assignments(self):
        self.menu("Nbgrader", "Assignment List")

    def fetch(self):
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text("Nbgrader").click()
        expect(self.page.locator(".lm-Menu-itemLabel:visible")).to_have_text(["Assignment List"])
        self.page.locator(".lm-Menu-itemLabel:visible").click()
        self.page.get_by_role("button", name="Fetch", exact=True).click()
        fetched = self.page.locator("#fetched_assignments_list")
        fetched.get_by_role("button", name=ONE).or_(fetched.locator("a.collapsed")).first.click()
        fetched.locator(".list_item a:not([data-bs-toggle])", has_text=ONE).last.click()
        self.wait()

    def predict(self):
        question = self.cell('ask("second-call")')
        question.get_by_role("button", name="learns as you talk").click()
        question.get_by_role("button", name="Commit").click()
        expect(question).to_contain_text("Not this time")

    def write(self, text, in_place_of="YOUR ANSWER HERE"):
        answer = self.notebook.locator(".jp-MarkdownCell", has_text=in_place_of).last
        answer.dblclick()
        self.notebook.locator(".jp-MarkdownCell.jp-mod-active .cm-content").fill(text)

    def work(self):
        self.predict()
        self.reveal()
        self.run_all()
        self.run("def chat(", solution())
        expect(self.run('check("memory"')).to_contain_text("Passed")
        self.write("A first draft.")
        self.save()

    def validate_and_submit(self):
        """With an answer that is not saved yet."""
        self.notebook.locator(".jp-Toolbar").get_by_text("Validate").click()
        failed = self.page.locator(".jp-Dialog").get_by_text("The following cell failed")
        expect(failed).to_have_count(1)  # She has committed one prediction of eight.
        expect(self.page.locator(".jp-Dialog")).to_contain_text("glued_chat")  # Still open.
        self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.write("The app resends the whole list.", in_place_of="A first draft.")
        self.assignments()
        self.page.get_by_role("button", name="Submit", exact=True).click()
        expect(self.result_page).to_contain_text("The app resends the whole list.")
        expect(self.page.get_by_role("button", name="Fetch Feedback")).to_be_visible()
        self.page.locator(".lm-TabBar-tab", has_text="Result").locator(
            ".lm-TabBar-tabCloseIcon"
        ).click()

    def feedback(self):
        self.page.get_by_role("button", name="Fetch Feedback").click()
        self.page.get_by_text("view feedback").last.click()
        self.page.locator(".jp-DirListing-item", has_text=f"{ONE}.html").dblclick()
        return self.page.frame_locator(".jp-HTMLViewer iframe").locator("main")
