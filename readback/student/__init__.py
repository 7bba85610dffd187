"""What a student's own server needs to reach their courses' services on a Hub.

READBACK_SERVICES names them, as in `cs101=http://staff:8889 cs202=http://other:8889`.
"""

import os
from typing import Any

from traitlets.config import Config

_PLUGINS = {
    "list": "List",
    "fetch_assignment": "FetchAssignment",
    "submit": "SendHandIn",
    "fetch_feedback": "FetchFeedback",
}


def services() -> dict[str, str]:
    """Each course's address, by its id."""
    pairs = (each.partition("=") for each in os.environ.get("READBACK_SERVICES", "").split())
    return {course: address.rstrip("/") for course, _, address in pairs}


def configure(c: Config) -> None:
    """Call this from the students' nbgrader_config.py."""
    for name, plugin in _PLUGINS.items():
        c.ExchangeFactory[name] = f"readback.student.exchange.{plugin}"
    if len(courses := [*services()]) == 1:
        c.CourseDirectory.course_id = courses[0]
    elif courses:
        c.Exchange.path_includes_course = True  # Their chapters have the same names.


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    if services() and not os.environ.get("JUPYTERHUB_SERVICE_NAME"):
        from readback.student.relay import add_relay

        add_relay(server)
