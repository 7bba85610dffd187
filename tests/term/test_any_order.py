"""A made-up term in any order, over both routes, against a model that knows every total."""

import json
import math
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)
from nbgrader.utils import notebook_hash

from readback import api
from tests.support import notebooks, routes
from tests.support.courses import feedback, needs_exchange, new_course
from tests.support.notebooks import ONE
from tests.term.test_rosters import saved

STUDENTS = ("ada", "bo")
DEADLINE = datetime(2020, 3, 1, 12)
students, by_button = st.sampled_from(STUDENTS), st.booleans()
ACTS, SEEN = {}, Counter()


def act(**arguments):
    """As a rule, but never left out. In a run this short, Hypothesis would try only a few rules."""

    def note(method):
        ACTS[method.__name__] = st.fixed_dictionaries(arguments)
        return method

    return note


@dataclass(frozen=True)
class Work:
    right: bool
    words: str
    hours_late: float
    secret: str


@dataclass
class HandMark:
    share: float
    comment: str
    stale: bool = False


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course = new_course(self.folder / "course")
        self.config = (self.course / "nbgrader_config.py").read_text()
        self.handed, self.graded, self.hand_marks, self.dropped = {}, {}, {}, set()
        self.points = {
            name: notebooks.cell(notebooks.master(), name).metadata.nbgrader.points
            for name in ("explain", "memory")
        }
        self.other_tests = 7 - self.points["memory"]
        self.registered, self.clock = dict(self.points), -2.75
        api.roster(self.term, saved(self.course, "\n".join(["id", *STUDENTS])))
        api.release(self.term, 1, f"{DEADLINE} UTC")
        self.formgrader = routes.Formgrader(self.course)

    def teardown(self):
        shutil.rmtree(self.folder)

    @property
    def term(self):
        return api.Course(self.course)

    def total(self, student):
        """What every route should show, worked out with none of Readback's code."""
        work = self.graded.get(student)
        if work != self.handed[student] or self.registered != self.points:
            return None
        share = self.hand_marks[student].share if student in self.hand_marks else 0
        score = work.right * (self.other_tests + self.points["memory"])
        score += share * self.points["explain"]
        hours = work.hours_late - self.extension * (student == "bo")
        percent = min(math.ceil(hours / 24) * self.percent, 35) if hours > self.grace else 0
        return round(score - round(score * percent / 100, 2), 2)

    def totals(self):
        return {s: self.total(s) for s in STUDENTS if s not in self.dropped}

    def note_graded(self, student):
        earlier, work = self.graded.get(student), self.handed[student]
        if student in self.hand_marks and earlier.words != work.words:
            self.hand_marks[student].stale = True
        self.graded[student] = work

    def check_page(self, student, page):
        assert routes.total_on(page) == self.total(student)
        if given := self.hand_marks.get(student):
            assert given.comment in page
            assert ("by hand to an earlier answer" in page) == given.stale

    @initialize(percent=st.sampled_from([10, 25]))
    def begin(self, percent):
        self.change_settings(percent, grace=0, extension=0)
        self.submit("ada", right=True, words="It resends.", hours=1)
        self.submit("bo", right=True, words="It resends.", hours=20)
        self.grade(force=False, rehearse=False)
        self.mark("ada", 0.5)
        self.mark("bo", 1)

    @rule(data=st.data())
    def every_act_in_any_order(self, data):
        for name in data.draw(st.permutations(["submit", *ACTS])):
            getattr(self, name)(**data.draw(ACTS[name], label=name))
            self.every_route_agrees()
            self.no_hand_mark_is_lost()
            SEEN[name] += 1
            SEEN["waiting"] += None in self.totals().values()
            SEEN["stale"] += any(each.stale for each in self.hand_marks.values())

    @act(
        student=students,
        right=st.booleans(),
        words=st.sampled_from(["It forgets.", "It resends."]),
        hours=st.sampled_from([1, 20]),
    )
    def submit(self, student, right, words, hours):
        self.clock += hours
        work = self.handed[student] = Work(right, words, self.clock, f"secret{self.clock}")
        when = DEADLINE + timedelta(hours=self.clock)
        (inbound,) = self.course.glob("exchange/*/inbound")
        (folder := inbound / f"{student}+{ONE}+{when}.000000 UTC+x").mkdir()
        code = {"chat": notebooks.solution()} if right else {}
        (folder / f"{ONE}.ipynb").write_text(json.dumps(notebooks.handout(explain=words, **code)))
        (folder / "submission_secret.txt").write_text(work.secret)

    @act(force=st.booleans(), rehearse=st.booleans())
    def grade(self, force, rehearse):
        before = self.totals()
        told = rehearse and api.dry_run(self.term, 1, force=force)
        if told:
            self.every_route_agrees()
        summary = api.grade(self.term, 1, force=force)
        self.registered = dict(self.points)
        for student in before:
            self.note_graded(student)
            self.check_page(student, feedback(self.course, student))
        assert {s: round(total, 2) for s, total in summary.totals.items()} == self.totals()
        assert self.totals().items() <= routes.in_gradebook(self.course).items()
        if told:
            assert told.summary.totals == summary.totals
            assert not told.changes.keys() & {s for s in before if before[s] is not None}

    @act(student=students)
    def press_collect_and_autograde(self, student):
        self.formgrader.press("collect")
        self.registered = dict(self.points)
        self.every_route_agrees()
        self.formgrader.press("autograde", student)
        if student not in self.dropped:
            self.note_graded(student)
            assert routes.in_gradebook(self.course)[student] == self.total(student)

    @act(student=students, share=st.sampled_from([0, 0.5, 1]))
    def mark(self, student, share):
        comment = f"Worth {share}, at {self.clock}."
        routes.mark(self.course, student, share * self.registered["explain"], comment)
        self.hand_marks[student] = HandMark(share, comment)

    @act(
        percent=st.sampled_from([0, 10, 25]),
        grace=st.sampled_from([0, 20]),
        extension=st.sampled_from([0, 24]),
    )
    def change_settings(self, percent, grace, extension):
        self.percent, self.grace, self.extension = percent, grace, extension
        wanted = {
            "late_percent_per_day": percent,
            "late_percent_most": 35,
            "late_grace_minutes": grace * 60,
            "extensions": {"1": {"bo": f"{extension} hours"}},
        }
        lines = [f"c.Readback.{name} = {value!r}" for name, value in wanted.items() if value]
        (self.course / "nbgrader_config.py").write_text("\n".join([self.config, *lines]))

    @act(
        cell=st.sampled_from(["explain", "memory"]),
        points=st.sampled_from([1, 2, 6]),
        then=st.sampled_from(["release", "button", "nothing"]),
    )
    def change_the_master(self, cell, points, then):
        routes.set_points(self.course, cell, points)
        self.points[cell] = points
        if then == "release":
            api.release(self.term, 1)
        elif then == "button":
            self.formgrader.press("generate_assignment")
        if then != "nothing":
            self.registered = dict(self.points)

    @act()
    def press_generate_feedback(self):
        self.formgrader.press("generate_feedback")
        for student in self.totals():
            self.check_page(student, feedback(self.course, student))

    @act(by_button=by_button)
    def return_(self, by_button):
        if by_button:
            self.formgrader.press("release_feedback")
        else:
            done = api.return_feedback(self.term, 1)
            assert done.fetching == [s for s, total in self.totals().items() if total is not None]
        for student in self.totals():
            name = notebook_hash(secret=self.graded[student].secret, notebook_id=ONE)
            (page,) = self.course.glob(f"exchange/*/feedback/{name}.html")
            self.check_page(student, page.read_text("utf-8"))

    @act()
    def drop_or_restore(self):
        (api.restore if self.dropped else api.drop)(self.term, "ada")
        self.dropped ^= {"ada"}

    def every_route_agrees(self):
        assert routes.in_export(self.course, zeros=True) == self.totals()
        assert routes.in_report(self.course) == self.totals()
        assert routes.in_nbgraders_export(self.course) == self.totals()

    def no_hand_mark_is_lost(self):
        with self.term.gradebook() as gradebook:
            for student, given in self.hand_marks.items():
                grade = gradebook.find_grade("explain", ONE, ONE, student)
                comment = gradebook.find_comment("explain", ONE, ONE, student)
                assert grade.manual_score == pytest.approx(given.share * grade.max_score)
                assert (comment.manual_comment, grade.needs_manual_grade) == (
                    given.comment,
                    given.stale,
                )


@pytest.mark.slow
@needs_exchange
def test_all_totals_agree_after_every_step_and_no_hand_mark_is_lost():
    economical = settings(
        max_examples=3,
        stateful_step_count=4,  # The beginning, and three rounds.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Term, settings=economical)
    assert all(SEEN[name] >= 2 for name in (*ACTS, "waiting", "stale")), SEEN
