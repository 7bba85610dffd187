"""The acts that talk to Canvas."""

from readback import api, messages
from readback.canvas import messages as canvas_messages
from readback.desk.state import Output
from readback.desk.visit import Reply, Visit, start


def canvastoken(visit: Visit) -> Reply:
    if visit["forget"]:
        api.canvas_forget_token(visit.course)
        return {"reload": "The desk has forgotten the token that it was given here."}
    name = api.canvas_token(visit.course, visit["secret"], keep=False)
    return {"reload": f"The token opens {name}. The desk has it until its server stops."}


def canvasroster(visit: Visit) -> Reply:
    def work(monitor: api.Monitor) -> Output:
        return Output(messages.enrolled(api.canvas_roster(visit.course, monitor=monitor), "Canvas"))

    return start(visit, "Roster from Canvas", work)


def pull(visit: Visit) -> Reply:
    def work(monitor: api.Monitor) -> Output:
        done = api.canvas_pull(visit.course, visit.chapter, monitor=monitor)
        lines = canvas_messages.pulled(done, visit.course.settings.timezone)
        return Output(lines, students=sorted(done.flags), unfinished=bool(done.failed))

    return start(visit, "Pull", work)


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

    return start(visit, "Push" if key else "Preview pushing", work)


ACTS = {act.__name__: act for act in (canvastoken, canvasroster, pull, push)}
