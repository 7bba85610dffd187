"""Two courses' services on one real Hub, through nbgrader's own commands and by hand."""

import json
import os
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from readback import api
from readback.handins.inbox import Inbox
from tests.service.conftest import work
from tests.support import notebooks
from tests.support.browser import wait_for
from tests.support.courses import configure, needs_confinement, new_course, run, totals
from tests.support.notebooks import ONE
from tests.support.service import Service, jupyterhub, needs_proxy

pytestmark = [pytest.mark.slow, needs_proxy, needs_confinement]
LOOKS_FOR_TOKENS = """
import glob, os
def chat(*arguments):
    found = [*os.environ.values()]
    for path in [f"/proc/{pid}/environ" for pid in PIDS]:
        try:
            found.append(open(path).read())
        except OSError as error:
            found.append(type(error).__name__)
    raise ValueError([each for each in found if "token" in each or "Error" in each])
"""


def test_two_courses_on_one_hub(tmp_path):
    for name in ("cs1", "cs2"):
        configure(new_course(tmp_path / name), "c.Readback.submission_mb = 1")
        api.release(api.Course(tmp_path / name), 1, "2099-03-01 12:00 UTC")
    with (
        jupyterhub(tmp_path / "hub") as hub,
        Service(hub, tmp_path / "cs1") as one,
        Service(hub, tmp_path / "cs2") as two,
    ):
        hub.enrol("cs1-students", "ada", "bo", "cy", "di")
        hub.enrol("cs2-students", "ada")
        hub.enrol("cs1-staff", "kim")
        tokens = {
            name: hub.token_of(name, "cs1", "cs2") for name in ("ada", "bo", "cy", "di", "kim")
        }
        through_nbgrader(tmp_path / "ada", one, two, tokens["ada"])
        two.kill()
        nobody_is_another(hub, one, tokens)
        limits_hold(one, tokens["cy"])
        nothing_stops_a_hand_in(one, tokens["di"])


def test_with_no_landlock_it_grades_in_the_box(course, tmp_path, box):
    box.verify()  # Builds it, if no other test has.
    api.release(api.Course(course), 1)
    with jupyterhub(tmp_path / "hub") as hub, Service(hub, course, has_landlock=False) as service:
        hub.enrol("course-students", "ada")
        service.call(token := hub.token_of("ada", "course"), "handin", work())
        service.result(token)
    assert totals(course) == {"ada": 7}


def through_nbgrader(home, one, two, token):
    home.mkdir()
    config = "from readback.student import configure\nconfigure(get_config())\n"
    (home / "nbgrader_config.py").write_text(config)
    known = {
        "JUPYTERHUB_API_TOKEN": token,
        "READBACK_SERVICES": f"cs1={one.address} cs2={two.address}",
    }

    def nbgrader(*arguments):
        return run(
            [sys.executable, "-m", "nbgrader", *arguments], home, env=os.environ | known
        ).stderr

    assert f"cs2 {ONE}" in nbgrader("list")
    nbgrader("fetch_assignment", ONE, "--course=cs1")
    notebook = home / "cs1" / ONE / f"{ONE}.ipynb"
    assert notebook.read_bytes() == (one.root / "release" / ONE / notebook.name).read_bytes()
    notebooks.save(notebooks.handout(chat=notebooks.solution()), notebook)
    said = nbgrader("submit", ONE, "--course=cs1", "--student=bo")
    status = one.result(token)
    assert status["receipt"]["id"] in said and "7 of 12 points" in status["pages"][0]
    wait_for(lambda: (one.call(token, "page").json()["total"] or {}).get("points") == 7)
    assert totals(one.root) == {"ada": 7} and two.call(token, "status").json()["used"] == 0
    api.return_feedback(api.Course(one.root), 1)
    assert "feedback ready to be fetched" in nbgrader("list", "--cached")
    nbgrader("fetch_feedback", ONE, "--course=cs1")
    page = notebook.parent / "feedback" / status["receipt"]["timestamp"] / f"{ONE}.html"
    assert "Feedback for ada" in page.read_text()


def nobody_is_another(hub, service, tokens):
    hub.enrol("other", "eve")
    for token, code in (
        ("", 401),
        ("0" * 32, 401),
        (hub.token, 401),
        (hub.token_of("ada", "cs2"), 403),
        (hub.token_of("eve", "cs1"), 403),
    ):
        for route, body in (("status", None), ("handout", None), ("handin", work())):
            assert service.call(token, route, body).status_code == code, route
    assert "only students" in service.call(tokens["kim"], "handin", work()).json()["error"]
    for chapter in ("..", f"../../../source/{ONE}", "02-roles", ""):
        assert service.call(tokens["bo"], "handout", chapter=chapter).status_code == 404
    as_ada = {"params": {"student": "ada"}}
    assert "receipt" not in service.call(tokens["bo"], "status", **as_ada).json()
    assert service.call(tokens["bo"], "feedback", **as_ada).json() == {}

    pids = [service.process.pid, service.process.children()[0].pid]
    assert Service.SECRET in service.process.environ().values()
    service.call(tokens["bo"], "handin", work(f"PIDS = {pids}\n{LOOKS_FOR_TOKENS}"), **as_ada)
    (page,) = service.result(tokens["bo"])["pages"]
    assert page.count("PermissionError") >= 2 and Service.SECRET not in page
    assert totals(service.root) == {"ada": 7, "bo": 0}
    api.drop(api.Course(service.root), "bo")
    wait_for(lambda: "no longer in this class" in service.call(tokens["bo"], "handout").text)


def limits_hold(service, token):
    assert "over the limit of 1 MB" in service.call(token, "handin", work(big=bytes(2**20))).text
    assert service.call(token, "predictions", b"7").status_code == 400
    assert service.call(token, "predictions", b" " * 100_001).status_code == 413
    replies = [service.call(token, "handin", work()) for _ in range(10)]
    assert [each.status_code for each in replies] == [200] * 9 + [429]
    assert len({each.json()["id"] for each in replies[:9]}) == 1
    sent = json.dumps([each.stored() for each in notebooks.records()])
    assert service.call(token, "predictions", sent).ok
    assert {each.answered for each in api.live(api.Course(service.root), 1)} == {1}


def nothing_stops_a_hand_in(service, token):
    """Neither a grader that hangs nor a locked gradebook. The queue outlives both, and a kill."""
    wait_for(lambda: service.health()["waiting"] == 0)
    service.process.children()[0].send_signal(signal.SIGSTOP)
    with closing(sqlite3.connect(service.root / "gradebook.db", timeout=60)) as gradebook:
        gradebook.execute("BEGIN EXCLUSIVE")
        receipt = service.call(token, "handin", work()).json()
        assert service.call(token, "status").json()["state"] == "grading"
        service.kill()
    assert [each.id for each in Inbox(api.Course(service.root)).waiting()] == [receipt["id"]]
    service.start()
    assert service.call(token, "handin", work()).json() == receipt | {"is_new": False}
    status = service.result(token)
    assert (status["used"], status["state"], totals(service.root)["di"]) == (1, "graded", 7)
    service.process.children()[0].kill()
    service.call(token, "handin", work(explain="Once more."))
    assert "Once more." in service.result(token)["pages"][0]
