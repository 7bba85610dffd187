"""Rubrics and hand marks, through `readback.api`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from nbformat.v4 import new_markdown_cell

from readback import api
from readback.desk.visit import TEMPLATES
from readback.gradebook.rubrics import rubric_in
from readback.marking import likeness
from readback.marking.history import answer_history
from readback.marking.rubric_edits import preview_rubric
from tests.support import assignments as own
from tests.support import notebooks, routes
from tests.support.courses import feedback
from tests.support.desk import LONG, answers, hand_in, pile, scores, tick
from tests.support.notebooks import ONE


def reword(course, *items):
    now = pile(course)
    return api.set_rubric(course, now.question, items, now.rubric.version)


@pytest.mark.parametrize("chapter", sorted(p.name for p in notebooks.ROOT.glob("source/[0-9]*")))
def test_each_written_question_ships_a_rubric_that_no_handout_has(chapter):
    cell = notebooks.cell(notebooks.master(chapter), "explain")
    items = rubric_in(cell.source, cell.metadata.nbgrader.points).items
    assert [each.points for each in items] == [1, 1, 1]
    handout = " ".join(" ".join(c.source for c in notebooks.handout(chapter).cells).split())
    for item in items:
        assert item.words.endswith(".") and item.words not in handout


@pytest.mark.parametrize(
    ("guide", "items"),
    [
        ("Mark scheme:\n- Units. (3 points)\n- Sign\n* Sum\n\n- Not this", [3, 1, 1]),
        ("=== BEGIN MARK SCHEME ===\n1) A\n2) Rude (-1 point)\n=== END MARK SCHEME ===", [5, -1]),
        (
            "def f():\n  # Mark scheme\n  # 1. Runs\n  #    well\n  # 2. Clear\n  1",
            [2.5, 2.5],
        ),
        ("Mark scheme. Half a point for the sign, and 4.5 points for the sum.", [0.5, 4.5]),
        ("1. A list, and no scheme.", []),
    ],
)
def test_an_instructors_own_scheme_is_read(guide, items):
    assert [each.points for each in rubric_in(guide, 5, code="def" in guide).items] == items


def test_a_mark_is_in_the_gradebook_and_its_ticks_in_the_feedback(root, course):
    tick(course, "eve", 1, 3, comment="Say <b>who</b> sends it.")
    assert answers(course)["eve"].held.by == "Kim"
    assert routes.in_gradebook(root)["eve"] == routes.in_export(root)["eve"] == 8.1
    api.grade(course, 1)
    page = feedback(root, "eve")
    assert routes.total_on(page) == 8.1 and "Say &lt;b&gt;who" in page
    assert "keeps nothing from one call" in page and "One true consequence" in page
    assert "The app keeps the conversation" not in page


def test_a_changed_item_reaches_every_answer_that_has_it_and_no_other(root, course):
    for student, ticks in {"ada": (1, 2), "bo": (2,), "cy": (1,), "eve": (1,)}.items():
        tick(course, student, *ticks)
    routes.mark(root, "cy", 2.5)
    first, *others = pile(course).rubric.items
    assert reword(course, api.Item("Stateless.", 0.5, first.id), *others, api.Item("New", -1)) == 2
    assert scores(course) == {"ada": 1.5, "bo": 1, "cy": 2.5, "eve": 0.5}
    assert routes.in_gradebook(root)["eve"] == 6.75
    api.grade(course, 1)
    assert "Stateless." in feedback(root, "ada") and "Stateless." not in feedback(root, "cy")
    with pytest.raises(api.Problem, match="is ticked on some answers"):
        reword(course, *others)


@pytest.mark.slow
def test_ticks_keep_their_share_when_the_question_is_worth_more(root, course):
    tick(course, "ada", 1, adjust=0.5)
    routes.set_points(root, "explain", 6)
    api.grade(course, 1)
    first, *others = pile(course).rubric.items
    assert (scores(course), first.points) == ({"ada": 3}, 2)
    reword(course, replace(first, points=1), *others)
    assert scores(course) == {"ada": 2}


@pytest.mark.parametrize("change", ["desk", "formgrader", "rubric", "new answer"])
def test_nothing_is_written_over_that_the_marker_has_not_seen(root, course, change):
    seen, mine = answers(course), api.Mark([1], rubric=pile(course).rubric.version)
    if change == "desk":
        tick(course, "bo", 2, 3)
    elif change == "formgrader":
        routes.mark(root, "bo", 2)
    elif change == "rubric":
        reword(course, api.Item("All or nothing", 3, 1))
    else:
        hand_in(root, "bo", "Another answer, with the same time on it.")
        api.grade(course, 1)
    before = scores(course)
    with pytest.raises(api.Clash):
        api.mark(course, [(seen["ada"].seen, mine), (seen["bo"].seen, mine)], "Sam")
    assert scores(course) == before and "ada" not in before


def test_of_markers_who_save_at_once_one_wins(course):
    seen = answers(course)["ada"].seen
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(api.mark, course, [(seen, api.Mark(adjust=n))], "") for n in range(4)]
    (winner,) = (n for n, each in enumerate(tries) if not each.exception())
    assert scores(course) == {"ada": winner}
    assert sum(isinstance(each.exception(), api.Clash) for each in tries) == 3


def test_undo_puts_back_what_was_there(root, course):
    before = answers(course)["ada"]
    api.undo_marks(course, tick(course, "ada", 1, comment="Good."))
    assert answers(course)["ada"] == before
    tick(course, "ada", 1, 2, comment="Good.")
    api.undo_marks(course, tick(course, "ada", 3, by="Sam", comment=""))
    held = answers(course)["ada"].held
    assert (held.score, held.comment, held.ticks, held.by) == (
        2,
        "Good.",
        (1, 2),
        "Kim",
    )
    mine = tick(course, "bo", 1)
    routes.mark(root, "bo", 3)
    with pytest.raises(api.Clash):
        api.undo_marks(course, mine)


@pytest.mark.parametrize(
    "bad", [{"adjust": 2.5}, {"adjust": -2}, {"adjust": float("nan")}, {"comment": "x" * 10_001}]
)
def test_a_mark_out_of_range_is_refused(course, bad):
    with pytest.raises(api.Problem, match=r"from 0 to 3|10,000 characters"):
        tick(course, "ada", 1, **bad)
    assert not scores(course)


@pytest.mark.slow
def test_a_changed_answer_comes_back_with_what_it_said(root, course):
    tick(course, "ada", 1, 2, comment="Good.")
    routes.mark(root, "bo", 1)
    for student in ("ada", "bo"):
        hand_in(root, student, "I take it back.", day=11)
    api.grade(course, 1)
    for student in ("ada", "bo"):
        answer = answers(course)[student]
        assert (answer.state, answer.held.earlier) == ("changed", LONG)
    tick(course, "ada", 1, 2)
    api.grade(course, 1)
    assert answers(course)["ada"].state == "marked" and "earlier answer" not in feedback(
        root, "ada"
    )


def test_like_answers_are_grouped_and_copies_found(course):
    by = answers(course)
    grouped = likeness.group(by["ada"], [*by.values()])
    assert [[each.held.student for each in wording] for wording in grouped] == [
        ["ada", "bo"],
        ["cy"],
    ]
    stretches = likeness.compared(by["ada"].text, by["cy"].text)
    assert [(a, b) for a, b, same in stretches if not same] == [("whole", "entire")]
    assert "".join(b for _, b, _ in stretches) == by["cy"].text
    drawn = replace(by["bo"], pictures="a diagram")
    assert likeness.group(by["ada"], [drawn, by["di"], by["flo"]]) == [[by["ada"]]]

    copied = replace(by["di"], text=by["di"].question.model_answer.replace("Enter", "Send"))
    assert [each.other for each in likeness.copies(copied, [by["ada"]])] == [None]
    assert [each.other for each in likeness.copies(by["cy"], [by["eve"], by["bo"]])] == [by["bo"]]
    assert not likeness.copies(by["eve"], [by["eve"]]) and not scores(course)


def test_the_overview_says_what_needs_doing(root, course):
    def stage():
        (found,) = api.overview(course)
        return found.to_grade, found.to_mark, found.returned

    assert stage() == (0, {"explain": 5}, False)
    api.return_feedback(course, ONE)
    assert stage() == (0, {"explain": 5}, True)
    routes.mark(root, "ada", 0)
    hand_in(root, "gus", "New.")
    hand_in(root, "bo", "Newer.", day=11)
    assert stage() == (2, {"explain": 4}, False)
    routes.set_points(root, "explain", 4)
    assert stage()[0] == 7


@pytest.mark.parametrize(
    ("left", "right", "doubt"),
    [
        ("g = -9.8", "g = 9.8", True),
        ("about 5 mW", "about 5 MW", True),
        ("It does remember", "It doesn’t remember", True),
        ("The well-known app sends it all", "the well known app resends it all.", False),
    ],
)
def test_a_small_difference_that_may_turn_the_meaning_is_noticed(left, right, doubt):
    assert likeness.may_mean_otherwise(left, right) == doubt


@pytest.mark.slow
def test_an_instructors_own_code_question_and_task(plain):
    scheme = "=== BEGIN MARK SCHEME ===\n1. Labelled axes.\n=== END MARK SCHEME ==="
    code = own.nbgrader_cell(
        "sign", "def f(x):\n    return x > 0", solution=True, grade=True, points=2
    )
    about = {**code.metadata.nbgrader, "grade_id": "plot", "solution": False, "grade": False}
    task = new_markdown_cell(f"Draw it.\n{scheme}")
    task.metadata.nbgrader = {**about, "task": True, "locked": True}
    own.write(plain, code, task)
    api.release(course := api.Course(plain), "hw")
    for student, sign in (("ada", ">"), ("bo", "<")):
        own.hand_in(plain, student, sign=f"def f(x):\n    return x {sign} 0")
    api.grade(course, "hw")
    signs, plots = (api.pile(course, each) for each in api.questions(course, "hw"))
    for each in (signs, plots):
        assert likeness.group(each.answers[0], each.answers) == [each.answers[:1]]
    assert (
        api.set_rubric(course, signs.question, [api.Item("Compares.", 2)], signs.rubric.version)
        == 0
    )
    for each in (api.pile(course, signs.question), plots):
        given = api.Mark([1], rubric=each.rubric.version)
        api.mark(course, [(answer.seen, given) for answer in each.answers], "Kim")
    assert api.grade(course, "hw").totals == {"ada": 4, "bo": 4}
    assert "Labelled axes." in own.page(plain, "ada") and "Compares." in own.page(plain, "ada")


def test_an_answers_history_says_who_gave_what(root, course):
    tick(course, "eve", 1, comment="Say <b>who</b>.")
    api.undo_marks(course, tick(course, "eve", 1, 2, by="Sam", comment="Better."), "Sam")
    routes.mark(root, "eve", 2.5)
    written = answer_history(course, pile(course).question, "eve")
    assert [(e.kind, e.by, e.score, e.comment) for e in written] == [
        ("graded", None, None, None),
        ("mark", "Kim", 1, "Say <b>who</b>."),
        ("mark", "Sam", 2, "Better."),
        ("undo", "Sam", 1, "Say <b>who</b>."),
        ("mark", None, 2.5, None),
    ]
    test = next(q for q in api.questions(course, 1, tests=True) if not q.by_hand)
    for score in (0.5, None):
        api.override(course, answers(course, test.id)["eve"].seen, score, "Asked.", "Kim")
    graded, *by_hand = automatic = answer_history(course, test, "eve")
    assert [(e.kind, e.score) for e in by_hand] == [("override", 0.5), ("withdrawn", graded.score)]
    page = TEMPLATES.get_template("history.html").module.history(written + automatic, "Asia/Tokyo")
    assert "Say &lt;b&gt;who" in page and "Reason: Asked." in page and "19:00" in page


def test_a_rubric_edit_is_saved_only_as_it_was_previewed_and_leaves_undo_working(course):
    mine = tick(course, "ada", 1, 2)
    tick(course, "bo", 2)
    now = pile(course)
    items = [replace(now.rubric.items[0], points=0.25), *now.rubric.items[1:]]
    edit = preview_rubric(course, now.question, items, now.rubric.version)
    assert [(a.held.student, a.held.score, new) for a, new in edit.reached] == [("ada", 2, 1.25)]
    theirs = tick(course, "cy", 1, by="Sam")
    with pytest.raises(api.Clash, match="reaches other marks"):
        api.set_rubric(course, now.question, items, now.rubric.version, edit.version)
    assert reword(course, *items) == 2
    api.undo_marks(course, mine)
    tick(course, "cy", 2, by="Kim")
    with pytest.raises(api.Clash, match="Kim has changed that mark"):
        api.undo_marks(course, theirs)
    assert scores(course) == {"bo": 1, "cy": 1}


def test_an_undo_does_not_uncover_a_mark_whose_item_has_gone(course):
    tick(course, "ada", 1, 3)
    later = tick(course, "ada", 1)
    reword(course, *pile(course).rubric.items[:2])
    with pytest.raises(api.Clash, match="has left the rubric"):
        api.undo_marks(course, later)


@pytest.mark.parametrize(
    ("adjust", "line"),
    [
        (-0.5, 'took this off by hand. <span class="points">-0.5'),
        (1, 'added this by hand. <span class="points">+1'),
    ],
)
def test_feedback_has_a_line_for_points_beside_the_ticks(course, adjust, line):
    tick(course, "ada", 1, 2, adjust=adjust)
    tick(course, "bo", 1, 2)
    pages = {each: api.student_work(course, each, 1).feedback[ONE] for each in ("ada", "bo")}
    assert line in pages["ada"] and 'class="rest"' not in pages["bo"]
