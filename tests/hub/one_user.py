"""The same Hub as a cluster would run it: every student's server under one Unix user."""

import signal
from datetime import UTC, datetime

import psutil
from playwright.sync_api import expect

from tests.hub import as_a_student
from tests.hub.in_browser import DRAW_EVERY_CELL, log_in, refused_at_the_desk
from tests.hub.student_pages import Student, shoot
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


def go_through_a_lecture(room, browser, kim, cy, ada):
    desk = log_in(browser, room, kim, to="/services/formgrader/readback/chapter?chapter=1")
    desk.get_by_label("Attempts", exact=True).fill("3")
    desk.get_by_role("button", name="Set these").click()
    expect(desk.get_by_role("status")).to_contain_text("Attempts: 3")
    shoot(desk, "desk")
    desk.get_by_role("link", name="project the class's predictions").click()
    desk.get_by_role("button", name="Count only from now on").click()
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
    student.write("Everything goes again, each turn.")
    hand_in.click()
    student.agree("This is your last attempt")  # Two are from before the service.
    expect(student.result_page).to_contain_text("7.25 of 12 points")
    student.cell("def chat(").locator(".cm-content").fill("# A fourth try.")
    hand_in.click()
    expect(student.result).to_contain_text("your last hand-in stands")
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
