"""The desk in Chromium."""

import csv
import zipfile

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from readback import api
from tests.support import notebooks
from tests.support.axe import AXE, needs_axe, serious_faults
from tests.support.browser import TOKEN, chromium, free_port, needs_browser, wait_for
from tests.support.courses import new_course, open_gradebook
from tests.support.desk import ANSWERS, LONG, Marker, answers, hand_in, open_desk, scores
from tests.support.notebooks import ONE

pytestmark = [pytest.mark.slow, needs_browser]


@pytest.fixture(scope="module")
def page():
    with chromium(1400, 900) as opened:
        yield opened


def is_accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert serious_faults(page) == []
    size = page.viewport_size
    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.set_viewport_size(size)
    return True


def press(page, name, then=None):
    page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("link", name=name, exact=True)
    ).first.click()
    if then:
        expect(page.locator("main")).to_contain_text(then)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()


@needs_axe
def test_a_term_from_roster_to_export_with_two_markers(page, tmp_path):
    root = new_course(tmp_path / "course")
    (tmp_path / "bad.csv").write_text("name\nAda")
    (tmp_path / "class.csv").write_text("\n".join(["id,name", *(f"{s},<i>{s}" for s in ANSWERS)]))
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        for student, written in ANSWERS.items():
            hand_in(tmp_path, student, written)
            archive.write(tmp_path / f"submitted/{student}/{ONE}/{ONE}.ipynb", f"{student}/w.ipynb")
    with open_desk(root) as address:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{address}/?token={TOKEN}")
        assert is_accessible(page) and not api.students(api.Course(root))
        press(page, "Upload the roster")
        for name, said in (("bad.csv", "bad.csv has no column of ids"), ("class.csv", "6 new")):
            page.get_by_label("Roster").set_input_files(tmp_path / name)
            press(page, "Import the roster", said)
        assert is_accessible(page) and not page.locator("main i").count()

        page.goto(f"{address}/readback")
        press(page, f"Release {ONE}")
        for due, said in (
            ("03/04/2099", "cannot be used"),
            ("2099-03-01 12:00 UTC", "is released"),
        ):
            page.get_by_label("Deadline").fill(due)
            press(page, "Release", said)
        press(page, "Back to the chapter", "due Sunday 1 March 2099")
        handout = notebooks.load(download(page, "Download the handout"))
        assert handout.cells == notebooks.handout().cells and is_accessible(page)
        page.get_by_label("Download from Canvas").set_input_files(tmp_path / "work.zip")
        press(page, "Preview the changes", "6 would get a first mark")
        assert not any((root / "submitted").iterdir())
        press(page, "Grade, and make these changes", "6 graded")
        assert is_accessible(page)
        press(page, "What needs doing", "Mark 5 answers")

        kim, sam = (Marker(page.context.browser, address, name) for name in ("Kim", "Sam"))
        assert kim.keys and sam.keys and not kim.keys & sam.keys and is_accessible(kim.page)
        loads = []
        kim.page.on("load", lambda _: loads.append(1))
        hers, his = kim.keys, sam.keys
        kim.press("=", "Enter")
        hers |= kim.keys
        sam.press("1", "3", "Enter")
        expect(sam.card).to_contain_text("open with Kim")
        kim.press("=", "Enter")
        expect(kim.card).to_contain_text("Every answer here is marked")
        marked = {
            a.key: (a.held.score, a.held.by) for a in answers(api.Course(root)).values() if a.text
        }
        assert marked == dict.fromkeys(hers, (3, "Kim")) | dict.fromkeys(his, (2, "Sam"))
        assert not loads and not any(each.page.evaluate("window.hacked") for each in (kim, sam))

        page.goto(f"{address}/readback/student?student=flo&chapter=1")
        page.get_by_label("New mark for memory").fill("1")
        page.get_by_label("Reason for memory").fill("On appeal.")
        press(page, "Set memory", "5 of 12")
        assert is_accessible(page)
        press(page, "Feedback", "On appeal.")
        page.goto(f"{address}/readback/answers?chapter=1&question=explain")
        assert is_accessible(page)
        page.goto(f"{address}/readback/")
        press(page, "Return the feedback", "4. Return")
        press(page, "Return the feedback", "Feedback for 6 students")
        assert len(zipfile.ZipFile(download(page, "Download")).namelist()) == 6
        press(page, "What needs doing", "Nothing. All that was handed in")
        press(page, "Make the report", "Open it on its own")
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("Scores")
        press(page, "What needs doing")
        press(page, "Export", "Wrote the grades")
        for written in (root / "report.html", root / f"feedback/flo/{ONE}/{ONE}.html"):
            alone = page.context.browser.new_page(bypass_csp=True, color_scheme="dark")
            alone.set_content(written.read_text("utf-8"))
            expect(alone.locator("body")).to_have_css("background-color", "rgb(21, 23, 26)")
            assert is_accessible(alone)
        rows = csv.DictReader(download(page, "Download grades.csv").read_text().splitlines())
        assert {row["id"]: float(row[ONE]) - 7 for row in rows} == scores(api.Course(root)) | {
            "flo": -2
        }
        assert all(url.startswith((address, "data:")) for url in asked)

        page.goto(f"{address}/lab")
        with page.expect_popup() as opened:
            page.locator(".jp-LauncherCard", has_text="Readback Desk").click()
        expect(opened.value.get_by_role("heading", name="What needs doing")).to_be_visible()


def test_groups_undo_the_rubric_clashes_and_a_job_that_is_cancelled(page, root, course):
    keys = {student: each.key for student, each in answers(course).items()}
    with open_desk(root) as address:
        kim = Marker(page.context.browser, address, "Kim", "&section=A")
        assert kim.keys == {keys[each] for each in ("ada", "bo", "cy")}
        assert {*kim.card.locator(".variant :is(del, ins)").all_inner_texts()} == {
            "whole",
            "entire",
        }
        kim.press("Enter")
        expect(kim.failed).to_contain_text("Not saved. Give a mark first")
        kim.page.set_viewport_size({"width": 1400, "height": 330})
        kim.press("1", "Enter")
        expect(kim.failed).to_contain_text("Look at the rest of the group")
        assert not scores(course)
        kim.page.set_viewport_size({"width": 1400, "height": 900})
        kim.press(*"No 1", "Enter")
        expect(kim.saved).to_have_text("Saved: 1 of 3 points, for 3 answers.")
        kim.press("Control+z")
        expect(kim.saved).to_contain_text("Undone")
        assert not scores(course)
        kim.card.locator(".variant input").uncheck()
        kim.press("Enter", "2", "/", "1", "Enter")
        assert sorted(scores(course).values()) == [1, 1, 1]
        by = answers(course)
        assert by["ada"].held.ticks != by["cy"].held.ticks
        assert {by[each].held.comment for each in ("ada", "bo", "cy")} == {"No 1"}

        kim.page.get_by_text("Edit the rubric").click()
        kim.page.get_by_label("Points of item 1").fill("")
        kim.press("Enter")
        expect(kim.failed).to_contain_text("has no points")
        for item in (1, 2):
            kim.page.get_by_label(f"Points of item {item}").fill("0,5")
        kim.page.keyboard.press("Enter")
        expect(kim.card).to_contain_text("reaches 3 answers, and changes 3 marks")
        assert sorted(scores(course).values()) == [1, 1, 1]
        assert not AXE.exists() or is_accessible(kim.page)
        press(kim.page, "Save it, with these changes")
        expect(kim.saved).to_contain_text("Marks changed: 3")

        kim, sam = (
            Marker(page.context.browser, address, name, f"&keys={keys['eve']}")
            for name in ("Kim", "Sam")
        )
        expect(sam.card).to_contain_text("Kim has this open too")
        kim.press("=", "Enter")
        sam.press("0", "Enter", "Enter")
        expect(sam.failed).to_contain_text("Not saved.")
        expect(sam.card).to_contain_text("Kim gave this 3 of 3")
        assert scores(course)["eve"] == 3
        sam.card.get_by_text("History").click()
        expect(sam.card.locator(".history")).to_contain_text("Kim gave 3 of 3")
        assert not AXE.exists() or is_accessible(sam.page)
        sam.page.get_by_role("button", name="Save mine instead").click()
        expect(sam.saved).to_contain_text("Saved: 0 of 3")

        hand_in(root, "ada", LONG.replace("whole", "recent"), day=11)
        page.goto(f"{address}/readback/chapter?chapter=1&token={TOKEN}")
        with course.lock("a colleague's run"):
            press(page, "Grade", "Waiting for a colleague's run")
            press(page, "Cancel", "Stopped. What was finished is kept")
        press(page, "Back to the chapter", "1 to grade")
        press(page, "Grade", "1 graded, 5 unchanged")
        kim = Marker(page.context.browser, address, "Kim", "&section=A")
        expect(kim.card).to_contain_text("Kim gave an earlier answer 0.5 of 3")
        expect(kim.card.locator("ins")).to_have_text("recent")
        again = Marker(page.context.browser, address, "Kim", "&section=A")
        assert again.keys == kim.keys == {keys["ada"]}
        again.press("=", *"-0.5", *"Close", "Enter")
        expect(again.saved).to_contain_text("Saved: 1.5 of 3")
        assert answers(course)["ada"].held.comment == "No 1 Close"


def test_a_killed_server_or_a_lost_connection_loses_no_saved_mark(page, root, course):
    port = free_port()
    with open_desk(root, port) as address:
        kim = Marker(page.context.browser, address, "Kim", "&alone=1")
        with open_gradebook(course) as busy:  # What is typed during a slow save is not dropped.
            busy.db.execute(text("BEGIN IMMEDIATE"))
            kim.press("1")
            for key in ("Enter", "3", "Enter"):
                kim.page.keyboard.press(key)
        expect(kim.saved).to_contain_text("Saved")
        expect(kim.card.locator("[data-key='3']")).to_be_checked()
        kim.press("3")
        kim.page.context.set_offline(True)
        kim.press("1", "2", "Enter")
        expect(kim.failed).to_contain_text("Not saved. The desk did not answer")
        expect(kim.saved).to_be_empty()
        kim.page.context.set_offline(False)
        kim.press("Enter")
        expect(kim.saved).to_contain_text("Saved: 2 of 3")
    kim.press("=", "Enter")
    expect(kim.failed).to_contain_text("Not saved.")
    assert sorted(scores(course).values()) == [1, 2]
    with open_desk(root, port):
        kim.press("Enter")
        expect(kim.saved).to_contain_text("Saved: 3 of 3")
    assert sorted(scores(course).values()) == [1, 2, 3]


def test_in_a_long_pile_the_next_card_is_fetched_ahead_and_each_comes_once(page, root, course):
    for number in range(12):
        hand_in(root, f"more-{number}", f"Answer {number}.")
    api.grade(course, 1)
    with open_desk(root) as address:
        kim, sent, dealt = Marker(page.context.browser, address, "Kim", "&alone=1"), [], []
        kim.page.on("request", lambda request: sent.append(request.post_data))
        for left in range(17, 0, -1):
            expect(kim.card).to_contain_text(f"{left} of 18 to mark")
            dealt += kim.keys
            if left == 16:
                wait_for(lambda: kim.page.evaluate("ahead.html"))
            kim.press("1", "Enter")
    assert len(set(dealt)) == len(scores(course)) == 17 and any("has_next" in each for each in sent)
