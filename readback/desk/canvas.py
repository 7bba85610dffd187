"""The acts that talk to Canvas."""

from collections.abc import Callable
from contextvars import copy_context

from readback import api, messages
from readback.canvas import messages as canvas_messages
from readback.desk.state import Output
from readback.desk.visit import Reply, Visit, start


def _start(visit: Visit, title: str, work: Callable[[api.Monitor], Output]) -> Reply:
    """The job's thread is told who asked, so that it finds their token and nobody else's."""
    context = copy_context()
    return start(visit, title, lambda monitor: context.run(work, monitor))


def canvastoken(visit: Visit) -> Reply:
    if visit["forget"]:
        api.canvas_forget_token(visit.course)
        return {"reload": "The desk has forgotten the token that you gave it."}
    name = api.canvas_token(visit.course, visit["secret"], keep=False)
    return {"reload": f"The token opens {name}. It acts for you alone, until the server stops."}


def canvasroster(visit: Visit) -> Reply:
    def work(monitor: api.Monitor) -> Output:
        return Output(messages.enrolled(api.canvas_roster(visit.course, monitor=monitor), "Canvas"))

    return _start(visit, "Roster from Canvas", work)


def pull(visit: Visit) -> Reply:
    def work(monitor: api.Monitor) -> Output:
        done = api.canvas_pull(visit.course, visit.chapter, monitor=monitor)
        lines = canvas_messages.pulled(done, visit.course.settings.timezone)
        return Output(lines, students=sorted(done.flags), unfinished=bool(done.failed))

    return _start(visit, "Pull", work)


def push(visit: Visit) -> Reply:
    """Only a preview's own form has the key, without which nothing is sent."""
    overwrite, key = visit.all("overwrite"), visit["key"]

    def work(monitor: api.Monitor) -> Output:
        course, chapter = visit.course, visit.chapter
        if not key:
            plan = api.canvas_preview(course, chapter, overwrite=overwrite, monitor=monitor)
            return Output(canvas_messages.would_push(plan), preview=plan)
        done = api.canvas_push(course, chapter, overwrite=overwrite, key=key, monitor=monitor)
        return Output(canvas_messages.pushed(done), unfinished=bool(done.held))

    return _start(visit, "Push" if key else "Preview pushing", work)


ACTS = {act.__name__: act for act in (canvastoken, canvasroster, pull, push)}
