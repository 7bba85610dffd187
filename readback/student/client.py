"""Calls to a course's service, with the token that the Hub gave this server."""

import os
import time
from pathlib import Path
from typing import Any

import requests

from readback.errors import Problem, Unconfirmed
from readback.student import services

QUICK_SECONDS = 5
UPLOAD_SECONDS = 60
TRIES = 3


class ServiceDown(Problem):
    """No answer came. A hand-in may or may not have been taken, and can safely be sent again."""


class NotFound(Problem):
    """There is no such course or chapter, or none for this caller."""


class Refused(Problem):
    """The service has understood, and says no. Asking again will not help."""


def course_at(folder: Path) -> str:
    """The course of a chapter's folder. Each of several courses has a folder of its own."""
    if not (known := [*services()]):
        raise NotFound("This works only on your course's JupyterHub.")
    return folder.parent.name if folder.parent.name in known or known[1:] else known[0]


def call(
    course: str, route: str, chapter: str = "", body: bytes | None = None, **query: str
) -> Any:
    """The reply's JSON, or its bytes. A refusal is a Problem, in the service's own words."""
    if course not in (known := services()):
        raise NotFound(f"There is no course {course!r}. Give --course, from: {', '.join(known)}.")
    with requests.Session() as session:
        session.trust_env = False  # The token goes to the service, and through no proxy.
        try:
            reply = session.request(
                "GET" if body is None else "POST",
                f"{known[course]}/{route}",
                params={"chapter": chapter, **query},
                data=body,
                headers={"Authorization": f"token {os.environ.get('JUPYTERHUB_API_TOKEN', '')}"},
                timeout=(QUICK_SECONDS, UPLOAD_SECONDS if route == "handin" else QUICK_SECONDS),
                allow_redirects=False,
            )
            is_json = reply.headers.get("Content-Type", "").startswith("application/json")
            content: Any = reply.json() if is_json else reply.content
        except requests.RequestException:
            raise ServiceDown(f"The server for {course} did not answer. Try again soon.") from None
    if reply.status_code == 409 and is_json:
        raise Unconfirmed(content["costs"], content["key"])
    if reply.status_code != 200:
        kind = {400: Refused, 403: NotFound, 404: NotFound}.get(reply.status_code, Problem)
        raise kind(content["error"] if is_json else f"The server for {course} failed. Try again.")
    return content


def hand_in(course: str, chapter: str, archive: bytes, **query: str) -> Any:
    """The receipt. The service knows work that it has, so trying again makes no second hand-in."""
    for pause in range(1, TRIES):
        try:
            return call(course, "handin", chapter, archive, **query)
        except ServiceDown:
            time.sleep(pause)
    return call(course, "handin", chapter, archive, **query)
