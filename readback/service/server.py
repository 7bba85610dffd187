"""The service's web server. A body is read only once its sender and its size are accepted."""

import asyncio
import logging
import tempfile
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from threading import Thread
from typing import Any

from tornado import web

from readback.course.deadlines import stored
from readback.errors import Problem, Unconfirmed, in_words
from readback.limits import MB
from readback.service import LOG_FORMAT, grading, log
from readback.service.call import Call
from readback.service.callers import Callers, Denied
from readback.service.moving import adopt
from readback.service.reader import ReaderProcess
from readback.service.routes import ROUTES
from readback.service.state import Service

OTHER_BYTES = 100_000


@web.stream_request_body
class Handler(web.RequestHandler):
    def initialize(self, service: Service, callers: Callers) -> None:
        self.service, self.callers = service, callers
        self.body = tempfile.SpooledTemporaryFile(MB)  # noqa: SIM115

    async def prepare(self) -> None:
        name = self.path_args[0]
        try:
            self.caller = await self.callers.identify(self.request.headers.get("Authorization", ""))
            self.callers.count(self.caller, "hand-ins" if name == "handin" else "requests")
            if (self.request.method, name) not in ROUTES:
                raise Denied(404, "The service has no such route.")
            self.now = await asyncio.to_thread(lambda: self.service.now)
            chapter = self.get_query_argument("chapter", "")
            limit = self.now.room(chapter).mb * MB if name == "handin" else OTHER_BYTES
            self.request.connection.set_max_body_size(limit)  # type: ignore[union-attr]
            if int(self.request.headers.get("Content-Length", 0)) > limit:
                raise Denied(413, f"That is over the limit of {limit / MB:.3g} MB.")
        except Denied as refusal:
            self._refuse(refusal.status, str(refusal))

    def data_received(self, chunk: bytes) -> None:
        self.body.write(chunk)

    async def get(self, name: str) -> None:
        try:
            self.finish(await asyncio.to_thread(self._answer, name))
        except Denied as refusal:
            self._refuse(refusal.status, str(refusal))
        except Unconfirmed as question:
            self._refuse(409, str(question), costs=question.costs, key=question.key)
        except Problem as problem:
            self._refuse(400, str(problem))
        except OSError as error:
            log.error("%s for %s failed: %s", name, self.caller.login, in_words(error))
            self._refuse(503, f"The course's disk failed ({error.strerror}). Tell your instructor.")

    post = get

    def _answer(self, name: str) -> Any:
        chapter = self.get_query_argument("chapter", "")
        if self.caller.is_student:
            try:
                self.now.student(self.caller.login)
            except Problem as problem:
                raise Denied(403, str(problem)) from None
        if name not in ("chapters", "page") and chapter not in self.service.inbox.released():
            raise Denied(404, f"No chapter {chapter[:80]!r} has been released.")
        self.body.seek(0)
        query = {
            each: self.get_query_argument(each, "", strip=False) for each in ("key", "notebook")
        }
        call = Call(self.service, self.now, self.caller, chapter, self.body.read(), query)
        return ROUTES[str(self.request.method), name](call)

    def _refuse(self, status: int, words: str, **more: object) -> None:
        self.set_status(status)
        self.finish({"error": words, **more})

    def on_finish(self) -> None:
        self.body.close()


class Health(web.RequestHandler):
    def initialize(self, service: Service) -> None:
        self.service = service

    async def get(self) -> None:
        waiting, now = await asyncio.to_thread(self.service.inbox.waiting), datetime.now(UTC)
        longest = (stored(now) - waiting[0].time).total_seconds() if waiting else 0
        self.finish({"waiting": len(waiting), "longest_seconds": round(longest)})


def serve(
    root: Path, ip: str, port: int, students: Collection[str], staff: Collection[str]
) -> None:
    """Runs until it is killed. Groups that are not given are named after the course."""
    logging.basicConfig(format=LOG_FORMAT)
    log.setLevel(logging.INFO)
    service = Service(root, ReaderProcess(root))
    name = service.now.course.directory.course_id
    callers = Callers(students or [f"{name}-students"], staff or [f"{name}-staff"])
    service.inbox.tidy()
    adopt(service.now.course, service.inbox)
    routes: list[Any] = [
        ("/health", Health, {"service": service}),
        ("/([a-z]+)", Handler, {"service": service, "callers": callers}),
    ]

    async def run() -> None:
        web.Application(routes).listen(port, ip, backlog=1024, body_timeout=600)
        log.info("Taking hand-ins for %s on %s, port %d", name, ip, port)
        Thread(target=service.watch_quizzes, daemon=True).start()
        await grading.keep_running(root)

    asyncio.run(run())
