"""A student's course page against the export, and regrade requests."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from readback import api
from readback.gradebook.tables import now
from readback.handins import regrades
from tests.service.calls import Served
from tests.service.conftest import work
from tests.support import desk
from tests.support.courses import needs_exchange
from tests.support.notebooks import ONE

pytestmark = needs_exchange


def agrees(served, course, who):
    shown, exported = served.page(who)["total"], api.export(course).totals[who]
    return (shown["points"], shown["out_of"]) == pytest.approx((exported.points, exported.out_of))


def ask(served, who, cell="explain", reason="Look again, please."):
    return served(who, "regrade", {"notebook": ONE, "cell": cell, "reason": reason})


@pytest.fixture
def returned(served, released):
    for who in ("ada", "bo"):
        served.hand_in(who, work())
    served.grade()
    desk.tick(released, "ada", adjust=1)
    api.return_feedback(released, 1)
    return released


def test_the_page_shows_what_the_terms_allow_and_then_what_the_export_does(served, released):
    card = served.card("ada")
    assert (card["state"], card["title"][:2], card["due"][:4]) == ("none", "1.", "2099")
    api.set_terms(released, 1, api.Terms("receipt"))
    served.hand_in("ada", work())
    served.grade()
    assert served.mark("ada") == ("withheld", None) and served.page("ada")["total"]["out_of"] == 0
    api.set_terms(released, 1, api.Terms("marks"))
    assert served.mark("ada") == ("graded", 7) and agrees(served, released, "ada")
    api.set_terms(released, 1, api.Terms("receipt"))
    assert not served("ada", "page")["chapters"][0].get("score")  # Not even for a moment.
    api.set_terms(released, 1, api.Terms())
    desk.tick(released, "ada", adjust=2)
    assert served.mark("ada") == ("graded", 7) and served.card("ada")["unmarked"] == 3
    api.return_feedback(released, 1)
    assert served.mark("ada") == ("returned", 9) and agrees(served, released, "ada")
    desk.tick(released, "ada", adjust=3)
    assert served.mark("ada") == ("changed", 9)
    api.weigh(released, 1, 2)
    api.release(released, 1, "2020-01-01 12:00 UTC")
    api.excuse(released, "bo", 1, "Ill")
    api.mark_missing(released, "cy", 1, 4, "Shown in class")
    api.return_feedback(released, 1)
    restarted = Served(released.root)
    assert all(
        agrees(each, released, who) for each in (served, restarted) for who in ("ada", "bo", "cy")
    )
    assert served.card("cy")["reason"] == "Shown in class" and served.card("bo")["excused"]
    assert served.page("kim")["total"] is None and served.mark("kim") == ("none", None)


def test_a_regrade_changes_one_students_mark_and_returns_nobody_elses(served, returned):
    reason = "=1+1 <b>Zoë</b>\n  said so"
    for _ in range(2):
        ask(served, "ada", reason=reason)
    (request,) = api.regrade_requests(returned)
    assert (request.student, request.points, request.reason) == ("ada", 1, reason)
    assert served("bo", "status")["regrades"]["requests"] == []
    seen = desk.answers(returned)["ada"].seen
    desk.tick(returned, "bo", adjust=3)
    desk.tick(returned, "ada", adjust=1.5)
    with pytest.raises(api.Clash):
        api.answer_regrade(returned, request.id, "Agreed.", (seen, 3), "Kim")
    with pytest.raises(api.Clash):  # Somebody else's answer.
        api.answer_regrade(returned, request.id, "Yes.", (desk.answers(returned)["bo"].seen, 0))
    seen = desk.answers(returned)["ada"].seen
    assert api.answer_regrade(returned, request.id, "Agreed.", (seen, 3), "Kim")
    with pytest.raises(api.Clash, match="answered this request"):
        api.answer_regrade(returned, request.id, "No.")
    assert served.mark("ada") == ("returned", 10) and agrees(served, returned, "ada")
    assert served.mark("bo") == ("changed", 7)
    status = served("ada", "status")
    (told,) = status["regrades"]["requests"]
    assert (told["reply"], told["points"], told["given"]) == ("Agreed.", 1, 3)
    assert "10 of 12 points" in status["pages"][0] and served.card("ada")["answered"] == 1


def test_what_cannot_be_asked(served, returned, monkeypatch):
    def refused(words, *arguments, **options):
        with pytest.raises(api.Problem, match=words):
            ask(served, *arguments, **options)

    refused("handed in nothing", "cy")
    refused("handed in nothing", "kim")
    refused("no mark yet", "bo")
    refused("no mark yet", "ada", cell="no-such-part")
    refused("Say why", "ada", reason=" \n")
    refused("limit is 1,000", "ada", reason="x" * 1001)
    refused("no 'reason'", "ada", reason=7)
    ask(served, "ada")
    refused("already asked", "ada", reason="Another thought.")
    for _ in range(regrades.MOST_REQUESTS - 1):
        api.answer_regrade(returned, api.regrade_requests(returned)[-1].id, "It stands.")
        ask(served, "ada")
    refused("which is the limit", "ada", cell="predictions")
    assert served.mark("ada") == ("returned", 8)

    desk.tick(returned, "bo", adjust=2)
    refused("once your latest mark has been returned", "bo")
    assert served("bo", "status")["regrades"]["parts"] == []
    api.return_feedback(returned, 1)
    monkeypatch.setattr(regrades, "now", lambda: now() + timedelta(days=8))
    refused("is over", "bo")
    api.set_terms(returned, 1, api.Terms(regrade_days=0))
    refused("takes no regrade", "bo")
    api.set_terms(returned, 1, api.Terms(regrade_days=9))
    ask(served, "bo")


def test_a_reply_does_not_return_work_that_came_since(served, returned):
    ask(served, "ada")
    assert "has been returned" in served.hand_in("ada", work(explain="Quite new."))
    served.grade()
    desk.tick(returned, "ada", adjust=3)
    assert not api.answer_regrade(returned, 1, "You have handed in again.")
    assert served.mark("ada") == ("graded", 7)
    (told,) = served("ada", "status")["regrades"]["requests"]
    assert (told["reply"], told["given"]) == ("You have handed in again.", None)


def test_a_record_of_version_1_is_read_as_it_is_and_gets_its_table_at_a_write(served, returned):
    with closing(sqlite3.connect(returned.database_file, isolation_level=None)) as db:
        for name in ("assignment", "student"):
            db.execute(f"DROP TRIGGER readback_request_{name}")
        db.execute("DROP TABLE readback_request")
        db.execute("UPDATE readback_record SET version = 1")
        assert served.mark("ada") == ("returned", 8) and api.regrade_requests(returned) == []
        assert db.execute("SELECT version FROM readback_record").fetchone() == (1,)
        ask(served, "ada")
        assert db.execute("SELECT version FROM readback_record").fetchone() == (2,)
        db.execute("DELETE FROM student WHERE id = 'ada'")
    assert api.regrade_requests(returned) == []
