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
from readback.handins.policy import Terms, give_attempts, set_terms, terms
from readback.handins.previews import preview_paper
from readback.handins.regrades import answer_regrade, regrade_requests
from readback.marking.history import Event, answer_history
from readback.marking.marks import Clash, Mark, mark, override, set_rubric, undo_marks
from readback.marking.questions import Answer, Pile, Question, Seen, pile, question, questions
from readback.marking.rubric_edits import RubricEdit, preview_rubric
from readback.marking.sheet import MarkSheet, export_marks, import_marks
from readback.marking.student import StudentWork, student_work
from readback.monitor import Monitor, Progress
from readback.privacy.erase import erase_student
from readback.privacy.export import StudentExport, export_student
from readback.privacy.holdings import Holding, Holdings, student_holdings
from readback.quiz.for_lms import export_quiz
from readback.quiz.new import new_quiz, take_out
from readback.quiz.timing import give_extra_time, quiz_schedule, schedule_quiz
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
from readback.term.quiz_times import Schedule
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
    "Event",
    "Exported",
    "Flag",
    "GradebookLost",
    "Grid",
    "GridRow",
    "Holding",
    "Holdings",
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
    "RubricEdit",
    "Schedule",
    "Seen",
    "Send",
    "Stage",
    "Status",
    "StudentExport",
    "StudentTerm",
    "StudentWork",
    "Summary",
    "Tally",
    "Terms",
    "Total",
    "answer_history",
    "answer_regrade",
    "back_up",
    "canvas_forget_token",
    "canvas_preview",
    "canvas_pull",
    "canvas_push",
    "canvas_roster",
    "canvas_token",
    "drop",
    "dry_run",
    "erase_student",
    "excuse",
    "export",
    "export_marks",
    "export_quiz",
    "export_student",
    "extend",
    "give_attempts",
    "give_extra_time",
    "grade",
    "grid",
    "import_marks",
    "live",
    "mark",
    "mark_missing",
    "new_quiz",
    "new_term",
    "override",
    "overview",
    "pile",
    "preview_paper",
    "preview_rubric",
    "question",
    "questions",
    "quiz_schedule",
    "regrade_requests",
    "release",
    "report",
    "restore",
    "restore_back_up",
    "return_feedback",
    "roster",
    "schedule_quiz",
    "set_drop_lowest",
    "set_late_days",
    "set_late_policy",
    "set_rubric",
    "set_section",
    "set_terms",
    "statuses",
    "student_holdings",
    "student_work",
    "students",
    "take_out",
    "term_status",
    "terms",
    "undo_marks",
    "weigh",
]
