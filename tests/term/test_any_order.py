"""A made-up term in any order, over every route, against a model that knows what each must say."""

import json
import math
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from readback import api
from readback.gradebook.record import ChapterRecord
from readback.gradebook.status import Status
from readback.handins.inbox import Inbox
from readback.handins.policy import HandInPolicy
from readback.handins.results import result
from tests.support import desk, notebooks, routes
from tests.support.courses import feedback, needs_exchange, new_course, open_gradebook
from tests.support.notebooks import ONE
from tests.term.test_rosters import saved

STUDENTS = ("ada", "bo")
DEADLINE = datetime(2020, 3, 1, 12)
students, either = st.sampled_from(STUDENTS), st.booleans()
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
    hour: float


@dataclass(frozen=True)
class Given:
    """A share of the points, or ticks, or a comment, and the `words` that it was given to."""

    what: float | tuple | str
    words: str


@dataclass
class Student:
    handed: Work = None
    graded: Work = None
    graded_on: tuple = ()
    mark: Given = None
    override: Given = None
    comment: Given = None
    holds: tuple = None
    page_for: Work = None
    extension: int = 0
    dropped: bool = False


@dataclass
class Model:
    """A term, worked out with none of Readback's code."""

    students: dict = field(default_factory=lambda: {name: Student() for name in STUDENTS})
    points: dict = field(default_factory=lambda: {"explain": 3, "memory": 3})
    items: dict = field(default_factory=lambda: dict.fromkeys([1, 2, 3], 1 / 3))
    hidden_tests: int = 0
    deadline: int = 0
    percent: int = 0
    grace: int = 0
    bos_extension: int = 0

    @property
    def basis(self):
        return (*self.points.values(), self.hidden_tests)

    @property
    def present(self):
        return [name for name, each in self.students.items() if not each.dropped]

    def share(self, name):
        given = self.students[name].override or self.students[name].mark
        what = given and given.what
        return sum(self.items[each] for each in what) if isinstance(what, tuple) else what

    def is_stale(self, name, given):
        return bool(given) and given.words != self.students[name].graded.words

    def total(self, name):
        one = self.students[name]
        if (one.graded, one.graded_on) != (one.handed, self.basis):
            return None
        score = one.graded.right * (4 + self.points["memory"])
        score += (self.share(name) or 0) * self.points["explain"]
        extension = one.extension or self.bos_extension * (name == "bo")
        hours = one.graded.hour - self.deadline - extension
        percent = min(math.ceil(hours / 24) * self.percent, 35) if hours > self.grace else 0
        return round(score - round(score * percent / 100, 2), 2)

    def final(self, name):
        given = self.students[name].override or self.students[name].mark
        return self.total(name) if given and not self.is_stale(name, given) else None

    def told(self, name):
        """All that a page says."""
        one, given = self.students[name], self.students[name].override or self.students[name].mark
        how = (bool(one.override), self.share(name), self.is_stale(name, given))
        ticked = (
            given and isinstance(given.what, tuple) and [(n, self.items[n]) for n in given.what]
        )
        comment = one.comment and (one.comment.what, self.is_stale(name, one.comment))
        return one.handed, self.total(name), (*self.points.values(),), how, ticked, comment

    def is_returned(self, name):
        return self.total(name) is not None and self.students[name].holds == self.told(name)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.model, self.clock = Path(tempfile.mkdtemp()), Model(), -2.75
        self.course = new_course(self.folder / "course")
        self.config = (self.course / "nbgrader_config.py").read_text()
        api.roster(self.term, saved(self.course, "\n".join(["id", *STUDENTS])))
        api.release(self.term, 1, f"{DEADLINE} UTC")
        self.formgrader = routes.Formgrader(self.course)

    def teardown(self):
        shutil.rmtree(self.folder)

    @property
    def term(self):
        return api.Course(self.course)

    def note_graded(self, name):
        one = self.model.students[name]
        one.graded, one.graded_on = one.handed, self.model.basis

    def given(self, name, what):
        return Given(what, self.model.students[name].graded.words)

    def answer(self, name):
        return next(a for a in api.student_work(self.term, name, 1).cells if a.question.by_hand)

    @initialize(percent=st.sampled_from([10, 25]))
    def begin(self, percent):
        self.change_the_policy(percent, grace=0, extension=0)
        self.submit("ada", right=True, words="It resends.", hours=1)
        self.submit("bo", right=True, words="It resends.", hours=20)
        self.grade(force=False, rehearse=False)
        self.tick("ada", (1, 2))
        self.return_(by_button=False)

    @rule(data=st.data())
    def every_act_in_any_order(self, data):
        for name in data.draw(st.permutations(["grade", "grade", "return_", *ACTS])):
            getattr(self, name)(**data.draw(ACTS[name], label=name))
            self.every_route_agrees()
            model = self.model
            SEEN.update([name, *(f"returned: {model.is_returned(s)}" for s in model.present)])
            SEEN["ungraded"] += any(model.total(s) is None for s in model.present)
            SEEN["stale"] += any(model.is_stale(s, e.mark) for s, e in model.students.items())

    @act(
        name=students,
        right=either,
        words=st.sampled_from(["It forgets.", "It resends."]),
        hours=st.sampled_from([1, 20]),
    )
    def submit(self, name, right, words, hours):
        self.clock += hours
        self.model.students[name].handed = Work(right, words, self.clock)
        when = DEADLINE + timedelta(hours=self.clock)
        (inbound,) = self.course.glob("exchange/*/inbound")
        (folder := inbound / f"{name}+{ONE}+{when}.000000 UTC+x").mkdir()
        code = {"chat": notebooks.solution()} if right else {}
        (folder / f"{ONE}.ipynb").write_text(json.dumps(notebooks.handout(explain=words, **code)))
        for file in ("submission_secret.txt", "notes.txt"):
            (folder / file).write_text(f"secret{self.clock}")

    @act(force=either, rehearse=either)
    def grade(self, force, rehearse):
        model = self.model
        due = {s for s in model.present if force or model.total(s) is None}
        told = rehearse and api.dry_run(self.term, 1, force=force)
        summary = api.grade(self.term, 1, force=force)
        assert summary.graded == due
        for name in model.present:
            self.note_graded(name)
            assert routes.total_on(feedback(self.course, name)) == model.total(name)
            assert routes.in_gradebook(self.course)[name] == model.total(name)
            assert round(summary.totals[name], 2) == model.total(name)
        assert not told or (told.summary.totals == summary.totals and told.changes.keys() <= due)

    @act(name=students)
    def press_collect_and_autograde(self, name):
        self.formgrader.press("collect")
        self.every_route_agrees()
        self.formgrader.press("autograde", name)
        if name in self.model.present:
            self.note_graded(name)
            assert routes.in_gradebook(self.course)[name] == self.model.total(name)

    @act(name=students, share=st.sampled_from([0.125, 0.875]))
    def mark_in_the_formgrader(self, name, share):
        one, comment = self.model.students[name], f"Comment {SEEN.total()}."
        with open_gradebook(self.course) as gradebook:
            worth = gradebook.find_grade("explain", ONE, ONE, name).max_score
        routes.mark(self.course, name, share * worth, comment)
        one.mark, one.override = self.given(name, share), None
        one.comment = self.given(name, comment)

    @act(name=students, ticks=st.sampled_from([(1,), (2, 3), (1, 2)]))
    def tick(self, name, ticks):
        given = api.Mark(ticks, rubric=desk.pile(self.term).rubric.version)
        api.mark(self.term, [(self.answer(name).seen, given)], "Kim")
        one = self.model.students[name]
        one.mark, one.override = self.given(name, ticks), None
        one.comment = one.comment and self.given(name, one.comment.what)

    @act(name=students)
    def override_or_withdraw(self, name):
        one, worth = self.model.students[name], desk.pile(self.term).rubric.worth
        api.override(self.term, self.answer(name).seen, None if one.override else worth, "Why not.")
        one.override = None if one.override else self.given(name, 1.0)

    @act(share=st.sampled_from([1 / 6, 1 / 3]))
    def change_the_rubric(self, share):
        pile = desk.pile(self.term)
        first, *others = pile.rubric.items
        items = [replace(first, points=share * pile.rubric.worth), *others]
        api.set_rubric(self.term, pile.question, items, pile.rubric.version)
        self.model.items[1] = share

    @act(
        percent=st.sampled_from([0, 10, 25]),
        grace=st.sampled_from([0, 20]),
        extension=st.sampled_from([0, 24]),
    )
    def change_the_policy(self, percent, grace, extension):
        self.model.percent, self.model.grace, self.model.bos_extension = percent, grace, extension
        wanted = {
            "late_percent_per_day": percent,
            "late_percent_most": 35,
            "late_grace_minutes": grace * 60,
            "extensions": extension and {"1": {"bo": f"{extension} hours"}},
        }
        lines = [f"c.Readback.{name} = {value!r}" for name, value in wanted.items() if value]
        (self.course / "nbgrader_config.py").write_text("\n".join([self.config, *lines]))

    @act(name=students, hours=st.sampled_from([0, 48]))
    def extend(self, name, hours):
        api.extend(self.term, name, 1, f"{hours} hours" if hours else "")
        self.model.students[name].extension = hours

    @act(hours=st.sampled_from([-24, 0, 24]), through_nbgrader=either)
    def move_the_deadline(self, hours, through_nbgrader):
        due, self.model.deadline = f"{DEADLINE + timedelta(hours=hours)} UTC", hours
        routes.set_deadline(self.course, due) if through_nbgrader else api.release(
            self.term, 1, due
        )

    @act(
        cell=st.sampled_from(["explain", "memory", ""]),
        points=st.sampled_from([3, 6, 12]),
        press=either,
    )
    def change_the_master(self, cell, points, press):
        if cell:
            routes.set_points(self.course, cell, points)
            self.model.points[cell] = points
        else:
            routes.add_hidden_test(self.course)
            self.model.hidden_tests += 1
        if press:
            self.formgrader.press("generate_assignment")

    @act()
    def press_generate_feedback(self):
        self.formgrader.press("generate_feedback")
        for name in self.model.present:
            assert routes.total_on(feedback(self.course, name)) == self.model.total(name)

    @act(by_button=either)
    def return_(self, by_button):
        model = self.model
        if by_button:
            self.formgrader.press("release_feedback")
        else:
            fetching = api.return_feedback(self.term, 1).fetching
            assert fetching == [name for name in model.present if model.total(name) is not None]
        for name in model.present:
            one = model.students[name]
            one.holds, one.page_for = model.told(name), one.graded

    @act()
    def drop_or_restore(self):
        ada = self.model.students["ada"]
        (api.restore if ada.dropped else api.drop)(self.term, "ada")
        ada.dropped = not ada.dropped

    def every_route_agrees(self):
        model, term = self.model, self.term
        totals = {name: model.total(name) for name in model.present}
        assert routes.in_export(self.course, zeros=True) == totals
        assert routes.in_report(self.course) == totals
        assert routes.in_nbgraders_export(self.course) == totals
        finals = {name: model.final(name) for name in model.present}
        assert routes.in_export(self.course, form="canvas") == finals
        (stage,) = api.overview(term)
        assert stage.returned == all(map(model.is_returned, model.present))
        assert stage.to_grade == [*totals.values()].count(None)
        for name in model.present:
            work = api.student_work(term, name, 1)
            assert routes.total_on(work.feedback[ONE]) == totals[name]
            assert work.status.returned == model.is_returned(name) or totals[name] is None
            self.the_panel_agrees(name)
        self.no_hand_mark_is_lost()

    def the_panel_agrees(self, name):
        one, inbox = self.model.students[name], Inbox(term := self.term)
        shown = result(HandInPolicy(term), inbox, inbox.receipts(name, ONE)[-1])
        if one.page_for != one.handed:
            assert shown.state == ("ungraded" if self.model.total(name) is None else "graded")
        elif one.holds[1] is not None:
            assert shown.state == ("returned" if self.model.is_returned(name) else "changed")
            assert routes.total_on(shown.pages[0]) == one.holds[1]

    def no_hand_mark_is_lost(self):
        with open_gradebook(self.course) as gradebook:
            for name, one in self.model.students.items():
                grade, share = (
                    gradebook.find_grade("explain", ONE, ONE, name),
                    self.model.share(name),
                )
                comment = gradebook.find_comment("explain", ONE, ONE, name).manual_comment
                assert grade.manual_score == pytest.approx(share and share * grade.max_score)
                assert comment == (one.comment and one.comment.what)


def run_terms(count, rounds):
    economical = settings(
        max_examples=count,
        stateful_step_count=rounds + 1,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Term, settings=economical)


@pytest.mark.slow
@needs_exchange
def test_every_route_agrees_with_the_model_after_every_step():
    SEEN.clear()
    run_terms(4, rounds=3)
    kinds = (*ACTS, "ungraded", "stale", "returned: True", "returned: False")
    assert all(SEEN[name] >= 2 for name in kinds), SEEN


FAULTS = {
    "a changed master keeps its marks": (ChapterRecord, "is_current", lambda *_: True),
    "once returned, always returned": (Status, "holds_the_same", lambda s, *_: bool(s.deliveries)),
    "an unmarked answer is sent as 0": (Status, "final", Status.total),
}


@pytest.mark.slow
@needs_exchange
@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_notices_a_fault(fault, monkeypatch):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError):
        run_terms(4, rounds=3)


@pytest.mark.on_request
@needs_exchange
def test_many_more_terms():
    run_terms(40, rounds=4)
