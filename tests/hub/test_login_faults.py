"""What a login that is set up wrongly says: the made-up LMS's launches, by the real validator."""

import json
import re
import sys
from io import BytesIO
from urllib.parse import urlencode

import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest, HTTPResponse

from tests.support.browser import free_port
from tests.support.containers import direct, running, wait_until_up
from tests.support.notebooks import ROOT

validator = pytest.importorskip("ltiauthenticator.lti13.validator")
login_faults = pytest.importorskip("readback.hub.login_faults")
ISSUER = "https://lms.example.edu"


@pytest.fixture(scope="module")
def lms(tmp_path_factory):
    command = [sys.executable, ROOT / "tests" / "support" / "lms_login.py", port := free_port()]
    with running(command, tmp_path_factory.mktemp("lms") / "log"):
        wait_until_up(f"http://127.0.0.1:{port}/keys")
        yield f"http://127.0.0.1:{port}"


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"issuer": f"{ISSUER}/"}, f"calls itself {ISSUER}, .* --issuer"),
        ({"audience": {"8"}}, "the client id 7, .* --client-id"),
        ({"keys": "authorize?{}"}, "--keys-url"),  # A page, and no key set.
        ({"keys": "authorize"}, "--keys-url"),  # No answer.
        ({"ahead": 600}, "clock"),
    ],
)
def test_a_refused_launch_names_what_to_mend(lms, wrong, words):
    given = {"issuer": ISSUER, "audience": {"7"}, "keys": "keys", "ahead": 0} | wrong
    hint = json.dumps({"context": "c1", "roles": [], "email": "", "ahead": given["ahead"]})
    asked = urlencode(
        {"login_hint": hint, "client_id": "7", "redirect_uri": "/", "nonce": "1", "state": "1"}
    )
    with direct.open(f"{lms}/authorize?{asked}") as page:
        token = re.search(r'"id_token" value="(.*?)"', page.read().decode())[1]
    keys = f"{lms}/{given['keys'].format(asked)}"
    with pytest.raises(login_faults.BAD_LAUNCH) as refusal:
        validator.LTI13LaunchValidator().verify_and_decode_jwt(
            token, given["issuer"], given["audience"], keys, ["RS256"]
        )
    assert re.search(words, login_faults.of_launch(refusal.value, token))


@pytest.mark.parametrize(
    ("code", "body", "words"),
    [
        (401, b'{"error": "invalid_client"}', "--secret-file"),
        (400, b'{"error": "invalid_grant"}', "Log in again"),
        (503, b"", "could not reach"),
    ],
)
def test_a_providers_refusal_names_its_cause(code, body, words):
    reply = HTTPResponse(HTTPRequest(ISSUER), code, buffer=BytesIO(body))
    assert words in login_faults.of_provider(HTTPClientError(code, response=reply))


def test_a_provider_that_is_down_is_not_blamed_on_the_secret():
    assert "could not reach" in login_faults.of_provider(ConnectionRefusedError())
