"""Between a chapter's page and its course's service. It waits in threads of its own."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from tornado import web

from readback.course.config import machine_config
from readback.errors import Problem
from readback.student import client, services
from readback.student.exchange import SendHandIn

_THREADS = ThreadPoolExecutor(4)


def add_relay(server: Any) -> None:
    place = url_path_join(server.base_url, "readback-class")
    server.web_app.add_handlers(".*$", [(f"{place}/(status|handin|predictions)", Relay)])
    server.web_app.settings.setdefault("page_config_data", {})["readbackClass"] = place


class Relay(JupyterHandler):
    """`folder` is the notebook's. It is named after its chapter, and may lie in its course's."""

    @web.authenticated
    async def post(self, route: str) -> None:
        folder = Path(self.settings["server_root_dir"], self.get_query_argument("folder"))
        try:
            work = _THREADS.submit(_relay, route, folder.expanduser(), self.request.body)
            self.finish(await asyncio.wrap_future(work))
        except (Problem, ExchangeError) as problem:
            self.set_status(404 if isinstance(problem, client.NotFound) else 400)
            self.finish({"error": str(problem)})


def _relay(route: str, folder: Path, body: bytes) -> Any:
    known = [*services()]
    course = folder.parent.name if folder.parent.name in known or known[1:] else known[0]
    if route != "handin":
        return client.call(course, route, folder.name, body if route == "predictions" else None)
    config = machine_config()
    step: Any = SendHandIn(  # type: ignore[no-untyped-call]
        coursedir=CourseDirectory(config=config, course_id=course, assignment_id=folder.name),
        config=config,
        assignment_dir=str(folder.parent),
        path_includes_course=False,
        log=logging.getLogger(__name__),
    )
    step.start()
    return step.receipt
