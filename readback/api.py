"""A term's acts, as functions that return data and print nothing. See docs/api.md.

    course = api.Course("my-course")
    api.release(course, "1", due="2027-03-01 23:59 Europe/Oslo")
    summary = api.grade(course, "1")

Whatever the user can put right raises `Problem`.
"""

from readback.canvas.link import canvas_forget_token, canvas_token
from readback.canvas.plan import Push, Send
from readback.canvas.pull import Pulled, canvas_pull
from readback.canvas.push import canvas_preview, canvas_push
from readback.canvas.roster import canvas_roster
from readback.course.folder import Course
from readback.errors import Busy, Cancelled, Problem
from readback.flags import Flag
from readback.gradebook.database import GradebookLost
from readback.gradebook.enrolling import Enrolment, students
from readback.gradebook.people import Person
from readback.gradebook.rubrics import Item, Rubric
from readback.gradebook.status import MissingMark, Status
from readback.gradebook.term import StudentTerm, term_status
from readback.gradebook.totals import Total
from readback.grading.marks import Marks
from readback.handins.live import live
from readback.handins.policy import Terms, set_terms, terms
from readback.marking.marks import Clash, Mark, mark, override, set_rubric, undo_marks
from readback.marking.questions import Answer, Pile, Question, Seen, pile, question, questions
from readback.marking.sheet import MarkSheet, export_marks, import_marks
from readback.marking.student import StudentWork, student_work
from readback.monitor import Monitor, Progress
from readback.report.beliefs import Tally
from readback.report.data import ReportData
from readback.report.page import Report, report
from readback.term.arrange import excuse, extend, mark_missing, set_section, weigh
from readback.term.backup import BackUp, back_up, restore_back_up
from readback.term.dry_run import CellChange, Change, DryRun, dry_run
from readback.term.export import Exported, export
from readback.term.feedback import Bundle, Returned, return_feedback
from readback.term.grade import grade
from readback.term.grid import Grid, GridRow, grid
from readback.term.next_term import NewTerm, new_term
from readback.term.overview import Stage, overview, statuses
from readback.term.policies import set_drop_lowest, set_late_days, set_late_policy
from readback.term.release import Released, release
from readback.term.roster import drop, restore, roster
from readback.term.summary import Summary

__all__ = [
    "Answer",
    "BackUp",
    "Bundle",
    "Busy",
    "Cancelled",
    "CellChange",
    "Change",
    "Clash",
    "Course",
    "DryRun",
    "Enrolment",
    "Exported",
    "Flag",
    "GradebookLost",
    "Grid",
    "GridRow",
    "Item",
    "Mark",
    "MarkSheet",
    "Marks",
    "MissingMark",
    "Monitor",
    "NewTerm",
    "Person",
    "Pile",
    "Problem",
    "Progress",
    "Pulled",
    "Push",
    "Question",
    "Released",
    "Report",
    "ReportData",
    "Returned",
    "Rubric",
    "Seen",
    "Send",
    "Stage",
    "Status",
    "StudentTerm",
    "StudentWork",
    "Summary",
    "Tally",
    "Terms",
    "Total",
    "back_up",
    "canvas_forget_token",
    "canvas_preview",
    "canvas_pull",
    "canvas_push",
    "canvas_roster",
    "canvas_token",
    "drop",
    "dry_run",
    "excuse",
    "export",
    "export_marks",
    "extend",
    "grade",
    "grid",
    "import_marks",
    "live",
    "mark",
    "mark_missing",
    "new_term",
    "override",
    "overview",
    "pile",
    "question",
    "questions",
    "release",
    "report",
    "restore",
    "restore_back_up",
    "return_feedback",
    "roster",
    "set_drop_lowest",
    "set_late_days",
    "set_late_policy",
    "set_rubric",
    "set_section",
    "set_terms",
    "statuses",
    "student_work",
    "students",
    "term_status",
    "terms",
    "undo_marks",
    "weigh",
]
