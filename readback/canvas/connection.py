"""Every request to Canvas and its file store: who gets the token, retries, and failures in words.

`canvasapi` logs headers, sends its token wherever a file's address points, and has no time limit.
So it is given a stand-in, and the real token is added below it, one request at a time.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import requests
from canvasapi.requester import Requester
from requests.adapters import HTTPAdapter

from readback.canvas.access import NEW_TOKEN, Token, site_of
from readback.canvas.records import Refusal
from readback.errors import Problem
from readback.monitor import Monitor
from readback.remedies import advice
from readback.text import printable

STAND_IN = "withheld"
SIGNED = {"Authorization": f"Bearer {STAND_IN}"}
TIMEOUT = (15, 120)
PAUSES = (0.5, 1, 2, 4, 8, 16, 32)
"""Seconds before each further try. A throttled request gets all, and a failed reading three."""
AGAIN = "Run this again; it carries on where it stopped."


class Line(Requester):  # type: ignore[misc]
    def __init__(self, site: str, token: Token, monitor: Monitor) -> None:
        super().__init__(site, STAND_IN)
        self.session: requests.Session = self._session
        self._adapter = _Adapter(site, token, monitor)
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, self._adapter)

    @contextmanager
    def trying(self, task: str) -> Iterator[None]:
        """Whatever goes wrong within is a Problem. `task` follows "to", as in "to read marks"."""
        self._adapter.task, site = task, self._adapter.site
        try:
            yield
        except requests.exceptions.SSLError:
            raise Problem(
                f"A certificate was not trusted while trying to {task}. Check the address {site}, "
                "or name your institution's certificates in REQUESTS_CA_BUNDLE."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError, requests.TooManyRedirects):
            raise Problem(
                f"{site} did not answer as Canvas does when asked to {task}. Check "
                "c.Readback.canvas_course, and that your network needs no login."
            ) from None
        except requests.RequestException:
            raise Problem(
                f"The connection failed while trying to {task}. Check the network, and the "
                f"address {site}. {AGAIN}"
            ) from None


class _Adapter(HTTPAdapter):
    def __init__(self, site: str, token: Token, monitor: Monitor) -> None:
        super().__init__()
        self.site, self.task, self._token, self._monitor = site, "", token, monitor

    def send(  # type: ignore[override]
        self, request: requests.PreparedRequest, **options: Any
    ) -> requests.Response:
        """A throttled request was not carried out. A write that failed may have been."""
        for tries, pause in enumerate((*PAUSES, None)):
            again = request.method == "GET" and tries < 3
            try:
                response = self._once(request, options)
            except (requests.ConnectionError, requests.Timeout):
                if not again:
                    raise
            else:
                failed = again and response.status_code >= 500
                if pause is None or not (failed or _is_throttled(response)):
                    break
                response.close()
            self._monitor.cancel.wait(pause)
            self._monitor.check()
        if response.status_code >= 400:
            raise self._problem(response)
        onward = response.links.get("next", {}).get("url")
        if onward and self._is_api(response.url) and not onward.startswith(f"{self.site}/api/v1/"):
            raise self._elsewhere(onward)
        return response

    def _once(
        self, request: requests.PreparedRequest, options: dict[str, Any]
    ) -> requests.Response:
        """An upload ends with a redirect from the file store to the API, which needs the token."""
        sent, url = request.copy(), request.url or ""
        asked = sent.headers.pop("Authorization", None)
        if site_of(url) == self.site and (asked or (sent.method == "GET" and self._is_api(url))):
            sent.headers["Authorization"] = f"Bearer {self._token.secret}"
        try:
            return super().send(sent, **{**options, "timeout": TIMEOUT})
        finally:
            sent.headers.pop("Authorization", None)  # The response, or the error, keeps `sent`.

    def _is_api(self, url: str) -> bool:
        return urlsplit(url).path.startswith("/api/v1/")

    def _elsewhere(self, url: str) -> Problem:
        return Problem(
            f"{self.site} points on to {site_of(url) or 'another address'}, which is not given the "
            "token. If that is your Canvas, put its address in c.Readback.canvas_course."
        )

    def _problem(self, response: requests.Response) -> Problem:
        status, task, host = response.status_code, self.task, site_of(response.url)
        if _is_throttled(response):
            return Problem(
                f"Canvas is still limiting requests after {sum(PAUSES):.0f} s. Stop anything else "
                f"that uses this token. {AGAIN}"
            )
        if status >= 500:
            return Problem(f"{host} failed with {status} when asked to {task}. {AGAIN}")
        if host != self.site and self._is_api(response.url):
            return self._elsewhere(response.url)
        if host != self.site:
            return Refusal(f"Canvas's file store refused to {task} ({status}). {AGAIN}", status)
        if "Insufficient scopes" in response.text:
            return Problem(f"The token's scopes do not allow it to {task}. Use one without scopes.")
        if status == 401 and "WWW-Authenticate" in response.headers:
            cause = f"The token has expired, or is not one of {host}'s. {NEW_TOKEN}"
            return Problem(advice(cause, "canvas-token"))
        if status in (401, 403):
            words = (
                f"Canvas does not allow you to {task}. Check that your role may manage grades, "
                "and that the course and its grading period are open."
            )
        elif status == 404:
            words = (
                f"Canvas found nothing when asked to {task}. Check that it is there, and the "
                "course's number in c.Readback.canvas_course."
            )
        else:
            said = re.search(r'"(?:message|error)": ?"((?:[^"\\]|\\.)*)"', response.text)
            reason = said[1].replace(self._token.secret, "…")[:200] if said else str(status)
            words = f"Canvas refused to {task} ({printable(reason)}). Mend that in Canvas."
        return Refusal(words, status)


def _is_throttled(response: requests.Response) -> bool:
    status = response.status_code
    return status == 429 or (status == 403 and "Rate Limit Exceeded" in response.text)
