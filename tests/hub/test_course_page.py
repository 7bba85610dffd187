"""Students who have read no docs, on a real Hub: a chapter, a regrade and a quiz."""

import csv
import io
import json
import signal
import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.hub.in_browser import DRAW_EVERY_CELL, log_in
from tests.hub.one_user import process_of
from tests.hub.student_pages import Student, shoot
from tests.support.browser import chromium, needs_browser, wait_for
from tests.support.hub import classroom
from tests.support.notebooks import ONE, solution
from tests.support.service import direct

pytestmark = [pytest.mark.slow, needs_browser]
REASON = "I <b>did</b> say that it is resent."
DARK = (
    "d=.jupyter/lab/user-settings/@jupyterlab/apputils-extension; mkdir -p $d; "
    """echo '{"theme": "JupyterLab Dark"}' > $d/themes.jupyterlab-settings"""
)


class Class:
    """Made-up: Kim teaches Ada, and Bo, who has the dark theme."""

    def __init__(self, room, browser):
        self.room, self.names = room, {n: f"{room.name}-{n}" for n in ("kim", "ada", "bo")}
        self.ada, self.bo = (Student(browser, room, self.names[n]) for n in ("ada", "bo"))
        self.desk = log_in(browser, room, self.names["kim"])
        expect(self.desk.get_by_role("heading", name="What needs doing")).to_be_visible()

    def visit(self, page):
        self.desk.goto(f"{self.room.desk}/readback/{page}")

    def press(self, name, then):
        self.desk.get_by_role("button", name=name, exact=True).click()
        expect(self.desk.locator("main")).to_contain_text(then)

    def staff(self, command):
        return self.room.shell(self.room.grader, command).stdout

    def exported(self, who):
        """Empty while nothing is graded."""
        text = self.staff("readback export >&2 && cat grades.csv || true")
        rows = csv.DictReader(io.StringIO(text))
        return next((row for row in rows if self.names[who] in row.values()), {})

    def restart_the_service(self):
        (service,) = process_of(self.room.grader, "serve")
        service.kill()


@pytest.fixture(scope="module")
def people(installed):
    with classroom(installed) as room:
        rows = [f"{room.name}-{row}" for row in ("kim,Kim,instructor", "ada,Ada,", "bo,Bo,")]
        room.setup(rows, "--yes")
        room.shell(room.grader, "echo 'c.Readback.late_percent_per_day = 10' >> nbgrader_config.py")
        with room.running(), chromium() as page:
            room.shell(f"{room.name}-ada", DRAW_EVERY_CELL)
            room.shell(f"{room.name}-bo", DARK)
            yield Class(room, page.context.browser)


def test_from_login_to_the_answer_to_a_regrade(people):
    ada, desk = people.ada, people.desk
    expect(ada.course).to_contain_text("Nothing is released yet")
    people.visit("chapter?chapter=1")
    desk.get_by_label("Attempts", exact=True).fill("2")
    people.press("Set these", "Attempts: 2")
    desk.get_by_label("Deadline", exact=True).fill("2099-03-01 12:00 UTC")
    people.press("Release", "is released")
    expect(ada.course.get_by_role("heading", name="Next: 1. No memory")).to_be_visible()
    ada.assert_accessible("page-released")
    ada.course.get_by_role("button", name="Start").click()
    ada.wait()
    ada.predict()
    for place in (ada.notebook, ada.dialog):
        place.get_by_role("button", name="Show everything").click()
    expect(ada.notebook.locator(".rb-hidden")).to_have_count(0)
    ada.cell("def chat(").locator(".cm-content").fill(solution())
    ada.write("It all goes again.")
    ada.hand_in()
    expect(ada.result_page).to_contain_text("7.25 of 12 points")
    shoot(ada.page, "hand-in")
    assert people.exported("ada")[ONE] == "7.25"

    ada.page.reload()
    ada.wait()
    ada.hand_in()
    expect(ada.result).to_contain_text("no attempt is used")
    expect(ada.result).to_contain_text("used 1 of 2 attempts")
    across_a_deadline(people)

    people.visit("mark?chapter=1&question=explain")
    desk.get_by_role("checkbox").and_(desk.locator("[name=tick]")).first.check()
    desk.keyboard.press("Enter")
    expect(desk.locator("#saved")).to_contain_text("1 of 3")
    people.visit("chapter?chapter=1")
    people.press("Return the feedback", "can now fetch")
    expect(ada.row()).to_contain_text("8.25 of 12 Returned")
    asks_for_a_regrade(people)
    people.restart_the_service()
    ada.page.reload()
    ada.tab("Course page")
    expect(ada.course).to_contain_text("Your total so far: 10.25 of 12 points")
    assert people.exported("ada")[ONE] == "10.25"
    ada.assert_accessible("page-returned")

    bo = people.bo
    expect(bo.row()).to_contain_text("0 of 12 Missing")
    bo.page.set_viewport_size({"width": 390, "height": 800})
    expect(bo.page.locator("#jp-left-stack")).to_be_hidden()
    bo.assert_accessible("page-phone")
    bo.page.set_viewport_size({"width": 1280, "height": 900})
    a_hung_service_stalls_nothing(people)


def across_a_deadline(people):
    """The page was drawn before it, and is asked before it has heard of it."""
    ada, desk = people.ada, people.desk
    soon = datetime.now(UTC) + timedelta(seconds=8)
    people.staff(f'readback release 1 --due "{soon:%Y-%m-%d %H:%M:%S} UTC"')
    ada.page.route("**/readback-class/page?*", lambda route: route.abort())
    ada.write("The app sends it all again.", in_place_of="It all goes again.")
    time.sleep(max((soon - datetime.now(UTC)).total_seconds(), 3))
    ada.hand_in()
    for words in ("loses 10% of its points", "was on time", "last attempt"):
        expect(ada.dialog).to_contain_text(words)
    shoot(ada.page, "late")
    ada.dialog.get_by_role("button", name="Cancel").click()
    expect(ada.result).to_contain_text("Nothing was handed in")
    ada.page.unroute("**/readback-class/page?*")
    ada.page.locator(".lm-TabBar-tab", has_text="Result").locator(".lm-TabBar-tabCloseIcon").click()
    ada.tab("Course page")
    expect(ada.row()).to_contain_text("7.25 of 12 Graded")
    ada.row().get_by_role("button", name="Hand in late").click()
    ada.agree("is late")
    expect(ada.result_page).to_contain_text("The app sends it all again.")
    ada.course.get_by_role("button", name="All chapters").click()
    expect(ada.row()).to_contain_text("Graded, late")

    people.visit(f"student?student={people.names['ada']}&chapter=1")
    desk.get_by_label(f"Extension for {ONE}", exact=True).fill("2 days")
    people.press(f"Set the extension for {ONE}", "is saved")
    expect(ada.row().locator(".rb-standing")).to_have_text("7.25 of 12 Graded")
    desk.get_by_label("Attempts given back", exact=True).fill("1")
    people.press("Set the attempts given back", "used 2 of 3")


def asks_for_a_regrade(people):
    """By keyboard alone."""
    ada, desk, keys = people.ada, people.desk, people.ada.page.keyboard
    ada.course.focus()
    for name in ("Feedback for 1. No memory", "Ask for a regrade"):
        expect(ada.course.get_by_text(name.partition(" for 1")[0], exact=True)).to_be_visible()
        for _ in range(8):
            keys.press("Tab")
            if name in ada.page.evaluate("document.activeElement.outerHTML"):
                break
        keys.press("Enter")
    keys.press("Tab")
    keys.type("Your w")
    keys.press("Tab")
    keys.type(REASON)
    ada.assert_accessible("regrade")
    keys.press("Tab")
    keys.press("Enter")
    expect(ada.result).to_contain_text("It waits for an answer")

    people.visit("")
    desk.get_by_role("link", name="Answer 1 regrade request").click()
    for words in (
        REASON,
        "The app sends it all again.",
        "✓ Given:",
        f"{people.names['kim']} gave 1",
    ):
        expect(desk.locator("main")).to_contain_text(words)
    desk.get_by_label("New mark").fill("3")
    desk.get_by_label("Your reply").fill("So you <i>did</i>.")
    shoot(desk, "regrades")
    people.press("Send the reply", "now has your reply")
    for words in ("went from 1 to 3", "So you <i>did</i>.", REASON):
        expect(ada.result).to_contain_text(words)
    expect(ada.result_page).to_contain_text("10.25 of 12 points")
    shoot(ada.page, "regraded")


def a_hung_service_stalls_nothing(people):
    bo = people.bo
    wait_for(lambda: process_of(people.room.grader, "serve"))
    (service,) = process_of(people.room.grader, "serve")
    service.send_signal(signal.SIGSTOP)
    try:
        first, listed = bo.page.evaluate(
            """async course => {
                const { baseUrl, token } = JSON.parse(window["jupyter-config-data"].textContent);
                const headers = { Authorization: `token ${token}` };
                const get = path => fetch(baseUrl + path, { headers }).then(each => each.json());
                const list = get(`assignments?course_id=${course}`);
                await new Promise(then => setTimeout(then, 300));
                const files = get("api/contents").then(() => "files");
                return [await Promise.race([list, files]), await list];
            }""",
            people.room.name,
        )
        expect(bo.course).to_contain_text("may be out of date")
    finally:
        service.send_signal(signal.SIGCONT)
    assert first == "files" and listed["value"].endswith("did not answer. Try again soon.")


class Sitter:
    def __init__(self, people, who):
        self.people, self.student, self.account = people, getattr(people, who), people.names[who]
        self.paper = self.student.page.locator(".rb-paper:visible")
        self.clock, self.questions = self.paper.locator(".rb-clock"), self.paper.locator(".rb-quiz")

    @property
    def keys(self):
        """Only staff can read this file."""
        path = self.people.room.exchange / "sittings" / "midterm" / f"{self.account}.jsonl"
        return [
            each["variant"] for each in json.loads(path.read_text().split("\n")[1])["questions"]
        ]

    def start(self, code):
        self.paper.get_by_label("Room code").fill(code)
        self.paper.get_by_role("button", name="Start the quiz").click()

    def answer(self, at, right=True):
        variant, question = self.keys[at], self.questions.nth(at)
        given = variant["key"] if right else variant["mistakes"][0][0]
        if variant["options"]:
            question.locator(".rb-option").nth(int(given)).click()
        else:
            question.get_by_role("textbox").fill(f"{given:.4f}")
            question.get_by_role("button", name="Save").click()
        return question

    def call(self, route, body=None, **query):
        """Past the page, with their own server's token."""
        (server,) = process_of(self.account, "jupyterhub-singleuser")
        address = f"http://127.0.0.1:{self.people.room.port + 4}/{route}"
        token, query = server.environ()["JUPYTERHUB_API_TOKEN"], {"chapter": "midterm", **query}
        return direct("GET" if body is None else "POST", address, token, params=query, json=body)


def test_two_students_sit_a_quiz(people):
    desk, ada, bo = people.desk, Sitter(people, "ada"), Sitter(people, "bo")
    people.visit("quizzes")
    desk.get_by_label("Student").select_option(people.names["bo"])
    desk.get_by_label("Percent more").fill("100")
    people.press("Set the extra time", "100% more")
    for label, text in (("Name", "midterm"), ("Chapters", "1-3"), ("Questions", "3")):
        desk.get_by_label(label, exact=True).fill(text)
    people.press("Make the quiz", "Question 3")
    times = {"Opens": "2098-01-01 10:00 UTC", "Closes": "2099-01-01 10:00 UTC", "Room code": "owl"}
    for label, text in times.items():
        desk.get_by_label(label).fill(text)
    people.press("Release the quiz", "The room code is owl")
    ada.student.tab("Course page")
    ada.student.row("midterm").get_by_role("button", name="Open").click()
    expect(ada.clock).to_contain_text("not open yet")
    assert ada.call("start", {"code": "owl"}).status_code == 400
    desk.get_by_label("Opens").fill("now")
    people.press("Change the times", "Saved")
    expect(bo.student.row("midterm")).to_contain_text("You have 60 minutes")
    bo.student.course.get_by_role("button", name="Go to the quiz").click()
    ada.start("cat")
    expect(ada.paper).to_contain_text("not the room code")
    for each in (ada, bo):
        each.start("owl")
        expect(each.questions).to_have_count(3)
        expect(each.answer(0)).to_contain_text("✓ Saved")
    assert ada.questions.all_inner_texts() != bo.questions.all_inner_texts()
    assert ada.call("paper", student=bo.account).json() != bo.call("paper").json()
    bo.student.assert_accessible("quiz-dark", ".rb-paper")
    bo.student.page.locator(".lm-TabBar-tab.jp-mod-current .lm-TabBar-tabCloseIcon").click()
    people.room.shell(bo.account, "rm -r midterm")
    bo.student.row("midterm").get_by_role("button", name="Open").click()
    expect(bo.clock).to_contain_text("Saved: 1 of 3")
    a_question_goes_while_a_server_is_silent(people, ada, bo)

    (service,) = process_of(people.room.grader, "serve")
    service.send_signal(signal.SIGSTOP)
    expect(ada.answer(1)).to_contain_text("Not saved yet")
    expect(ada.paper).to_contain_text("keeps trying")
    shoot(ada.student.page, "quiz-offline")
    service.kill()
    ada.student.page.reload()
    expect(ada.clock).to_contain_text("Saved: 2 of 3")
    ada.student.menu("Kernel", "Restart Kernel…")
    with ada.student.page.expect_response(lambda reply: "/restart" in reply.url):
        ada.student.dialog.get_by_role("button", name="Confirm").click()
    expect(ada.student.page.locator(".rb-sitting .jp-InputPrompt").last).to_have_text("[1]:")
    expect(ada.questions.nth(1)).to_contain_text("✓ Saved")
    expect(ada.answer(2, right=False)).to_contain_text("✓ Saved")
    shoot(ada.student.page, "quiz")
    expect(desk.locator("#progress")).to_contain_text("2 still at work")
    shoot(desk, "quiz-desk")
    at_the_end_of_her_time(people, ada, bo)


def a_question_goes_while_a_server_is_silent(people, ada, bo):
    """Both take seconds to show, so they are waited for together. Bo is on a phone meanwhile."""
    silence, kernels = (
        ada.paper.locator(".rb-silence"),
        process_of(ada.account, "ipykernel_launcher"),
    )
    expect(silence).to_be_hidden()
    for each in kernels:
        each.suspend()
    try:
        people.staff("readback quiz take-out midterm 3")
        bo.student.page.set_viewport_size({"width": 390, "height": 800})
        expect(silence).to_be_visible()
        expect(silence).to_contain_text("lost touch with your server")
        shoot(ada.student.page, "quiz-silent")
    finally:
        for each in kernels:
            each.resume()
    expect(silence).to_be_hidden()
    expect(bo.paper).to_contain_text("Question 3 was taken out")
    expect(bo.questions).to_have_count(2)
    expect(bo.clock).to_contain_text("Saved: 1 of 2")
    bo.paper.get_by_role("button", name="Finish early").scroll_into_view_if_needed()
    expect(bo.clock).to_be_in_viewport(ratio=1)
    for each in bo.paper.locator(".rb-question, button, input").filter(visible=True).all():
        box = each.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    bo.student.assert_accessible("quiz-phone", ".rb-paper")
    bo.student.page.set_viewport_size({"width": 1280, "height": 900})
    people.staff("readback quiz take-out midterm 3 --back")
    wait_for(lambda: not ada.call("clock").json()["taken_out"])


def at_the_end_of_her_time(people, ada, bo):
    desk = people.desk
    people.staff(f"readback quiz extra-time {bo.account} 400")
    gone = 30 - ada.call("clock").json()["seconds_left"] / 60
    desk.get_by_label("Minutes").fill(f"{gone + 0.05:.2f}")
    people.press("Change the times", "Saved")
    expect(ada.clock).to_contain_text("Your quiz is over, with 3 answers saved")
    late = ada.call("answer", {"cell": "q3", "answer": ada.keys[2]["key"]})
    assert late.status_code == 400 and ada.call("start", {"code": "owl"}).json()["questions"] == []
    expect(bo.answer(2, right=False)).to_contain_text("✓ Saved")
    bo.paper.get_by_role("button", name="Finish early").click()
    bo.paper.get_by_role("button", name="Finish now").click()
    expect(bo.clock).to_contain_text("Your quiz is over")
    wait_for(lambda: people.exported("bo").get("midterm") == "1")
    assert people.exported("ada")["midterm"] == "2"
    for words in (each["working"][:30] for each in ada.keys):
        assert not people.room.shell(
            ada.account, 'grep -rlF -e "$W" .', {"W": words}, ok=False
        ).stdout

    ada.student.tab("Course page")
    expect(ada.student.row("midterm").locator(".rb-standing")).to_have_text("Finished")
    people.visit("chapter?chapter=midterm")
    people.press("Return the feedback", "can now fetch")
    ada.student.row("midterm").get_by_role("button", name="Feedback").click()
    for words in ("2 of 3 points", "false belief", "The right answer"):
        expect(ada.student.result_page).to_contain_text(words)
    shoot(ada.student.page, "quiz-returned")
