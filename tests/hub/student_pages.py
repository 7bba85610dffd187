"""A student on a Hub, in Chromium."""

from playwright.sync_api import expect

from tests.hub.in_browser import log_in
from tests.support.browser import Lab
from tests.support.notebooks import ONE, solution


class Student(Lab):
    def __init__(self, browser, room, account):
        super().__init__(log_in(browser, room, account), f"{room.address}/user/{account}")
        expect(self.page.locator(".jp-Launcher")).to_be_visible()

    def assignments(self):
        self.menu("Nbgrader", "Assignment List")

    def fetch(self):
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text("Nbgrader").click()
        expect(self.page.locator(".lm-Menu-itemLabel:visible")).to_have_text(["Assignment List"])
        self.page.keyboard.press("Escape")
        self.page.locator(".jp-Launcher").click(position={"x": 5, "y": 5})
        self.assignments()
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

    def work(self):
        self.predict()
        self.reveal()
        self.run_all()
        self.run("def chat(", solution())
        expect(self.run('check("memory"')).to_contain_text("Passed")
        answer = self.notebook.locator(".jp-MarkdownCell", has_text="YOUR ANSWER HERE").last
        answer.dblclick()
        answer.locator(".cm-content").fill("The app resends the whole list.")
        self.save()

    def validate_and_submit(self):
        self.notebook.locator(".jp-Toolbar").get_by_text("Validate").click()
        failed = self.page.locator(".jp-Dialog").get_by_text("The following cell failed")
        expect(failed).to_have_count(1)  # She has committed one prediction of eight.
        expect(self.page.locator(".jp-Dialog")).to_contain_text("glued_chat")  # Still open.
        self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.assignments()
        self.page.get_by_role("button", name="Submit", exact=True).click()
        expect(self.page.get_by_role("button", name="Fetch Feedback")).to_be_visible()

    def feedback(self):
        self.page.get_by_role("button", name="Fetch Feedback").click()
        self.page.get_by_text("view feedback").last.click()
        self.page.locator(".jp-DirListing-item", has_text=f"{ONE}.html").dblclick()
        return self.page.frame_locator(".jp-HTMLViewer iframe").locator("main")
