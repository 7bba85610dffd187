"""Taking hand-ins and telling of them, with no server."""

import json
import os
from dataclasses import replace
from datetime import datetime

import pytest

from readback import api, doctor
from readback.files import replace_file, sha256, zipped
from readback.handins import inbox as inboxes
from readback.handins.inbox import Inbox
from readback.handins.live import Ballot
from readback.handins.policy import HandInPolicy
from readback.handins.results import result
from readback.limits import Room
from readback.service.grading import Queue
from tests.service.conftest import work
from tests.support import desk, notebooks
from tests.support.courses import configure, needs_exchange, readback
from tests.support.notebooks import ONE

pytestmark = needs_exchange
FORGETS = "def chat(model, history, text):\n    return model([{'role': 'user', 'content': text}])"


def take(course, student, archive, attempts=None):
    return Inbox(course).take(student, ONE, archive, Room(1), attempts)


def told(course, receipt):
    course = api.Course(course.root)
    found = result(HandInPolicy(course), Inbox(course), receipt)
    return found.state, " ".join(found.pages)


def test_a_retry_is_no_attempt_and_attempts_run_out(released):
    first = take(released, "ada", work(), 2)
    assert take(released, "ada", work(), 2) == first
    second = take(released, "ada", work(explain="Resent."), 2)
    assert take(released, "ada", work(explain="Resent."), 2) == second != first
    with pytest.raises(api.Problem, match="used 2 of 2 attempts"):
        take(released, "ada", work(), 2)
    assert Inbox(released).waiting() == [first, second]


def test_what_is_refused_leaves_nothing_and_a_full_disk_gives_no_receipt(released, monkeypatch):
    for archive, words in (
        (b"not a zip", "not a sound zip"),
        (zipped({}), "empty"),
        (work(**{"../../out": b""}), "outside its folder"),
        (work(big=bytes(2**20)), "over the limit of 1 MB"),
        (work(**{"a": b"", "a/b": b""}), "Rename 'a/b'"),
        (work(**{"n" * 300: b""}), "Rename"),
    ):
        with pytest.raises(api.Problem, match=words):
            take(released, "ada", archive)
    for filler in range(5):
        take(released, "bo", work(big=bytes([filler]) * 900_000))
    with pytest.raises(api.Problem, match="add up to 5 MB"):
        take(released, "bo", work(big=b"x" * 900_000))

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(inboxes.os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        take(released, "ada", work())
    inbox = Inbox(released)
    assert inbox.receipts("ada", ONE) == [] == [*(inbox.inbound / ".partial").iterdir()]


def test_a_result_shows_what_the_terms_allow_and_no_hand_mark_until_it_is_returned(released):
    dated = {"timestamp.txt": b"2001-01-01 00:00:00.000000 UTC"}
    ada, bo = take(released, "ada", work(**dated)), take(released, "a+b", work(FORGETS))
    assert told(released, ada) == ("grading", "")
    Queue(released.root).grade_some()
    assert "7 of 12 points" in told(released, ada)[1]
    assert api.report(released, 1).chapters[0].marks["ada"].handed_in == ada.time
    diagnosed = told(released, bo)[1]
    assert "rb-bad" in diagnosed.partition("<body>")[2] and "glued" not in diagnosed

    api.set_terms(released, 1, api.Terms("marks"))
    assert "0 of 12 points" in (bare := told(released, bo)[1])
    assert "rb-card" not in bare.partition("<body>")[2]
    api.set_terms(released, 1, api.Terms("receipt"))
    assert told(released, bo) == ("withheld", "")

    configure(
        released.root, "c.Readback.late_percent_per_day = 10", "c.Readback.late_percent_most = 10"
    )
    api.release(released, 1, "2020-01-01 12:00 UTC")
    api.extend(released, "a+b", 1, "2098-01-01 12:00 UTC")
    assert told(released, bo) == ("withheld", "")
    assert "6.3 of 12 points" in told(released, ada)[1]
    course = api.Course(released.root)
    api.mark(course, [(desk.answers(course)["ada"].seen, api.Mark(adjust=3, comment="Neat"))], "")
    assert "Neat" not in told(released, ada)[1] and "6.3 of 12" in told(released, ada)[1]
    api.return_feedback(course, 1)
    state, page = told(released, ada)
    assert state == "returned" and "Neat" in page and "9 of 12 points" in page
    api.extend(course, "ada", 1, "2098-01-01 12:00 UTC")
    assert told(released, ada) == ("changed", page)
    api.return_feedback(course, 1)
    assert told(released, ada)[0] == "returned" and "10 of 12 points" in told(released, ada)[1]


@pytest.mark.slow
def test_a_hand_in_after_a_return_is_to_be_returned_though_no_mark_changes(released):
    take(released, "ada", work())
    Queue(released.root).grade_some()
    api.return_feedback(released, 1)
    assert api.overview(released, 1)[0].returned
    again = take(released, "ada", work(notes=b"More."))
    Queue(released.root).grade_some()
    assert not api.overview(released, 1)[0].returned and told(released, again)[0] == "graded"


def test_work_keeps_its_place_while_the_master_is_broken(released):
    receipt, master = take(released, "ada", work()), released.masters(ONE)[0]
    sound = master.read_bytes()
    master.write_text("{")
    Queue(released.root).grade_some()
    master.write_bytes(sound)
    assert Inbox(released).waiting() == [receipt]
    Queue(released.root).grade_some()
    assert told(released, receipt)[0] == "graded"


def test_a_hubs_name_is_matched_to_the_roster_only_where_that_is_certain(released, tmp_path):
    rows = ["id,email", "AB12,ann@example.org", "cy@a.example,", "cy@b.example,", "di,"]
    (roster := tmp_path / "class.csv").write_text("\n".join(rows))
    api.roster(released, roster)
    api.drop(released, "di")
    now = HandInPolicy(released)
    logins = ("ab12", "Ann@example.org", "cy@b.example", "cy", "new")
    assert [*map(now.student, logins)] == ["AB12", "AB12", "cy@b.example", "cy", "new"]
    for login, words in (("di", "no longer in this class"), ("../x", "not on the roster")):
        with pytest.raises(api.Problem, match=words):
            now.student(login)


def test_live_counts_are_of_first_beliefs_once_each_and_hold_no_name(released):
    inbox, first = Inbox(released), notebooks.records()[0]
    skip = replace(first, answer=None, how="skipped", at="2027-01-10T08:00:00+00:00")
    for student, sent in (
        ("made-up-ada", [first.stored(), first.stored(), "junk", {"format": 9}]),
        ("made-up-ada", [first.stored()]),  # After a restart.
        ("made-up-bo", [skip.stored(), first.stored()]),
        ("made-up-cy", [replace(first, answer="no such option").stored()]),
    ):
        Ballot(released, inbox).add(student, ONE, sent)
    tally = api.live(released, 1)[0]
    assert (tally.question.id, tally.answered, tally.after) == (first.question, 1, 1)
    assert api.live(released, 1, since=datetime.max.isoformat())[0].answered == 0
    assert "made-up" not in (inbox.folder / "live" / f"{ONE}.jsonl").read_text()


def test_a_roster_does_not_undo_an_alias_even_of_an_earlier_release(released):
    inbox, first = Inbox(released), notebooks.records()[0]
    plain = sha256(f"{ONE} made-up-ada".encode())[:16]
    line = {"format": 1, "who": plain, "came": "2027-01-10", "record": first.stored()}
    replace_file(path := inbox.folder / "live" / f"{ONE}.jsonl", f"\n{json.dumps(line)}".encode())
    Ballot(released, inbox).add("made-up-ada", ONE, [first.stored()])
    assert plain not in path.read_text() and api.live(released, 1)[0].answered == 1


def test_the_command_sets_one_term_and_keeps_the_other(released):
    api.set_terms(released, 1, api.Terms("marks", 3))
    assert (
        "only a receipt. Attempts: 3."
        in readback(released.root, "results", 1, "--show=receipt").stdout
    )
    for wrong in (api.Terms("all"), api.Terms(attempts=0), api.Terms(attempts=101)):
        with pytest.raises(api.Problem):
            api.set_terms(released, 1, wrong)
    assert api.terms(released, 1) == api.Terms("receipt", 3)


def test_doctor_notices_a_shared_user_and_a_silent_service(released, monkeypatch):
    def failures():
        found = [*doctor.examine_services(), *doctor.examine_course(released.root)]
        return " ".join(each.words for each in found if each.state == "FAIL")

    assert failures() == ""
    monkeypatch.setitem(os.environ, "JUPYTERHUB_USER", "made-up-kim")
    assert "runs made-up-kim as the Unix user" in failures()
    monkeypatch.setitem(
        os.environ, "READBACK_SERVICES", f"course=http://127.0.0.1:{desk.free_port()}"
    )
    assert "Unix user" not in (said := failures())
    assert "cannot be reached" in said
