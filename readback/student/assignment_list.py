"""What nbgrader's Assignment List is told. A refusal is a sentence, and never a traceback."""

from typing import Any

from readback.errors import Problem, Unconfirmed
from readback.student import services
from readback.student.exchange import FetchAssignment, FetchFeedback, List
from readback.student.folders import Home

ROUTES = "courses|assignments|assignments/(?:fetch|submit|fetch_feedback)"


def answer(home: Home, route: str, course: str, chapter: str) -> dict[str, Any]:
    try:
        if route == "courses":
            return {"success": True, "value": sorted(services())}
        if route == "assignments/submit":
            home.hand_in(course, chapter)
        elif route != "assignments":
            kind = FetchAssignment if route == "assignments/fetch" else FetchFeedback
            home.run(home.step(kind, course, chapter))
        return {"success": True, "value": _listed(home, course)}
    except Unconfirmed as question:
        return {"success": False, "value": f"{question} To go on, hand in from the course page."}
    except Problem as problem:
        return {"success": False, "value": str(problem)}


def _listed(home: Home, course: str) -> list[Any]:
    released, handed_in = (home.run(home.step(List, course, cached=each)) for each in (False, True))
    for each in released:
        for placed in (each, *each["notebooks"]):
            placed["path"] = home.relative(placed["path"])
    for each in (handin for chapter in handed_in for handin in chapter["submissions"]):
        each["local_feedback_path"] = (path := each["local_feedback_path"]) and home.relative(path)
    return [*released, *handed_in]
