"""A course folder that is linked to the made-up Canvas, and work for its students to hand in."""

import json
from functools import cache

from readback import api
from tests.canvas.school import School
from tests.support import notebooks
from tests.support.courses import configure
from tests.support.desk import answers
from tests.support.notebooks import ONE

FILE = f"{ONE}.ipynb"
ADA, BO, CY, DI, EVE = USERS = range(41, 46)
NAMES = dict(zip(USERS, ("ada", "bo", "cy", "di", "eve"), strict=True))
TWO_DAYS_LATE = "2027-01-14T09:00:00Z"


@cache
def notebook(solved=True, explain=""):
    """Solved, it earns 7 of the chapter's 12 points, and otherwise none."""
    cells = {"chat": notebooks.solution()} if solved else {}
    return json.dumps(
        notebooks.handout(**cells, **({"explain": explain} if explain else {}))
    ).encode()


def small_school():
    """Bo's work is unsolved, Cy's is late, Di's has an answer to mark, and Eve has none."""
    school = School()
    school.assignment["points_possible"] = 24.0
    for user, name in NAMES.items():
        school.enrol(user, name, f"Made-up, {name.title()}")
    school.hand_in(ADA, {FILE: notebook()})
    school.hand_in(BO, {FILE: notebook(solved=False)})
    school.hand_in(CY, {FILE: notebook()}, TWO_DAYS_LATE)
    school.hand_in(DI, {FILE: notebook(explain="It is all sent again.")})
    return school


def link(root, canvas, *settings):
    configure(root, f'c.Readback.canvas_course = "{canvas.site}/courses/7/assignments"', *settings)
    return api.Course(root)


def set_score(course, student, score):
    api.override(course, answers(course)[student].seen, score, "On a second look.")
