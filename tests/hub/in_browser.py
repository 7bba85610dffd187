"""A chapter's whole cycle on a Hub, as its people go through it in Chromium."""

from itertools import product

import requests
from playwright.sync_api import expect

from readback.desk.routes import ACTS, PAGES
from tests.support.browser import Lab, wait_for
from tests.support.hub import localhost_names
from tests.support.notebooks import ONE

COMMENT = "Say what it costs, <b>too</b>."
DRAW_EVERY_CELL = (
    "d=.jupyter/lab/user-settings/@jupyterlab/notebook-extension; mkdir -p $d; "
    """echo '{"windowingMode": "none"}' > $d/tracker.jupyterlab-settings"""
)


def log_in(browser, room, account, password=None, to="/hub/"):
    page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
    page.set_default_timeout(60_000)
    page.goto(room.address + to)
    page.get_by_label("Username").fill(account)
    page.get_by_label("Password").fill(password or room.passwords()[account])
    page.get_by_role("button", name="Sign in").click()
    return page


class Staff(Lab):
    def __init__(self, browser, room, account):
        super().__init__(log_in(browser, room, account, to="/services/formgrader/"), room.desk)
        self.room = room
        self.page.locator(".jp-LauncherCard", has_text="Terminal").click()
        self.terminal = self.page.locator(".jp-Terminal")
        expect(self.terminal.locator(".xterm-screen")).to_be_visible()

    def type(self, command):
        """Run a command in JupyterLab's terminal, and return what it printed."""
        done = self.room.course / "typed.txt"
        done.unlink(missing_ok=True)
        self.page.locator(".lm-TabBar-tab", has_text=f"{self.room.grader}@").click()
        self.terminal.click()
        self.page.keyboard.type(f"{command} > typing.txt 2>&1; mv typing.txt typed.txt\n")
        wait_for(done.exists)
        return done.read_text()

    def mark(self, name, points):
        self.menu("Nbgrader", "Formgrader")
        frame = self.page.frame_locator("iframe:visible")
        frame.get_by_role("link", name="Manual Grading").click()
        frame.get_by_role("link", name=ONE).click()
        expect(frame.get_by_role("columnheader", name="Notebook ID")).to_be_visible()
        frame.locator("#main-table").get_by_role("link", name=ONE).click()
        rows = frame.locator("#main-table tr", has_text=name)
        page = self.page.context.new_page()
        page.goto(rows.locator("a").last.evaluate("link => link.href"))
        page.wait_for_load_state("networkidle")
        for field, text in (("input#explain", str(points)), ("#explain-comment", COMMENT)):
            with page.expect_response(lambda reply: reply.request.method in ("PUT", "PATCH")):
                page.locator(field).fill(text)
                page.keyboard.press("Tab")
        page.close()

    def change_mark_at_the_desk(self, account):
        """It has the formgrader's mark and comment, and knows the marker by their login."""
        page = self.page.context.new_page()
        desk = f"{self.address}/readback"
        page.goto(f"{desk}/students")
        roster = {"name": "r.csv", "mimeType": "text/csv", "buffer": b"no header"}
        page.get_by_label("Roster").set_input_files(roster)
        page.get_by_role("button", name="Import the roster").click()
        expect(page.get_by_role("alert")).to_contain_text("r.csv has no column of ids")
        page.goto(f"{desk}/chapter?chapter=1")
        page.get_by_label("Unchanged work too").check()
        page.get_by_role("button", name="Grade", exact=True).click()
        expect(page.locator("main")).to_contain_text("2 graded, 0 unchanged")
        page.goto(f"{desk}/answers?chapter=1&question=explain")
        page.get_by_role("link", name="The app resends").click()
        expect(page.locator("#score")).to_have_text("1 of 3")
        expect(page.locator("textarea")).to_have_value(COMMENT)
        for key in ("0", "1", "2", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#saved")).to_contain_text("Saved: 2 of 3")
        page.goto(f"{desk}/answers?chapter=1&question=explain")
        expect(page.get_by_role("cell", name=account)).to_be_visible()
        page.close()


def refused_at_the_desk(page, room, account):
    """With the student's own cookies and token, at the staff's server and at their own."""
    page.goto(f"{room.server(account)}/lab")
    token = page.locator("#jupyter-config-data").evaluate("n => JSON.parse(n.textContent).token")
    routes = [*product(["GET"], PAGES), *product(["POST"], ACTS), ("PUT", "upload?field=roster")]
    with localhost_names(), requests.Session() as web:
        web.trust_env = False
        for each in page.context.cookies():
            web.cookies.set(each["name"], each["value"], domain=each["domain"], path=each["path"])
        assert token and web.get(f"{room.server(account)}/readback/").status_code == 404
        for (method, name), headers in product(routes, ({}, {"Authorization": f"token {token}"})):
            reply = web.request(method, f"{room.desk}/readback/{name}", headers=headers)
            assert reply.status_code == 403, (name, reply.status_code)
