"""The desk's routes. All need the server's login, and only a POST or a PUT changes anything."""

import asyncio
import io
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web

from readback import api
from readback.canvas.access import ASKER, withhold_token
from readback.desk.routes import ACTS, PAGES
from readback.desk.sessions import follow_the_hub
from readback.desk.state import Desk
from readback.desk.uploads import LIMITS_MB
from readback.desk.visit import File, Visit
from readback.errors import in_words
from readback.limits import MB

MAX_FORM_MB = 2
NOTHING_OUTSIDE = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; "
    "frame-ancestors 'self'; form-action 'self'; "
)


def add_desk(server: Any, root: Path) -> None:
    withhold_token()
    follow_the_hub(server.identity_provider)
    desk, place = Desk(root), url_path_join(server.base_url, "readback")
    routes = [
        (place, web.RedirectHandler, {"url": f"{place}/", "permanent": False}),
        (f"{place}/upload", UploadHandler, {"desk": desk}),
        (f"{place}/([a-z]*)", PageHandler, {"desk": desk}),
    ]
    server.web_app.add_handlers(".*$", routes)
    server.web_app.settings.setdefault("page_config_data", {})["readbackDesk"] = f"{place}/"


@web.stream_request_body
class DeskHandler(JupyterHandler):
    """A body is read only once its sender and its size have been accepted."""

    def initialize(self, desk: Desk) -> None:
        self.desk, self.chunks = desk, list[bytes]()

    @property
    def limit_mb(self) -> int:
        return MAX_FORM_MB

    async def prepare(self, **options: Any) -> None:
        await super().prepare(**options)
        reading = self.request.method == "GET"
        if self._finished or (reading and not self.current_user):
            return  # `web.authenticated` leads to the login page.
        may = self.current_user and self.authorizer.is_authorized(
            self, self.current_user, "read" if reading else "write", "readback"
        )
        if not (await may if asyncio.iscoroutine(may) else may):
            raise web.HTTPError(403)
        self.request.connection.set_max_body_size(self.limit_mb * MB)  # type: ignore[union-attr]
        if int(self.request.headers.get("Content-Length", 0)) > self.limit_mb * MB:
            self.set_status(413)
            await self.finish({"error": f"That is over the limit of {self.limit_mb:,} MB."})

    def data_received(self, chunk: bytes) -> None:
        self.chunks.append(chunk)

    def finish(self, *args: Any, **options: Any) -> "asyncio.Future[None]":
        """Tornado hangs up on an unread body. Unless told, a proxy fails its next request."""
        if self.get_status() >= 300:
            self.set_header("Connection", "close")
        return super().finish(*args, **options)


class PageHandler(DeskHandler):
    @web.authenticated
    async def get(self, name: str) -> None:
        visit = self._visit(self.request.query)
        try:
            reply = await self._answer(PAGES, name, visit)
        except (api.Problem, OSError) as error:
            self.set_status(400)
            reply = visit.render(
                "problem", error=_words(visit, error), copy=getattr(error, "copy", None)
            )
        policy = f"script-src 'nonce-{visit.nonce}'; connect-src 'self'; frame-src 'self'"
        if isinstance(reply, File):
            policy = "sandbox"
            if not reply.show:
                self.set_header("Content-Type", "application/octet-stream")
                self.set_header(
                    "Content-Disposition", f"attachment; filename*=UTF-8''{quote(reply.name, '')}"
                )
        self.set_header("Content-Security-Policy", NOTHING_OUTSIDE + policy)
        self.set_header("Cache-Control", "no-store")
        content = reply.content if isinstance(reply, File) else reply.encode("utf-8", "replace")
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
            while chunk := file.read(MB):
                self.write(chunk)
                await self.flush()
        self.finish()

    @web.authenticated
    async def post(self, name: str) -> None:
        visit = self._visit(b"".join(self.chunks).decode("utf-8", "replace"))
        try:
            self.finish(await self._answer(ACTS, name, visit))
        except (api.Problem, OSError) as error:
            self.set_status(409 if isinstance(error, api.Clash) else 400)
            self.finish({"error": _words(visit, error)})

    async def _answer(
        self, routes: Mapping[str, Callable[[Visit], Any]], name: str, visit: Visit
    ) -> Any:
        if name not in routes:
            raise web.HTTPError(405 if name in PAGES | ACTS else 404)
        ASKER.set(self.current_user.username)  # With no Hub, each browser has a name of its own.
        return await asyncio.to_thread(routes[name], visit)

    def _visit(self, fields: str) -> Visit:
        """A server with a token or a password does not know who is who. A Hub does."""
        user = self.current_user
        login = "" if user.name.startswith("Anonymous") else user.username
        return Visit(self.desk, fields, login, self.xsrf_token.decode(), secrets.token_hex(12))


def _words(visit: Visit, error: api.Problem | OSError) -> str:
    return visit.in_words(in_words(error) if isinstance(error, OSError) else error.message)


class UploadHandler(DeskHandler):
    """One file, as the body of a PUT. The reply is the name by which a form may use it."""

    path: Path | None = None

    @property
    def limit_mb(self) -> int:
        return LIMITS_MB.get(self.get_query_argument("field"), 0)

    def data_received(self, chunk: bytes) -> None:
        self.path = self.path or self.desk.uploads.new(self.get_query_argument("name"))
        with self.path.open("ab") as file:
            file.write(chunk)

    @web.authenticated
    def put(self) -> None:
        self.data_received(b"")
        self.finish({"upload": self.path and self.path.parent.name})
