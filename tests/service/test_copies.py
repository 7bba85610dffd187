"""The service keeps the gradebook copied, and takes hand-ins while the gradebook is lost."""

import sqlite3
from contextlib import closing

import pytest

from readback import api
from readback.gradebook import copies
from readback.service import grading, state
from tests.service.conftest import work
from tests.support.courses import needs_exchange, totals
from tests.support.notebooks import ONE
from tests.support.routes import mark

pytestmark = needs_exchange
routes = pytest.importorskip("readback.service.routes", reason="needs JupyterHub")
callers = pytest.importorskip("readback.service.callers", reason="needs JupyterHub")


class Clock:
    """Each pause takes ten seconds, until the time is up."""

    def __init__(self, seconds):
        self.now, self.end = 0, seconds

    def monotonic(self):
        return self.now

    def sleep(self, _):
        self.now += 10
        if self.now > self.end:
            raise TimeoutError


@pytest.fixture
def run_for(released, monkeypatch):
    def run(seconds):
        monkeypatch.setattr(grading, "time", Clock(seconds))
        with pytest.raises(TimeoutError):
            grading.look_after(released.root)

    return run


def ask(service, route, login, body=b""):
    return route(routes.Call(service, service.now, callers.Caller(login, True), ONE, body, {}))


def hand_marks(copy):
    with closing(sqlite3.connect(copy)) as db:
        return db.execute("SELECT manual_score FROM grade WHERE manual_score > 0").fetchall()


def test_a_mark_from_the_formgrader_is_copied_after_a_minute(released, run_for):
    ask(state.Service(released.root), routes.handin, "ada", work())
    run_for(10)
    mark(released.root, "ada", 3)
    run_for(50)
    assert hand_marks(copies.recent(released)[0]) == []
    run_for(60)
    assert hand_marks(copies.recent(released)[0]) == [(3,)]


@pytest.mark.parametrize(
    "left", [None, b"", b"Not a database. " * 99], ids=["gone", "empty", "junk"]
)
def test_a_lost_gradebook_costs_no_hand_in_and_no_copy(released, run_for, monkeypatch, left):
    service, kept = state.Service(released.root), copies.recent(released)
    monkeypatch.setattr(state, "FRESH_SECONDS", 0)
    released.database_file.unlink()
    if left is not None:
        released.database_file.write_bytes(left)
    receipt = ask(service, routes.handin, "ada", work())
    run_for(130)
    assert ask(service, routes.status, "ada")["state"] == "grading"
    assert [each.id for each in service.inbox.waiting()] == [receipt["id"]]
    assert copies.recent(released) == kept

    api.restore_back_up(released.root, kept[0])
    run_for(10)
    assert not service.inbox.waiting() and totals(released.root) == {"ada": 7}


def test_a_broken_config_is_logged_once_a_minute(released, run_for, monkeypatch, caplog):
    queue = grading.Queue(released.root)
    monkeypatch.setattr(grading, "Queue", lambda root: queue)
    (released.root / "nbgrader_config.py").write_text("(")
    run_for(130)
    assert caplog.text.count("The gradebook was not copied") == 2
