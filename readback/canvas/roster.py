"""`readback canvas roster`: the people of a Canvas course into the gradebook."""

from dataclasses import replace
from typing import TYPE_CHECKING

from readback.canvas.link import connect
from readback.course.folder import Course
from readback.flags import flag
from readback.gradebook.enrolling import Enrolment, enrol
from readback.monitor import UNWATCHED, Monitor
from readback.naming import some_of

if TYPE_CHECKING:
    from readback.canvas.client import Canvas


def canvas_roster(course: Course, *, monitor: Monitor = UNWATCHED) -> Enrolment:
    """Add and update the students, with their sections, and name the staff. Nobody is removed."""
    with connect(course, monitor) as canvas:
        return enrol_from(course, canvas)


def enrol_from(course: Course, canvas: "Canvas") -> Enrolment:
    people, invited = canvas.people()
    names = sorted(each.name for each in invited)
    remarks = [flag("canvas-invited", people=some_of(names))] if names else []
    done = enrol(course, people)
    return replace(done, flags=[*done.flags, *remarks])
