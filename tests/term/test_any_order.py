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
from readback.gradebook import arrangements
from readback.gradebook.record import ChapterRecord
from readback.gradebook.status import Status
from readback.handins.inbox import Inbox
from readback.handins.policy import HandInPolicy
from readback.handins.results import result
from tests.support import desk, notebooks, routes
from tests.support.courses import feedback, needs_exchange, new_course, open_gradebook
from tests.support.notebooks import ONE
from tests.term.test_policies import TWO, copy_chapter, hand_in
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
    second: Work = None
    second_excused: bool = False
    second_share: float = None
    bank: int = None


@dataclass
class Model:
    """A term, worked out with none of Readback's code. Only bo has work in the second chapter."""

    students: dict = field(default_factory=lambda: {name: Student() for name in STUDENTS})
    points: dict = field(default_factory=lambda: {"explain": 3, "memory": 3})
    items: dict = field(default_factory=lambda: dict.fromkeys([1, 2, 3], 1 / 3))
    hidden_tests: int = 0
    deadline: int = 0
    percent: int = 0
    grace: int = 0
    bos_extension: int = 0
    bank: int = 0
    own_percent: int = None
    own_days: int = None
    drop_lowest: int = 0
    second_weight: float = 1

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
        percent = self.lateness(name)[ONE][1]
        return round(score - round(score * percent / 100, 2), 2)

    def lateness(self, name):
        """By chapter, the late days spent and the percent lost."""
        one = self.students[name]
        extension = one.extension or self.bos_extension * (name == "bo")
        rate = self.percent if self.own_percent is None else self.own_percent
        late = [(one.graded.hour, ONE, self.deadline + extension, rate, self.own_days)]
        if one.second:
            most = 0 if one.second_excused or not self.second_weight else None
            late.append((one.second.hour, TWO, 0, self.percent, most))
        left, found = self.bank if one.bank is None else one.bank, {}
        for hour, chapter, due, rate, most in sorted(late):
            days = math.ceil((hour - due) / 24) if hour - due > self.grace else 0
            spent = min(days, left, 99 if most is None else most)
            spent *= min((days - spent) * rate, 35) < min(days * rate, 35)
            found[chapter], left = (spent, min((days - spent) * rate, 35)), left - spent
        return found

    def second_total(self, name):
        one = self.students[name]
        if one.second_excused or not one.second:
            return None if one.second_excused or one.second_share is None else one.second_share * 12
        return round(7 - round(7 * self.lateness(name)[TWO][1] / 100, 2), 2)

    def term_total(self, name):
        """The points, and what they are out of."""
        parts = [(self.total(name), 6 + sum(self.points.values()))]
        if self.second_weight and not self.students[name].second_excused:
            second = self.second_total(name) or 0
            parts.append((second * self.second_weight, 12 * self.second_weight))
        if self.drop_lowest:
            parts = [max(reversed(parts), key=lambda part: round(part[0] / part[1], 9))]
        return tuple(round(sum(each), 2) for each in zip(*parts, strict=True))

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
        points, spent = (*self.points.values(),), self.lateness(name)[ONE][0]
        return one.handed, self.total(name), points, how, ticked, comment, spent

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
        copy_chapter(self.course, TWO)
        api.release(self.term, TWO, f"{DEADLINE} UTC")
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
        self.change_the_policy(percent, grace=0, extension=0, bank=1)
        self.submit("ada", right=True, words="It resends.", hours=1)
        self.submit("bo", right=True, words="It resends.", hours=20)
        self.grade(force=False, rehearse=False)
        self.hand_in_the_second(hour=10)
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
            SEEN["spent"] += any(model.lateness(s)[ONE][0] for s in model.present)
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
        bank=st.sampled_from([1, 2, 0]),
    )
    def change_the_policy(self, percent, grace, extension, bank):
        self.model.bank = bank
        self.model.percent, self.model.grace, self.model.bos_extension = percent, grace, extension
        wanted = {
            "late_percent_per_day": percent,
            "late_percent_most": 35,
            "late_days": bank,
            "late_grace_minutes": grace * 60,
            "extensions": extension and {"1": {"bo": f"{extension} hours"}},
        }
        lines = [f"c.Readback.{name} = {value!r}" for name, value in wanted.items() if value]
        (self.course / "nbgrader_config.py").write_text("\n".join([self.config, *lines]))

    @act(
        percent=st.sampled_from([None, 5, 0]),
        days=st.sampled_from([None, 1, 0]),
        bos=st.sampled_from([None, 4]),
        drop=st.sampled_from([1, 0]),
    )
    def set_policies_at_the_desk(self, percent, days, bos, drop):
        model = self.model
        model.own_percent, model.own_days, model.drop_lowest = percent, days, drop
        model.students["bo"].bank = bos
        api.set_drop_lowest(self.term, drop)
        api.set_late_days(self.term, "bo", bos)
        api.set_late_policy(self.term, 1, late_percent_per_day=percent, late_days=days)
        self.the_formgrader_agrees()

    @act(hour=st.sampled_from([30, 100, -5, 10]))
    def hand_in_the_second(self, hour):
        hand_in(self.course, "bo", TWO, DEADLINE + timedelta(hours=hour))
        self.model.students["bo"].second = Work(True, "", hour)
        self.the_formgrader_agrees()

    @act(
        weight=st.sampled_from([3, 1, 0]),
        excused=st.sampled_from([False, False, True]),
        share=st.sampled_from([0.75, 0, None]),
    )
    def arrange_the_second(self, weight, excused, share):
        ada, bo = self.model.students.values()
        self.model.second_weight, bo.second_excused = weight, excused
        if not ada.dropped:
            ada.second_share = share
            api.mark_missing(self.term, "ada", TWO, share and share * 12, "An oral exam.")
        api.excuse(self.term, "bo", TWO, "Ill." if excused else "")
        api.weigh(self.term, TWO, weight)
        self.the_formgrader_agrees()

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
        cell=st.sampled_from(["", "explain", "memory"]),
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
        stage, _ = api.overview(term)
        assert stage.returned == all(map(model.is_returned, model.present))
        assert stage.to_grade == [*totals.values()].count(None)
        for name in model.present:
            work = api.student_work(term, name, 1)
            assert routes.total_on(work.feedback[ONE]) == totals[name]
            assert work.status.returned == model.is_returned(name) or totals[name] is None
            self.the_panel_agrees(name)
        self.no_hand_mark_is_lost()
        self.the_whole_term_agrees([name for name in totals if totals[name] is not None])

    def the_whole_term_agrees(self, graded):
        model, term = self.model, self.term
        terms, exported = api.term_status(term), api.export(term)
        rows = {row.student.id: row for row in api.grid(term).rows}
        assert [*terms] == [*rows] == model.present
        for name in graded:
            total = terms[name].total
            rounded = pytest.approx(model.term_total(name), abs=0.011)  # The model rounds marks.
            assert (total.points, total.out_of) == rounded
            for other in (exported.totals[name], rows[name].total):
                assert (other.points, other.out_of) == pytest.approx((total.points, total.out_of))
            second, spent = rows[name].cells[TWO].total, model.lateness(name)
            assert (second and round(second, 2)) == model.second_total(name)
            assert {n: terms[name].chapters[n].late_days for n in spent} == {
                n: days for n, (days, _) in spent.items()
            }
            SEEN["dropped"] += bool(total.dropped)

    def the_formgrader_agrees(self):
        for name in (s for s in self.model.present if self.model.total(s) is not None):
            assert routes.in_gradebook(self.course)[name] == self.model.total(name)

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
    run_terms(3, rounds=3)
    kinds = (*ACTS, "ungraded", "stale", "spent", "dropped", "returned: True", "returned: False")
    assert all(SEEN[name] >= 2 for name in kinds), SEEN


FAULTS = {
    "a changed master keeps its marks": (ChapterRecord, "is_current", lambda *_: True),
    "once returned, always returned": (Status, "holds_the_same", lambda s, *_: bool(s.deliveries)),
    "an unmarked answer is sent as 0": (Status, "final", Status.total),
    "each chapter has the whole bank": (arrangements, "maybe_late", lambda *_: {}),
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
