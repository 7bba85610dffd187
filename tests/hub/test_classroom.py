"""One test, since a Hub takes a minute to make: set-up, a chapter's cycle, and its walls."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from readback.handins.inbox import receipt_named
from readback.plugins.collect import last_change
from tests.hub import as_a_student, one_user
from tests.hub.in_browser import (
    COMMENT,
    DRAW_EVERY_CELL,
    Staff,
    log_in,
    refused_at_the_desk,
)
from tests.hub.student_pages import Student
from tests.released.fixtures import hand_ins
from tests.support.browser import chromium, needs_browser, wait_for
from tests.support.courses import run
from tests.support.hub import classroom
from tests.support.notebooks import ONE

pytestmark = [pytest.mark.slow, needs_browser]


def test_a_class_on_a_real_hub(installed):
    import pwd

    with classroom(installed) as room:
        names = ("kim", "sam", "ada", "bo", "cy")
        kim, sam, ada, bo, cy = (f"{room.name}-{each}" for each in names)
        rows = [f"{kim},Kim,instructor", f"{ada},Ada,student", f"{cy},Cy,"]
        declined = room.setup(rows, input="n\n").stdout
        assert f"Add the account {ada} (Ada, student)" in declined
        assert not room.root.exists() and ada not in {each.pw_name for each in pwd.getpwall()}
        assert "system account" in room.setup([*rows, "root,,"], "--yes", ok=False).stderr
        room.setup(rows, "--ta", sam, "--yes")
        before = as_at_the_first_release(room, cy, ada)

        with room.running() as hub, chromium() as page:
            browser = page.context.browser
            moved_over(room, cy, before)
            enrol_late(room, rows, bo)
            teacher = go_through_a_chapter(room, browser, kim, sam, ada)
            as_a_student.reading(room, bo, ada)
            as_a_student.tampering(room, bo, ada)

            intruder = log_in(browser, room, bo, to="/services/formgrader/")
            expect(intruder.get_by_role("heading")).to_contain_text("403")
            intruder.goto(f"{room.server(ada)}/files/{ONE}/{ONE}.ipynb")
            expect(intruder.get_by_role("heading")).to_contain_text("403")
            shut_out(room, teacher, intruder, bo)
            drop(room, teacher, rows, bo)
            assert "in use" in room.readback("hub", "start", "--dir", room.root, ok=False).stderr
            family = [hub, *hub.children(recursive=True)]
            sockets = [each for process in family for each in process.net_connections()]
            assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
            assert "(idle-culler@127.0.0.1)" in room.log.read_text()
        one_user.run_everyone_as(room, bo, [ada, cy])
        with room.running(), chromium() as page:
            one_user.go_through_a_lecture(room, page.context.browser, kim, cy, ada)
        find_what_was_opened(room, ada)
    assert not [each for each in pwd.getpwall() if each.pw_name.startswith(room.name)]


def as_at_the_first_release(room, cy, ada):
    """Students wrote into the exchange themselves. One hand-in is returned, a later one waits."""
    for name, mode in ((".", 0o755), ("outbound", 0o755), ("inbound", 0o3733), ("feedback", 0o711)):
        (room.exchange / name).chmod(mode)
    (room.root / "private" / "with_service.py").unlink()
    (room.folder / "old").mkdir()
    (room.folder / "old" / "nbgrader_config.py").write_text(
        f"c.Exchange.root = '{room.exchange.parent}'\nc.CourseDirectory.course_id = '{room.name}'\n"
        "c.ExchangeFactory.submit = 'readback.plugins.submit.Submit'"
    )
    old = {"JUPYTER_CONFIG_PATH": str(room.folder / "old")}
    room.shell(room.grader, "readback release 1")
    room.shell(cy, as_a_student.pretending(ada), old)
    summary = room.shell(room.grader, "readback grade 1 && readback return 1").stdout
    assert f"{cy}: This was handed in under the name {ada}" in summary
    assert f"{cy}: This is dated" in summary
    room.shell(cy, f"touch {ONE}/notes.txt && nbgrader submit {ONE}", old)
    (waiting,) = (room.exchange / "inbound").glob(f"{cy}+*")
    before = hand_ins(room.course), last_change(waiting)
    refusal = room.readback("hub", "start", "--dir", room.root, ok=False).stderr
    assert "Run `readback hub setup` again" in refusal
    room.readback("hub", "setup", "--dir", room.root, "--yes")
    return before


def moved_over(room, cy, before):
    gradebook, later = before
    wait_for(lambda: "Taking hand-ins" in room.log.read_text())
    assert hand_ins(room.course) == gradebook
    receipts = sorted(receipt_named(p.name) for p in (room.exchange / "inbound").glob("[!.]*"))
    times = [datetime.fromisoformat(gradebook[f"{ONE} {cy}"]["at"]), later]
    assert [(each.student, each.time) for each in receipts] == [(cy, each) for each in times]


def enrol_late(room, rows, bo):
    """His id has capitals, which his account does not."""
    config = room.root / "private" / "jupyterhub_config.py"
    config.write_text(edited := config.read_text() + "# Ours.\n")
    passwords = room.passwords()
    plan = room.setup([*rows, f"{bo.upper()},Bo,"], "--yes").stdout
    assert plan.count("Add the account") == 1
    assert room.passwords() == passwords | {bo: room.passwords()[bo]}
    assert config.read_text() == edited


def go_through_a_chapter(room, browser, kim, sam, ada):
    teacher = Staff(browser, room, kim)
    assert "2099-03-01 22:59 UTC" in teacher.type('readback release 1 --due "2099-03-01 23:59 CET"')
    room.shell(ada, DRAW_EVERY_CELL)
    student = Student(browser, room, ada)
    student.fetch()
    student.work()
    student.validate_and_submit()

    wait_for((room.course / "autograded" / ada / ONE / f"{ONE}.ipynb").exists)
    summary = teacher.type("readback grade 1")
    assert "1 graded, 1 unchanged, 0 late" in summary and "Warning" not in summary
    assert "FAIL" not in (said := teacher.type("readback doctor")) and "service's clock" in said
    teacher.mark("Ada", 1)
    teacher.change_mark_at_the_desk(kim)
    assistant = log_in(browser, room, sam, to="/services/formgrader/formgrader/gradebook")
    expect(assistant.get_by_role("link", name=ONE)).to_be_visible()
    assert "can now fetch" in teacher.type("readback return 1")
    feedback = student.feedback()
    expect(feedback).to_contain_text("9.25 of 12 points")
    expect(feedback).to_contain_text(COMMENT)
    refused_at_the_desk(student.page, room, ada)
    student.page.close()
    return teacher


def shut_out(room, teacher, his_page, bo):
    run(["usermod", "--lock", bo], "/")
    assert "is locked" in room.readback("hub", "password", bo, "--dir", room.root, ok=False).stderr
    admin = teacher.page.context.new_page()
    admin.goto(f"{room.address}/hub/admin")
    admin.locator("tr", has_text=bo).first.get_by_text("Edit User").click()
    with admin.expect_response(lambda reply: reply.request.method == "DELETE"):
        admin.get_by_role("button", name="Delete user").click()
    his_page.goto(f"{room.address}/hub/home")
    expect(his_page.get_by_label("Password")).to_be_visible()
    again = log_in(admin.context.browser, room, bo)
    expect(again.get_by_text("Invalid username or password")).to_be_visible()


def drop(room, teacher, rows, bo):
    teacher.page.bring_to_front()
    assert "Dropped" in teacher.type(f"readback roster --drop {bo}")
    again = room.setup([*rows, f"{bo.upper()},Bob,"], "--yes").stdout
    assert "students in the gradebook" in again
    assert "2 unchanged" in teacher.type("(readback grade 1 && readback export)")
    assert bo.upper() not in (room.course / "grades.csv").read_text()


def find_what_was_opened(room, ada):
    solutions = next(room.env.glob("lib/*/site-packages/readback/solutions"))
    opened = [solutions, room.home(ada), room.exchange]
    for path in opened:
        path.chmod(0o777)
    run(
        ["chown", "-R", "54321", *(room.exchange / name for name in ("feedback", "inbound"))], "/"
    )  # As after a restore.
    doctor = room.readback("doctor", "--hub", room.root, ok=False)
    failures = "".join(line for line in doctor.stdout.splitlines() if line.startswith("FAIL"))
    assert doctor.returncode == 1 and all(f"{path}. " in failures for path in opened)
    assert "feedback does not" in failures
    assert "Not started" in room.readback("hub", "start", "--dir", room.root, ok=False).stderr
    room.readback("hub", "setup", "--dir", room.root, "--yes")
    assert {each.owner() for each in (room.exchange / "inbound").iterdir()} == {room.grader}
    assert "FAIL" not in room.readback("doctor", "--hub", room.root).stdout
