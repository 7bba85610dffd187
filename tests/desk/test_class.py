"""The class at a glance, a student's whole term, and the forms for the term's policies."""

import shutil
import time
from datetime import UTC, datetime, timedelta
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from readback import api
from readback.desk.visit import number
from readback.gradebook import briefs
from tests.desk.test_in_browser import is_accessible, needs_axe
from tests.support import routes
from tests.support.browser import TOKEN, chromium, needs_browser
from tests.support.courses import configure, open_gradebook
from tests.support.desk import hand_in, open_desk, tick
from tests.support.notebooks import ONE
from tests.term.test_policies import THREE, TWO, copy_chapter


def cells(course, **options):
    return {row.student.id: row.cells[ONE] for row in api.grid(course, **options).rows}


def test_only_what_has_changed_is_worked_out_again(root, course, monkeypatch):
    tick(course, "ada", 1, 2)  # The first tick stores the rubric, which is the whole chapter's.
    time.sleep(0.06)  # A folder that has only just changed is always read again.
    cells(course)
    asked, real = [], briefs.class_status
    monkeypatch.setattr(briefs, "class_status", lambda *a: asked.extend(a[2]) or real(*a))

    def changed(student, **options):
        asked.clear()
        time.sleep(0.06)
        found = cells(course, **options)[student]
        assert asked == [student]
        return found

    tick(course, "ada", 1)
    assert changed("ada").total == 8
    routes.mark(root, "bo", 2)
    assert changed("bo").total == 9
    with open_gradebook(root) as gradebook:
        gradebook.grant_extension(ONE, "eve", days=1)
    assert changed("eve").total == 7
    hand_in(root, "cy", "Something else.", day=11)
    assert cells(course, look_for_work=False)["cy"].state == "to mark"
    assert changed("cy").state == "ungraded"
    shutil.rmtree(root / "autograded" / "di")
    assert changed("di").state == "ungraded"
    api.excuse(course, "flo", 1, "Ill.")
    assert changed("flo", look_for_work=False).state == "excused"


def test_missing_work_counts_from_the_moment_that_it_is_due(course, monkeypatch):
    api.extend(course, "gus", 1, "2199-01-01")
    assert cells(course)["gus"].score is None

    class Later(datetime):
        now = staticmethod(lambda _: datetime(2199, 1, 1, tzinfo=UTC) + timedelta(days=2))

    monkeypatch.setattr("readback.gradebook.lateness.datetime", Later)
    assert cells(course, look_for_work=False)["gus"].score.points == 0


def test_who_is_falling_behind(root, course):
    def behind():
        return {row.student.id: row.behind for row in api.grid(course).rows if row.behind}

    with open_gradebook(root) as gradebook:
        gradebook.update_or_create_assignment(ONE, duedate=None)
    routes.mark(root, "ada", 0, cell="memory")
    routes.mark(root, "flo", 0, cell="memory")
    assert behind() == {"flo": "under half", "gus": "under half"}  # Ada's answer waits.
    for name in (TWO, THREE):
        copy_chapter(root, name)
        api.mark_missing(course, "bo", name, 12, "An oral exam.")
    assert behind()["ada"] == "missed 2 of the last 3" and "bo" not in behind()


@pytest.mark.slow
@needs_browser
@needs_axe
def test_the_grid_and_the_policies_in_a_browser(root, course):
    configure(root, "c.Readback.late_days = 1")
    api.set_section(course, "gus", "<b>C</b>")
    copy_chapter(root, TWO)
    with open_desk(root) as address, chromium() as page:
        said, ids = page.locator("#said"), page.locator("tbody th small:not(.behind)")

        def send(button, fields):
            for label, text in fields.items():
                page.get_by_label(label, exact=True).fill(text)
            with page.expect_navigation():
                page.get_by_role("button", name=button).click()

        def is_refused(button):
            page.get_by_role("button", name=button).click()
            expect(page.get_by_text("changed after you opened the page")).to_be_visible()
            page.reload()

        page.goto(f"{address}/readback/?token={TOKEN}")
        send("Set the late policy", {"Percent off a day": "20%", "Late days for each student": "0"})
        page.get_by_role("link", name="The class at a glance").click()
        page.get_by_role("link", name="Total").click()
        expect(ids.first).to_have_text("eve")
        expect(page.locator("tbody tr").first).to_contain_text("5.6 of 12")
        page.get_by_label("Section").select_option("A")
        page.get_by_role("button", name="Show").click()
        expect(ids).to_have_text(["ada", "bo", "cy"])
        expect(page.locator("#looking")).to_be_empty()
        hand_in(root, "cy", "Something else.", day=11)
        page.reload()
        expect(page.locator("tbody tr").last).to_contain_text("to grade")

        page.goto(f"{address}/readback/student?student=eve")
        expect(page.get_by_role("row", name=ONE)).to_contain_text("Penalty: 1.4")
        assert is_accessible(page)
        page.get_by_label("Extension for one chapter").fill("2 Days")
        page.get_by_role("button", name="Set this extension").click()
        assert api.statuses(course, 1)["eve"].is_late  # No chapter is chosen for the instructor.
        page.get_by_label("The chapter to extend").select_option(ONE)
        send("Set this extension", {})
        expect(said).to_have_text(f"The extension for {ONE} is saved.")
        expect(page.get_by_label(f"Extension for {ONE}", exact=True)).to_have_value("2 Days")

        page.goto(f"{address}/readback/student?student=gus&chapter={TWO}")
        given = {
            "Mark out of 12 for the missing work": "9",
            "Reason, shown to the student": "Oral.",
        }
        api.mark_missing(course, "gus", TWO, 3, "Given meanwhile.")
        page.get_by_label("Mark out of 12").fill("0")
        is_refused("Set the mark for the missing work")
        expect(page.get_by_label("Mark out of 12")).to_have_value("3")
        send("Set the mark for the missing work", given)
        page.goto(f"{address}/readback/chapter?chapter=1")
        api.set_late_policy(course, 1, late_percent_most=90)
        is_refused("Set the late policy")
        expect(page.get_by_label("Percent off at most")).to_have_value("90")
        send("Set the late policy", {"Minutes of grace": "30"})
        expect(page.get_by_label("Percent off a day")).to_have_attribute("placeholder", "20")
        page.goto(f"{address}/readback/")
        send("Set what is dropped", {"Lowest marks to drop from each total": "1"})
        page.goto(f"{address}/readback/class?sort=in:{TWO}&down=1&at=99")
        expect(page.locator("tbody tr").first).to_contain_text("<b>C</b>")
        expect(page.get_by_role("row", name="eve").locator("s")).to_have_text("missing")
        assert is_accessible(page)


def test_the_first_page_names_no_command_and_asks_for_no_handout_of_a_quiz(root, course):
    tick(course, "ada", 1)
    with open_gradebook(root) as gradebook:
        gradebook.remove_student("ada")
    for quiz in ("a-quiz", "b-quiz"):
        api.new_quiz(course, quiz, "1", 2)
    api.schedule_quiz(course, "b-quiz", opens="now", closes="2199-01-01", minutes=5)
    with open_desk(root) as address, urlopen(f"{address}/readback/?token={TOKEN}") as page:
        todo = page.read().decode().partition("</ul>")[0]
    assert "Mark " in todo and "-quiz" not in todo
    assert "no longer in the gradebook" in todo and "readback backup" not in todo


def test_a_typed_comma_is_a_decimal_point_unless_it_may_mark_thousands():
    assert [*map(number, ("1,5", "0,125", "1.125", " "))] == [1.5, 0.125, 1.125, None]
    with pytest.raises(api.Problem, match=r"1440 or 1\.440"):
        number("1,440")
