"""A quiz from its master to the report, through the service's routes."""

import json
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta
from io import BytesIO

import pytest
from playwright.sync_api import expect

from lab.quiz import BEFORE_AND_AFTER
from readback import api, messages
from readback.course.secret import SECRET
from readback.desk.quiz import not_to_return
from readback.files import zipped
from readback.gradebook.tables import now
from readback.grading.papers import answered
from readback.grading.sitting import sittings_of
from readback.handins import sittings
from readback.quiz.drawing import drawer, quiz_master
from readback.report.quizzes import counted, learning
from readback.service import sitting as routes
from readback.site.contents import handouts
from readback.term import quiz_times
from tests.service.calls import Served
from tests.support.browser import TOKEN, chromium, needs_browser
from tests.support.courses import configure, nbgrader, needs_exchange, readback, submit
from tests.support.desk import open_desk

pytestmark = needs_exchange
QUIZ, CLASS = "midterm", ["ada", "bo", "cy", "di", "eve", "flo"]
FAR = "2099-01-01 12:00 UTC"


@pytest.fixture
def opened(course, tmp_path):
    (roster := tmp_path / "class.csv").write_text("\n".join(["id", *CLASS]))
    configure(course, "c.Readback.late_percent_per_day = 50")
    api.roster(opened := api.Course(course), roster)
    api.new_quiz(opened, QUIZ, "1-3", 4)
    return opened


@pytest.fixture
def served(opened):
    api.schedule_quiz(opened, QUIZ, opens="now", closes=FAR, minutes=30)
    return Served(opened.root)


@pytest.fixture
def later(monkeypatch):
    def by(**length):
        for module in (sittings, routes, quiz_times):
            monkeypatch.setattr(module, "now", lambda: now() + timedelta(**length))

    return by


def start(served, who, quiz=QUIZ, code=""):
    return served(who, "start", {"code": code}, quiz)


def answer(served, who, cell, right=True, quiz=QUIZ):
    variant = served.service.sittings.of(quiz, who).questions[cell].variant
    given = variant.key if right else variant.mistakes[0][0]
    return served(who, "answer", {"cell": cell, "answer": given}, quiz)


def sit(served, who, rights, quiz=QUIZ):
    for shown, right in zip(start(served, who, quiz)["questions"], rights, strict=False):
        answer(served, who, shown["cell"], right, quiz)
    served(who, "finish", {}, quiz)


def scores(course, quiz=QUIZ):
    return {
        who: each[quiz]
        for who, each in api.export(course, quiz).scores.items()
        if each[quiz] is not None
    }


def test_a_new_quiz_is_spread_over_its_chapters_and_a_slip_is_named(opened):
    from readback.quiz.bank import generators

    known = generators(opened)
    chosen = [known[each] for each in quiz_master(opened, QUIZ).generators.values()]
    assert len({*chosen}) == 4 and {each.chapter[:2] for each in chosen} == {"01", "02", "03"}
    for arguments, words in (
        ((QUIZ, "1"), "has midterm already"),
        (("../up", "1"), "cannot name a quiz"),
        (("q", ""), "which chapters"),
        (("q", "5-1"), "no chapter '5-1'"),
        (("q", "1-99"), "no chapter '15'"),
        (("q", "1", 0), "from 1 to 50"),
    ):
        with pytest.raises(api.Problem, match=words):
            api.new_quiz(opened, *arguments)
    for options, words in (
        ({}, "needs an opening time"),
        ({"opens": FAR, "closes": "now", "minutes": 5}, "close after it opens"),
        ({"opens": "soon"}, "'soon' cannot be used"),
        ({"opens": "now", "closes": FAR, "minutes": float("nan")}, "more than 0 minutes"),
    ):
        with pytest.raises(api.Problem, match=words):
            api.schedule_quiz(opened, QUIZ, **options)
    path = quiz_master(opened, QUIZ).path
    path.write_text(path.read_text().replace(f"generator: {chosen[0].id}", "generator: gone"))
    with pytest.raises(api.Problem, match="q1 names the generator 'gone'"):
        api.schedule_quiz(opened, QUIZ, opens="now", closes=FAR, minutes=5)
    assert not opened.path("release", QUIZ).exists()


def test_a_paper_comes_from_the_secret_and_the_student_and_then_stays(served, opened):
    draw = drawer(opened, QUIZ)
    assert draw("ada") == draw("ada") != draw("bo")
    before = api.preview_paper(opened, QUIZ, "ada"), draw("ada")
    shown = start(served, "ada")["questions"]
    assert [each["prompt"] for each in shown] == [e.variant.prompt for e in before[1].values()]
    (opened.root / SECRET).unlink()
    assert draw("ada") != before[1] and start(served, "ada")["questions"] == shown
    assert (
        api.preview_paper(opened, QUIZ, "ada").partition("<h2>")[2]
        == before[0].partition("<h2>")[2]
    )


def test_nobody_starts_early_or_late_or_without_the_code(opened, later):
    api.release(opened, QUIZ)
    served = Served(opened.root)

    def refused(words, who="ada", code="Blue 7"):
        with pytest.raises(api.Problem, match=words):
            start(served, who, code=code)
        assert served(who if who != "kim" else "ada", "paper", chapter=QUIZ)["questions"] == []

    refused("not open yet")
    opens, closes = (f"{now() + timedelta(hours=n):%Y-%m-%d %H:%M} UTC" for n in (1, 2))
    api.schedule_quiz(opened, QUIZ, opens=opens, closes=closes, minutes=30, code="Blue 7")
    api.extend(opened, "ada", "*", "2 days")  # That is for chapters.
    api.extend(opened, "bo", QUIZ, "2 days")
    refused("not open yet")
    later(minutes=90)
    refused("Only students", "kim")
    for _ in range(sittings.MOST_WRONG_CODES):
        refused("not the room code", "cy", "")
    refused("Wait for a minute", "cy")
    later(minutes=110)
    assert 8 * 60 < start(served, "di", code=" blue  ７")["seconds_left"] <= 10 * 60
    later(minutes=121)
    refused("has closed")
    assert start(served, "bo", code="Blue 7")["seconds_left"] > 29 * 60
    assert "Blue" not in json.dumps([served.replies, served.page("ada")])


def test_the_clock_is_the_services_and_no_key_comes_before_the_return(served, opened, later):
    api.give_extra_time(opened, "bo", 50)
    for who in ("ada", "bo"):
        start(served, who)
        for cell, right in (("q1", False), ("q1", True), ("q2", False)):
            answer(served, who, cell, right)
    for body in ({"cell": "q9", "answer": 0}, {"cell": "q1", "answer": 1e300}, {"cell": "q1"}):
        with pytest.raises(api.Problem, match=r"not an answer|has no 'answer'"):
            served("ada", "answer", body, QUIZ)
    with pytest.raises(api.Problem, match="hands itself in"):
        served("ada", "handin", zipped({"a": b""}), QUIZ)
    served.grade()
    assert served.service.inbox.receipts("ada", QUIZ) == []

    later(minutes=31)
    assert start(served, "ada")["state"] == "over"
    with pytest.raises(api.Problem, match="is over"):
        answer(served, "ada", "q3")
    answer(served, "bo", "q3")
    later(minutes=46)
    api.schedule_quiz(opened, QUIZ, opens="2020-01-01 12:00 UTC", closes="2020-01-02 12:00 UTC")
    served.grade()
    assert scores(opened) == {"ada": 1, "bo": 2}
    assert served.mark("ada", QUIZ) == ("withheld", None)

    for route in ("chapters", "status", "feedback", "paper", "clock"):
        served("ada", route, chapter=QUIZ)
    handout = zipfile.ZipFile(BytesIO(served("ada", "handout", chapter=QUIZ))).read(f"{QUIZ}.ipynb")
    sent, paper = repr(served.replies) + handout.decode(), drawer(opened, QUIZ)("ada")
    for each in paper.values():
        secrets = [each.variant.working, each.generator, *(b.text for b in each.variant.beliefs)]
        assert not [word for word in secrets if word in sent or repr(word)[1:-1] in sent]
    assert "'key'" not in sent and (opened.root / SECRET).read_text() not in sent

    api.return_feedback(opened, QUIZ)
    assert served.mark("ada", QUIZ) == ("returned", 1)
    (page,) = served("ada", "status", chapter=QUIZ)["pages"]
    assert [page.count(each) for each in ("✓ Right", "false belief", "No answer")] == [1, 1, 2]
    api.schedule_quiz(opened, QUIZ, closes=FAR, minutes=600)
    with pytest.raises(api.Problem, match="is over"):
        answer(served, "ada", "q3")


def test_saved_answers_outlast_a_crash_and_more_time_reopens_a_sitting(served, opened, later):
    start(served, "ada")
    answer(served, "ada", "q1")
    with (served.service.inbox.folder / "sittings" / QUIZ / "ada.jsonl").open("a") as file:
        file.write('\n{"format": 1, "at": "2027-01-01T00:00:00", "cell": "q1", "ans')
    served = Served(opened.root)
    assert answer(served, "ada", "q2")["answers"].keys() == {"q1", "q2"}
    later(minutes=31)
    for each in (served, Served(opened.root)):
        each.grade()
    assert scores(opened) == {"ada": 2} and len(served.service.inbox.receipts("ada", QUIZ)) == 1
    api.give_extra_time(opened, "ada", 100)
    answer(served, "ada", "q3")
    served("ada", "finish", {}, QUIZ)
    served.grade()
    assert scores(opened) == {"ada": 3} and start(served, "ada")["state"] == "over"


def test_a_return_loses_no_answer_of_a_sitting_that_was_reopened(served, opened, later):
    start(served, "ada")
    answer(served, "ada", "q1")
    later(minutes=31)
    served.grade()
    later(minutes=32)
    api.give_extra_time(opened, "ada", 100)
    answer(served, "ada", "q2")
    for who in CLASS[1:]:
        api.excuse(opened, who, QUIZ, "Away")
    with pytest.raises(api.Problem, match="still open for ada, and"):
        api.return_feedback(opened, QUIZ)
    api.extend(opened, "ada", QUIZ, "2 days")
    with pytest.raises(api.Problem, match="still open for ada, and"):
        api.return_feedback(opened, QUIZ)
    later(minutes=61)
    api.return_feedback(opened, QUIZ)  # Before the service has handed her second paper in.
    api.give_extra_time(opened, "ada", 300)
    for _ in range(2):  # Her first paper's keys are out, so the sitting must stay over.
        with pytest.raises(api.Problem, match="is over"):
            answer(served, "ada", "q3")
        served.grade()
    assert scores(opened) == {"ada": 2}
    api.return_feedback(opened, QUIZ)
    (opened.root / SECRET).unlink()
    Served(opened.root).grade()
    assert len(served.service.inbox.receipts("ada", QUIZ)) == 2
    api.take_out(opened, QUIZ, 4)  # Her paper is marked again, though its signature is void.
    assert scores(opened) == {"ada": 2}


def test_a_question_is_taken_out_for_everyone_and_a_forged_paper_earns_nothing(served, opened):
    sit(served, "ada", [True, True, False, False])
    sit(served, "bo", [False, True, True, True])
    served.grade()
    with pytest.raises(api.Problem, match="still open for cy, di, eve, flo"):
        api.return_feedback(opened, QUIZ)
    for who in CLASS[2:]:
        api.extend(opened, who, QUIZ, "2 days")
    api.return_feedback(opened, QUIZ)
    assert "nobody" in readback(opened.root, "quiz", "take-out", QUIZ, 1).stdout
    assert scores(opened) == {"ada": 1, "bo": 3} and api.export(opened).points[QUIZ] == 3
    assert api.overview(opened, QUIZ)[0].to_return == 2
    assert served.card("bo", QUIZ)["score"] == {"points": 3, "out_of": 4, "weight": 1}
    assert [each["cell"] for each in start(served, "cy")["questions"]] == ["q2", "q3", "q4"]
    served("cy", "finish", {}, QUIZ)
    served.grade()
    api.take_out(opened, QUIZ, 1, back=True)
    assert scores(opened) == {"ada": 2, "bo": 3, "cy": 0}
    assert api.statuses(opened, QUIZ)["cy"].state == "to mark"  # She never had that question.

    forged = json.loads(api.student_work(opened, "ada", QUIZ).files[f"{QUIZ}.ipynb"])
    for each in forged["metadata"]["readback"]["paper"]["questions"]:
        each["answer"] = each["variant"]["key"]
    submit(opened.root, "di", forged, QUIZ)
    assert "not a paper" in api.grade(opened, QUIZ).flags["di"][0]
    assert api.statuses(opened, QUIZ)["di"].is_unscored


def test_an_open_paper_hears_what_is_taken_out_and_skipping_it_costs_nothing(served, opened):
    def taken_out():
        served.grade()
        return served("ada", "clock", chapter=QUIZ)["taken_out"]

    start(served, "ada")
    answer(served, "ada", "q1")
    assert taken_out() == []
    for question in (1, 2):
        api.take_out(opened, QUIZ, question)
    assert taken_out() == ["q1", "q2"]
    api.take_out(opened, QUIZ, 1, back=True)
    whole = (path := quiz_master(opened, QUIZ).path).read_bytes()
    path.write_text("{")
    assert taken_out() == ["q1", "q2"]
    path.write_bytes(whole)
    assert taken_out() == ["q2"]
    served("ada", "finish", {}, QUIZ)
    served.grade()
    assert api.statuses(opened, QUIZ)["ada"].final == 1
    api.take_out(opened, QUIZ, 2, back=True)
    assert api.overview(opened, QUIZ)[0].to_mark == {"q2": 1}


@pytest.mark.slow
@needs_browser
def test_a_question_that_somebody_never_had_is_marked_at_the_desk(served, opened):
    api.take_out(opened, QUIZ, 2)
    sit(served, "ada", [True])
    served.grade()
    api.take_out(opened, QUIZ, 2, back=True)
    with open_desk(opened.root) as address, chromium() as page:
        page.goto(f"{address}/readback/?token={TOKEN}")
        page.get_by_label("Your name").fill("Kim")
        page.goto(f"{address}/readback/chapter?chapter={QUIZ}")
        page.get_by_role("link", name="Mark “q2”").click()
        expect(page.frame_locator("iframe").locator("main")).to_contain_text("not on your paper")
        page.get_by_role("button", name="All").click()
        page.get_by_role("button", name="Save and go on").click()
        expect(page.locator("#card")).to_contain_text("Every answer here is marked")
    assert scores(opened) == {"ada": 2}


def test_taking_out_a_question_with_a_hand_mark_leaves_everyone_a_mark(served, opened):
    sit(served, "ada", [True, False])
    served.grade()
    (hers,) = api.pile(opened, api.question(opened, QUIZ, "q2")).answers
    api.override(opened, hers.seen, 1, "It can be read her way.")
    with pytest.raises(api.Problem, match="marks given by hand"):
        api.take_out(opened, QUIZ, 2)
    assert scores(opened) == {"ada": 2}


def test_answers_are_marked_against_what_was_seen_whatever_changes(served, opened, tmp_path):
    start(served, "zed@example.org")
    answer(served, "zed@example.org", "q1")
    master = quiz_master(opened, QUIZ)
    first, second, *_ = master.generators.values()
    master.path.write_text(master.path.read_text().replace(f": {first}", f": {second}"))
    api.back_up(opened, tmp_path / "earlier.zip")
    answer(served, "zed@example.org", "q2")
    api.restore_back_up(opened.root, tmp_path / "earlier.zip")
    (roster := tmp_path / "late.csv").write_text("id,email\n007,zed@example.org")
    api.roster(opened, roster)
    assert start(served, "zed@example.org")["answers"].keys() == {"q1", "q2"}
    served("zed@example.org", "finish", {}, QUIZ)
    sit(served, "ada", [False])
    served.grade()
    assert scores(opened) == {"007": 2, "ada": 0}
    figures = api.report(opened, QUIZ).chapters[0].questions
    assert {(e.generator, e.right, e.papers) for e in figures[:2]} == {
        (first, 1, 1),
        (second, 0, 1),
    }


def test_a_schedule_keeps_what_is_not_given_and_next_term_has_another_code(
    opened, tmp_path, monkeypatch
):
    day = "2098-03-01 UTC"
    times = api.schedule_quiz(opened, QUIZ, opens=day, closes=day, minutes=30, code="owl")
    assert (times.opens, times.closes.hour) == (datetime(2098, 3, 1), 23)
    with pytest.raises(api.Problem, match="has a schedule"):
        api.release(opened, QUIZ, "none")

    def meanwhile(*_, **__):
        monkeypatch.undo()
        api.schedule_quiz(opened, QUIZ, code="heron")

    monkeypatch.setattr("readback.quiz.timing.release", meanwhile)
    api.schedule_quiz(opened, QUIZ, minutes=45)
    assert api.quiz_schedule(opened, QUIZ) == replace(times, minutes=45, code="heron")
    following = api.quiz_schedule(api.Course(api.new_term(opened, tmp_path / "next").folder), QUIZ)
    assert following.minutes == 45 and following.code not in ("", "heron")


def test_what_is_for_chapters_does_not_pretend_to_serve_a_quiz(served, opened):
    api.release(opened, 1)
    assert not [name for name in handouts(opened).files if QUIZ in name]
    assert "has no questions" in messages.released(api.release(opened, QUIZ))[0]
    with pytest.raises(api.Problem, match="a schedule and no deadline"):
        api.release(opened, QUIZ, due=FAR)
    assert "sat once" in readback(opened.root, "results", QUIZ, "--show=marks", ok=False).stderr


def test_a_students_export_has_no_key_of_an_open_quiz(served, opened, tmp_path):
    (opened.root / "bo.html").write_text(api.preview_paper(opened, QUIZ, "bo"), "utf-8")
    with zipfile.ZipFile(api.export_student(opened, "bo", tmp_path / "bo.zip").path) as archive:
        assert not [name for name in archive.namelist() if name.endswith(".html")]
    sit(served, "ada", [True])
    with pytest.raises(api.Problem, match="midterm is still open, and the paper of ada"):
        api.export_student(opened, "ada", tmp_path / "ada.zip")
    api.schedule_quiz(opened, QUIZ, opens="2020-01-01", closes="2020-01-02")
    with zipfile.ZipFile(api.export_student(opened, "ada", tmp_path / "ada.zip").path) as archive:
        assert [name for name in archive.namelist() if name.endswith("midterm/ada.jsonl")]


def test_erasing_a_student_takes_their_sitting_and_its_preview(served, opened):
    for who in ("ada", "bo"):
        start(served, who)
        (opened.root / f"{who}.html").write_text(api.preview_paper(opened, QUIZ, who), "utf-8")
    api.erase_student(opened, "ada")
    assert [each.stem for each in opened.root.glob("*.html")] == ["bo"]
    assert [*sittings_of(opened, QUIZ)] == ["bo"]


@pytest.mark.slow
def test_plain_nbgrader_hands_out_no_question_and_gives_the_same_marks(served, opened):
    sit(served, "ada", [True, True, False])
    served.service.sittings.look_after(served.policy)
    nbgrader(opened.root, "generate_assignment", QUIZ, "--force")
    assert "generator" not in (opened.path("release", QUIZ) / f"{QUIZ}.ipynb").read_text()
    for step in ("collect", "autograde", "generate_feedback"):
        nbgrader(opened.root, step, QUIZ)
    assert scores(opened) == {"ada": 2}


def test_the_report_compares_the_first_week_with_the_last(opened, tmp_path):
    count = len(BEFORE_AND_AFTER)
    for name in ("first-week", "last-week"):
        api.new_quiz(opened, name)
        api.schedule_quiz(opened, name, opens="now", closes=FAR, minutes=20)
    served = Served(opened.root)
    for who in CLASS[:5]:
        sit(served, who, [False] * count, "first-week")
    for at, who in enumerate(CLASS):  # The second question is right for just the weakest.
        sit(served, who, [at > 2, at < 2, *[at > 2] * (count - 2)], "last-week")
    served.grade()
    report = api.report(opened, "last-week", to=tmp_path / "report.html")
    first, second, *_ = report.chapters[0].questions
    assert (first.right, first.papers, second.right) == (3, 6, 2)
    assert first.discrimination > 0.9 and second.discrimination < -0.5
    learnt, draw = report.learning, drawer(opened, "first-week")
    assert (learnt.students, learnt.before) == (5, 0)
    assert learnt.after == pytest.approx((2 * (count - 1) + 2) / (5 * count))
    for shift in learnt.beliefs:
        firsts = ([e.variant.mistakes[0][1] for e in draw(who).values()] for who in CLASS[:5])
        held = sum(shift.belief in each for each in firsts)
        assert shift.before == held or shift.students < 5
        assert shift.after <= 3 + 2 * (shift.belief in dict(second.beliefs))
    assert sum(e.before for e in learnt.beliefs) > sum(e.after for e in learnt.beliefs) > 0
    assert "Did they learn?" in (tmp_path / "report.html").read_text()
    assert api.export(opened).points == {"first-week": 0, "last-week": count}
    assert (learnt.only_first, learnt.only_last) == (0, 1)
    assert [*not_to_return(opened, api.overview(opened))] == ["first-week"]  # Flo can still sit it.
    api.schedule_quiz(opened, "first-week", opens="2020-01-01", closes="2020-01-02")
    api.take_out(opened, "first-week", 2)
    assert api.report(opened).learning.after == pytest.approx(2 / 5)
    assert not_to_return(opened, api.overview(opened)) == {}
    stages = api.overview(opened, "first-week")
    assert "only after" in not_to_return(opened, stages)["first-week"]


def test_a_blank_is_no_sign_that_a_belief_has_gone(opened):
    api.new_quiz(opened, "first-week")
    master, paper = quiz_master(opened, "first-week"), drawer(opened, "first-week")("ada")
    wrong = {cell: each.variant.mistakes[0][0] for cell, each in paper.items()}
    one = {"q1": paper["q1"].variant.key}
    first, last = (
        counted(master, {who: answered(paper, given) for who, given in each.items()})
        for each in ({"ada": wrong, "bo": wrong}, {"ada": one, "bo": {}})
    )
    learnt = learning(first, last)
    assert (learnt.students, learnt.only_first, learnt.blank_after) == (1, 1, 1 - 1 / len(paper))
    assert {each.belief for each in learnt.beliefs} == {*paper["q1"].variant.beliefs}
    assert [(e.before, e.after, e.students) for e in learnt.beliefs if e.before] == [(1, 0, 1)]


def test_no_file_with_keys_is_put_where_students_get_it(opened):
    said = readback(opened.root, "quiz", "export", QUIZ, "--format=moodle", "--variants=3").stdout
    assert (opened.root / f"{QUIZ}-moodle.xml").read_text().count("<questiontext") >= 12
    assert "holds the keys" in said
    preview = readback(opened.root, "quiz", "preview", QUIZ, f"--to=source/{QUIZ}/p.html", ok=False)
    assert "Students could get" in preview.stderr
    for path, words in (
        (f"source/{QUIZ}/q.zip", "Students could get"),
        ("q.xml", "End it with .zip"),
    ):
        with pytest.raises(api.Problem, match=words):
            api.export_quiz(opened, QUIZ, "canvas", 3, opened.root / path)
