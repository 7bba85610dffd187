"""The same Hub as a cluster would run it: every student's server under one Unix user."""

import os
import signal
from datetime import UTC, datetime

import psutil
from playwright.sync_api import expect

from tests.hub import as_a_student
from tests.hub.in_browser import DRAW_EVERY_CELL, log_in, refused_at_the_desk
from tests.hub.student_pages import Student
from tests.released.fixtures import hand_ins
from tests.support.browser import wait_for
from tests.support.notebooks import ONE, solution

SPAWNER = """
import os
from jupyterhub.spawner import LocalProcessSpawner

class OneUser(LocalProcessSpawner):
    def user_env(self, env):
        return env | {{"USER": "{account}", "HOME": "{home}/" + self.user.name}}

    def make_preexec_fn(self, name):
        become = super().make_preexec_fn("{account}")
        return lambda: become() or os.chdir(name)

c.JupyterHub.spawner_class = OneUser
"""


def run_everyone_as(room, account, students):
    with (room.root / "private" / "jupyterhub_config.py").open("a") as config:
        config.write(SPAWNER.format(account=account, home=room.home(account)))
    for each in students:
        room.shell(account, f"mkdir {each}; cd {each}; {DRAW_EVERY_CELL}")
    room.shared = account


def process_of(account, word):
    theirs = (each for each in psutil.process_iter() if each.username() == account)
    return [each for each in theirs if any(part.endswith(word) for part in each.cmdline())]


def shoot(page, name):
    if folder := os.environ.get("READBACK_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def go_through_a_lecture(room, browser, kim, cy, ada):
    desk = log_in(browser, room, kim, to="/services/formgrader/readback/chapter?chapter=1")
    desk.get_by_label("Attempts").fill("3")
    desk.get_by_role("button", name="Set these").click()
    expect(desk.get_by_role("status")).to_contain_text("Attempts: 3")
    shoot(desk, "desk")
    desk.get_by_role("link", name="project the class's predictions").click()
    desk.get_by_role("link", name="Count only from now on").click()
    expect(desk.locator("#progress")).to_have_text("0 committed")

    student = Student(browser, room, cy)
    student.fetch()
    hand_in = student.notebook.get_by_role("button", name="Hand in")
    expect(hand_in).to_be_visible()
    notice = "rest => getComputedStyle(rest, '::after').content"
    assert "shows no names" in student.notebook.locator(".rb-rest").evaluate(notice)
    shoot(student.page, "question")
    (service,) = process_of(room.grader, "serve")
    service.send_signal(signal.SIGSTOP)
    student.predict()  # It is answered, though the service hangs.
    service.send_signal(signal.SIGCONT)
    expect(desk.locator("#progress")).to_have_text("1 committed")
    assert "learns as you talk" not in desk.content()
    desk.get_by_role("link", name="Reveal the answers").click()
    expect(desk.locator(".spread > span", has_text="learns as you talk")).to_be_visible()
    assert cy not in desk.content()
    shoot(desk, "projector")

    student.reveal()
    student.cell("def chat(").locator(".cm-content").fill(solution())
    answer = student.notebook.locator(".jp-MarkdownCell", has_text="YOUR ANSWER HERE").last
    answer.dblclick()
    answer.locator(".cm-content").fill("Everything goes again, each turn.")
    hand_in.click()
    counter = student.page.locator(".rb-counter")
    expect(counter).to_contain_text("2099")
    expect(counter).to_contain_text("used 2 of 3 attempts")  # From before the service.
    counter.get_by_role("button", name="Save and hand in").click()
    expect(counter).to_contain_text("used 3 of 3 attempts")
    result = counter.frame_locator("iframe").locator("main")
    expect(result).to_contain_text("7.25 of 12 points")
    shoot(student.page, "result")
    student.cell("def chat(").locator(".cm-content").fill("# A fourth try.")
    counter.get_by_role("button", name="Save and hand in").click()
    expect(counter.get_by_role("alert")).to_contain_text("your last hand-in stands")

    desk.goto(f"{room.address}/services/formgrader/readback/answers?chapter=1&question=explain")
    desk.get_by_role("link", name="Everything goes again").click()
    expect(desk.locator("#score")).to_be_visible()
    for key in ("1", "Enter"):
        desk.keyboard.press(key)
    expect(desk.locator("#saved")).to_contain_text("Saved: 1 of 3")
    desk.goto(f"{room.address}/services/formgrader/readback/chapter?chapter=1")
    desk.get_by_role("button", name="Return the feedback").click()
    expect(desk.locator("main")).to_contain_text("can now fetch")
    hand_in.click()
    expect(result).to_contain_text("8.25 of 12 points")
    student.page.locator(".lm-TabBar-tab", has_text="Assignments").click()
    student.page.locator("#refresh_assignments_list").click()
    expect(student.feedback()).to_contain_text(f"Feedback for {cy}")
    shoot(student.page, "feedback")
    room.shell(room.grader, 'readback release 1 --due "2020-01-01 12:00 UTC"')
    student.page.locator(".lm-TabBar-tab", has_text=f"{ONE}.ipynb").click()
    late = counter.get_by_role("button", name="Save and hand in late")
    wait_for(lambda: hand_in.click() or late.is_visible())
    shoot(student.page, "late")
    nobody_is_another(room, student, cy, ada)


def nobody_is_another(room, student, cy, ada):
    (server,) = process_of(room.shared, "jupyterhub-singleuser")
    before, began = hand_ins(room.course), datetime.now(UTC).replace(tzinfo=None).isoformat()
    room.shell(room.grader, "readback results 1 --attempts none")
    script = f"mkdir again; cd again; {as_a_student.pretending(ada)}"
    room.shell(room.shared, script, {**server.environ(), "HOME": str(room.home(room.shared))})
    wait_for(lambda: hand_ins(room.course)[f"{ONE} {cy}"]["at"] > began)
    assert hand_ins(room.course)[f"{ONE} {ada}"] == before[f"{ONE} {ada}"]
    master = room.course / "source" / ONE / f"{ONE}.ipynb"
    as_a_student.refused(room, room.shared, f"cat {master}", f"ls {room.exchange}")
    refused_at_the_desk(student.page, room, cy)
