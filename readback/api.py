"""A term's acts, as functions that return data and print nothing. See docs/api.md.

    course = api.Course("my-course")
    api.release(course, "1", due="2027-03-01 23:59 Europe/Oslo")
    summary = api.grade(course, "1")

Whatever the user can put right raises `Problem`.
"""

from readback.course import Course
from readback.errors import Busy, Cancelled, Problem
from readback.flags import Flag
from readback.gradebook.enrolling import Enrolment
from readback.grading.marks import Marks
from readback.monitor import Monitor, Progress
from readback.term.dry_run import CellChange, Change, DryRun, dry_run
from readback.term.export import Exported, export
from readback.term.facts import Facts
from readback.term.grade import grade
from readback.term.release import Released, release
from readback.term.report import Report, report
from readback.term.return_ import Bundle, Returned, return_feedback
from readback.term.roster import drop, restore, roster
from readback.term.summary import Summary

__all__ = [
    "Bundle",
    "Busy",
    "Cancelled",
    "CellChange",
    "Change",
    "Course",
    "DryRun",
    "Enrolment",
    "Exported",
    "Facts",
    "Flag",
    "Marks",
    "Monitor",
    "Problem",
    "Progress",
    "Released",
    "Report",
    "Returned",
    "Summary",
    "drop",
    "dry_run",
    "export",
    "grade",
    "release",
    "report",
    "restore",
    "return_feedback",
    "roster",
]
