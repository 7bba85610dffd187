"""Failures in plain words, and where the token goes."""

import logging
import os
import traceback
from types import SimpleNamespace

import keyring
import pytest
from keyring.backend import KeyringBackend
from tornado.web import Application

from readback import api
from readback.canvas import access
from readback.canvas import connection as line
from readback.desk.server import add_desk
from tests.canvas.classroom import ADA, FILE, notebook
from tests.canvas.server import TOKEN, Reply, error
from tests.support import notebooks
from tests.support.courses import configure, feedback, needs_confinement, readback, submit


def failure(act, *arguments):
    """The message. It is one line, and no frame behind it shows the token, even with its locals."""
    with pytest.raises(api.Problem) as caught:
        act(*arguments)
    shown = traceback.TracebackException.from_exception(caught.value, capture_locals=True)
    assert TOKEN not in "".join(shown.format()) and "\n" not in str(caught.value)
    return str(caught.value)


def answering(reply, times=1000):
    left = iter(range(times))

    def before(_):
        if next(left, None) is not None:
            raise reply

    return before


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(401, "Insufficient scopes on access token."), "Use one without scopes"),
        (error(404, "The specified resource does not exist."), "people in course 7"),
        (error(400, f"No use for {TOKEN}"), "(No use for …)"),
        (error(503, "Down"), "failed with 503"),
        (Reply(200, b"<html>Log in to the guest network</html>"), "did not answer as Canvas does"),
        (Reply(200, b"[{", {"Content-Length": 500}), "The connection failed"),
    ],
    ids=lambda each: getattr(each, "status", ""),
)
def test_each_failure_is_one_line_with_a_remedy(linked, canvas, reply, words):
    canvas.before = answering(reply)
    assert words in failure(api.canvas_roster, linked)


def test_an_expired_or_wrong_token_is_named(linked, canvas, monkeypatch):
    canvas.expired = True
    assert "expired" in failure(api.canvas_roster, linked)
    monkeypatch.setenv("CANVAS_TOKEN", f"{TOKEN}\nmore")
    assert "Copy it again" in failure(api.canvas_roster, linked)
    monkeypatch.delenv("CANVAS_TOKEN")
    assert "New Access Token" in failure(api.canvas_roster, linked)
    assert "no open keyring" in failure(access.keep_token, canvas.site, access.Token(TOKEN))


@pytest.mark.parametrize("status", [401, 403])
def test_a_missing_permission_is_told_apart_before_anything_is_sent(graded, canvas, status):
    canvas.may_grade, canvas.denial = False, status
    assert "does not allow you to give marks" in failure(api.canvas_push, graded, 1)


def test_throttling_and_a_passing_fault_are_waited_out_but_not_for_ever(linked, canvas):
    canvas.before = answering(error(502, "Bad Gateway"), times=2)
    assert len(api.canvas_roster(linked).new) == 5
    canvas.throttle_every = 1
    assert "still limiting" in failure(api.canvas_roster, linked)
    assert canvas.served["throttled"] == len(line.PAUSES) + 1


def test_a_pause_can_be_cancelled(linked, canvas, monkeypatch):
    monkeypatch.setattr(line, "PAUSES", (600,))
    monitor, throttled = api.Monitor(), answering(Reply(429))
    canvas.before = lambda name: monitor.cancel.set() or throttled(name)
    with pytest.raises(api.Cancelled):
        api.canvas_roster(linked, monitor=monitor)


def test_a_link_or_redirect_to_another_host_does_not_get_the_token(linked, canvas):
    """The file store notes a fault, which fails any test, if it is sent a token."""
    canvas.link_site = canvas.store
    assert f"points on to {canvas.store}" in failure(api.canvas_roster, linked)
    canvas.before = answering(Reply(302, b"", {"Location": f"{canvas.store}/api/v1/courses/7"}))
    assert f"points on to {canvas.store}" in failure(api.canvas_roster, linked)


@pytest.mark.slow
def test_the_token_is_in_no_log_or_file_and_goes_to_no_file_store(graded, canvas, school, caplog):
    caplog.set_level(logging.DEBUG)
    (file,) = school.hand_in(ADA, {FILE: notebook()}, "2027-01-11T10:00:00Z")
    school.files[file]["url"] = f"{canvas.store}/blobs/{file}"
    assert api.canvas_pull(graded, 1).new and api.canvas_push(graded, 1).changes
    assert "Authorization" in caplog.text and TOKEN[-4:] not in caplog.text
    files = (path for path in graded.root.rglob("*") if path.is_file())
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]


def test_a_netrc_file_does_not_replace_the_token(linked, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login somebody password else")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    assert api.canvas_pull(linked, 1).new


def test_the_keyring_keeps_a_token_that_works_for_its_own_site(linked, canvas, monkeypatch):
    kept = {}

    class InMemory(KeyringBackend):
        priority = -1

        def get_password(self, service, username):
            return kept.get((service, username))

        def set_password(self, service, username, password):
            kept[service, username] = password

    monkeypatch.setattr(keyring.core, "_keyring_backend", InMemory())
    monkeypatch.delenv("CANVAS_TOKEN")
    assert "expired" in failure(api.canvas_token, linked, "7~mistyped") and not kept
    assert api.canvas_token(linked, f" {TOKEN}\n") == "A made-up course"
    assert api.canvas_roster(linked).new
    assert "no token" in failure(access.token_for, canvas.store)


@pytest.mark.parametrize(
    "typed",
    [
        "https://canvas.example.edu/courses/12",
        " Canvas.Example.edu:443/courses/12/assignments/5?module_item_id=1 ",
    ],
)
def test_the_address_of_any_page_of_the_course_will_do(typed):
    assert access.address_in(typed) == access.Address("https://canvas.example.edu", 12)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "12",
        "https://example.edu",
        "http://example.edu/courses/1",
        "https://a@example.edu/courses/1",
    ],
)
def test_any_other_address_is_refused(typed):
    assert "c.Readback.canvas_course" in failure(access.address_in, typed)


SEARCH = """
import os
found = repr(os.environ)
try:
    found += open(f"/proc/{os.getppid()}/environ").read()
except OSError:
    found += "closed"
def chat(model, messages, text):
    raise ValueError(f"token={'MadeUpToken' in found}, closed={found.endswith('closed')}")
"""


@pytest.mark.slow
@needs_confinement
@pytest.mark.parametrize("in_kernel", [False, True])
def test_graded_code_does_not_see_the_token(course, in_kernel):
    submit(course, "ada", notebooks.handout(chat=SEARCH))
    configure(course, f"c.Readback.use_kernel = {in_kernel}")
    readback(course, "grade", "1")
    assert "token=False, closed=True" in feedback(course, "ada")


def test_a_desk_keeps_the_token_from_the_kernels_that_its_server_starts(linked, monkeypatch):
    monkeypatch.setattr(access, "_withheld", {})
    server = SimpleNamespace(base_url="/", web_app=Application(), identity_provider=None)
    add_desk(server, linked.root)
    assert "CANVAS_TOKEN" not in os.environ and api.canvas_roster(linked).new
