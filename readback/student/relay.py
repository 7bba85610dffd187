"""Between a student's pages and their courses' services. It waits in threads of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web

from readback.errors import Problem, Unconfirmed
from readback.student import assignment_list, client, services
from readback.student.folders import Home

_THREADS = ThreadPoolExecutor(16)
ROUTES = "page|status|open|handin|predictions|regrade"


def add_relay(server: Any) -> None:
    app, place = server.web_app, url_path_join(server.base_url, "readback-class")
    routes = [
        (f"{place}/({ROUTES})", Relay),
        (url_path_join(server.base_url, f"({assignment_list.ROUTES})"), AssignmentList),
    ]
    app.add_handlers(".*$", routes)
    # Ahead of nbgrader's own routes, which hold up the whole server while they wait.
    app.default_router.rules.insert(0, app.default_router.rules.pop(-2))
    config = app.settings.setdefault("page_config_data", {})
    config |= {"readbackClass": place, "readbackCourses": " ".join(services())}


@cache
def _home(root: str) -> Home:
    return Home(root)


class _Handler(JupyterHandler):
    async def aside(self, work: Callable[..., Any], *arguments: Any) -> Any:
        home = _home(self.settings["server_root_dir"])
        return await asyncio.wrap_future(_THREADS.submit(work, home, *arguments))


class Relay(_Handler):
    @web.authenticated
    async def post(self, route: str) -> None:
        about = (self.get_query_argument(name, "", strip=False) for name in ("course", "chapter"))
        try:
            self.finish(await self.aside(self._relay, route, *about))
        except Unconfirmed as question:
            self.set_status(409)
            self.finish({"error": str(question), "costs": question.costs, "key": question.key})
        except Problem as problem:
            self.set_status(404 if isinstance(problem, client.NotFound) else 400)
            self.finish({"error": str(problem)})

    def _relay(self, home: Home, route: str, course: str, chapter: str) -> Any:
        sent: Any = self.get_json_body() or {}
        if route == "page":
            return home.with_folders(course, client.call(course, route))
        if route == "open":
            return {"path": home.open(course, chapter, sent.get("notebooks", []))}
        if route == "handin":
            return home.hand_in(course, chapter, sent.get("notebook", ""), sent.get("key", ""))
        return client.call(course, route, chapter, None if route == "status" else self.request.body)


class AssignmentList(_Handler):
    @web.authenticated
    async def get(self, route: str) -> None:
        fields = {name: self.get_argument(name, "") for name in ("course_id", "assignment_id")}
        if self.request.method == "GET":
            route = route.partition("/")[0]
        elif not fields["assignment_id"]:
            fields |= self.get_json_body() or {}
        about = fields["course_id"], fields["assignment_id"]
        self.finish(await self.aside(assignment_list.answer, route, *about))

    post = get
