"""A course made for plain nbgrader: the same scores, or a refusal at release that says why."""

import base64
import os
import shutil
import stat
from pathlib import Path

import nbgrader as stock
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from readback import api
from readback.course.folder import Course
from readback.course.init import create
from readback.errors import Problem
from tests.support import notebooks
from tests.support.assignments import DOUBLE, hand_in, own_test, page, solution, write
from tests.support.courses import (
    configure,
    marks,
    nbgrader,
    needs_confinement,
    needs_exchange,
    submit,
)

GUIDE = Path(stock.__file__).parent / "docs" / "source" / "user_guide"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501
PLOT = DOT.replace("gg==", "ggA=")


@pytest.mark.slow
def test_feedback_shows_which_line_of_a_test_failed(plain):
    write(plain, solution(), own_test("two", "assert double(0) == 0\nassert double(2) == 4"))
    api.release(Course(plain), "hw")
    hand_in(plain, "ada", double="def double(x):\n    return x")
    api.grade(Course(plain), "hw")
    assert "<pre>assert double(2) == 4\nAssertionError" in page(plain, "ada")


@pytest.mark.slow
def test_nbgraders_own_example_gets_the_scores_that_stock_nbgrader_gives(plain, tmp_path):
    """Its kernelspec is `python`, and its header is from before cells had ids."""
    for folder in ("source/ps1", "submitted/bitdiddle/ps1", "submitted/hacker/ps1"):
        shutil.copytree(GUIDE / folder, plain / folder)
    shutil.copy(GUIDE / "source" / "header.ipynb", plain / "source")
    configure(plain, "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    other = shutil.copytree(plain, tmp_path / "stock")
    nbgrader(other, "generate_assignment", "ps1")
    nbgrader(other, "autograde", "ps1")

    released = api.release(Course(plain), "ps1")
    assert not released.through_exchange and not released.flags
    assert "Before you turn this" in (released.folder / "problem1.ipynb").read_text()
    api.grade(Course(plain), "ps1")
    assert marks(plain, "ps1") == marks(other, "ps1")
    assert any(marks(plain, "ps1")["hacker"].values())


@pytest.mark.slow
def test_a_notebook_reads_what_an_earlier_one_wrote(plain):
    save = "open('n.txt', 'w').write('{}')"
    write(plain, solution(save.format(7), "save"), name="a")
    write(plain, own_test("seven", "assert open('n.txt').read() == '7'"), name="b")
    assert not api.release(Course(plain), "hw").flags
    for student, number in {"right": 7, "wrong": 8}.items():
        hand_in(plain, student, name="a", save=save.format(number))
        hand_in(plain, student, name="b")
    api.grade(Course(plain), "hw")
    assert marks(plain, "hw") == {"right": {"seven": 1}, "wrong": {"seven": 0}}


@pytest.mark.slow
def test_a_missing_module_costs_only_an_answer_that_needs_it_and_is_flagged(plain):
    write(plain)
    api.release(Course(plain), "hw")
    hand_in(plain, "above", double=f"import no_such_module\n{DOUBLE}")
    hand_in(plain, "needs", double="from no_such_module import double")
    summary = api.grade(Course(plain), "hw")
    assert summary.totals == {"above": 1, "needs": 0}
    assert {who: [f.kind for f in flags] for who, flags in summary.flags.items()} == {
        "needs": ["no-module"]
    }


@pytest.mark.slow
def test_a_module_that_the_master_needs_stops_the_release_and_leaves_work_waiting(plain):
    write(plain)
    api.release(Course(plain), "hw")
    hand_in(plain, "ada", double=DOUBLE)
    write(plain, solution(), own_test("two", "import no_such_module\nassert double(2) == 4"))
    with pytest.raises(Problem, match=r"cell 2 ends with: ModuleNotFoundError.*no_such_module"):
        api.release(Course(plain), "hw")
    summary = api.grade(Course(plain), "hw")
    assert not summary.totals and "no_such_module" in summary.ungraded["ada"]


@pytest.mark.slow
@needs_confinement
def test_a_file_that_is_out_of_reach_stops_the_release_until_it_is_allowed(plain, tmp_path):
    (data := tmp_path / "data.txt").write_text("4")
    write(
        plain, solution(), own_test("two", f"assert double(2) == int(open({str(data)!r}).read())")
    )
    with pytest.raises(Problem, match=r"Permission denied.*c\.Readback\.readable"):
        api.release(Course(plain), "hw")
    configure(plain, f"c.Readback.readable = [{str(data)!r}]")
    assert not api.release(Course(plain), "hw").flags


@pytest.mark.slow
def test_a_master_that_fails_its_own_test_is_not_released(plain):
    write(plain, solution(), own_test("two", "assert double(2) == 5"), own_test("half", "0.5"))
    with pytest.raises(Problem, match=r"two ends with AssertionError\. Test half gives 0.5 of 1"):
        api.release(Course(plain), "hw")
    assert not (plain / "release" / "hw").exists()


@pytest.mark.slow
def test_a_test_that_the_untouched_handout_passes_is_named(plain):
    write(plain, solution(), own_test("two", "assert double(2) == 4"), own_test("free", "assert 1"))
    (warning,) = api.release(Course(plain), "hw").flags
    assert (warning.kind, warning.facts["tests"]) == ("handout-passes", "free")


@pytest.mark.slow
def test_feedback_has_the_text_the_outputs_and_the_plots_but_nothing_hidden(plain):
    text = "# Doubling\n\nWrite $2 x$. <b>Mind</b> ![](dot.png)<script>alert(1)</script>"
    after = new_code_cell(f"print('seen', SEEN)\ndisplay({{'image/png': {PLOT!r}}}, raw=True)")
    hidden = own_test("two", "assert double(2) == 4", "assert double(31337) == 62674")
    write(plain, new_markdown_cell(text), solution(f"SEEN = []\n{DOUBLE}"), hidden, after)
    (plain / "source" / "hw" / "dot.png").write_bytes(base64.b64decode(DOT))
    api.release(Course(plain), "hw")
    spy = "SEEN = []\ndef double(x):\n    SEEN.append(x)\n    print(x)\n    return 2 * x"
    theirs = new_markdown_cell("<i>My</i> **note**"), new_code_cell("6 * 107")
    hand_in(plain, "ada", *theirs, double=spy)
    assert api.grade(Course(plain), "hw").totals == {"ada": 1}
    api.return_feedback(Course(plain), "hw")  # From what was stored.
    shown = page(plain, "ada")
    wanted = ["<h1>Doubling", "<math", "<b>Mind", DOT, "seen [2]", f"base64,{PLOT}", "&lt;i&gt;My"]
    places = [shown.index(each) for each in [*wanted, "642"]]
    assert places == sorted(places)
    assert "31337" not in shown and "<script" not in shown


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ("", 30),
        ("c.ExecutePreprocessor.timeout = 90", 90),
        ("c.ExecutePreprocessor.timeout = 90; c.Execute.timeout = 50", 50),
        ("c.Execute.timeout = -1", 3600),
        ("c.Execute.timeout = None", 3600),
        ("c.Execute.timeout = 90; c.Readback.kernel_seconds = 5", 5),
    ],
)
def test_a_cell_gets_the_time_that_nbgrader_would_give_it(plain, settings, seconds):
    configure(plain, settings)
    assert Course(plain).settings.kernel_seconds == seconds


@pytest.mark.slow
def test_a_kernel_that_is_not_installed_stops_the_release_until_another_is_named(plain):
    write(plain, kernel="conda-env-mine-py")
    with pytest.raises(Problem, match=r"conda-env-mine-py.*kernel_name"):
        api.release(Course(plain), "hw")
    configure(plain, "c.ExecutePreprocessor.kernel_name = 'python3'")
    assert not api.release(Course(plain), "hw").flags


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("c.Autograde.autograde_preprocessors.append('mine.Step')", "would not run mine.Step"),
        ("c.GenerateAssignment.preprocessors = ['mine.Step']", "would not run mine.Step"),
        ("c.IncludeHeaderFooter.footer = 'gone.ipynb'", "gone.ipynb"),
        ("c.AssignLatePenalties.plugin_class = 'gone.Late'", "plugin.*gone"),
    ],
)
def test_a_setting_that_cannot_be_followed_is_named(plain, setting, cause):
    write(plain)
    configure(plain, setting)
    with pytest.raises(Problem, match=cause):
        api.release(Course(plain), "hw")


def test_a_master_from_an_older_nbgrader_is_refused_with_the_remedy(plain):
    old = solution()
    old.metadata.nbgrader.schema_version = 1
    write(plain, old)
    with pytest.raises(Problem, match="nbgrader update"):
        api.release(Course(plain), "hw")


def test_settings_under_their_older_names_count(plain):
    configure(plain, "c.Exchange.course_id = 'old'", "c.NbGrader.source_directory = 'masters'")
    assert (Course(plain).directory.course_id, Course(plain).source) == ("old", plain / "masters")


@pytest.mark.slow
@pytest.mark.parametrize(("penalty", "total"), [("1.5", 5.5), ("1 / 0", None)])
def test_a_late_plugin_in_the_courses_folder(course, penalty, total):
    name = f"late_{len(penalty)}"
    (course / f"{name}.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Late(BasePlugin):\n"
        f"    def late_submission_penalty(self, student, score, seconds): return {penalty}\n"
    )
    configure(course, f"c.AssignLatePenalties.plugin_class = '{name}.Late'")
    api.release(Course(course), 1, "2020-01-01 10:00 UTC")
    submit(course, "ada", notebooks.handout(**notebooks.solutions(notebooks.ONE)))
    if total:
        assert api.grade(Course(course), 1).totals == {"ada": total}
    else:
        with pytest.raises(Problem, match=r"late plugin Late failed.*ZeroDivisionError"):
            api.grade(Course(course), 1)


@pytest.mark.slow
def test_assignments_first_and_shared_with_a_group(plain):
    (plain / "gradebook.db").unlink()
    configure(
        plain,
        "c.CourseDirectory.directory_structure = '{assignment_id}/{nbgrader_step}/{student_id}'",
        "c.CourseDirectory.groupshared = True",
    )
    write(plain)
    mask = os.umask(0o022)
    try:
        api.release(Course(plain), "hw")
        hand_in(plain, "ada", double=DOUBLE)
        assert api.grade(Course(plain), "hw").totals == {"ada": 1}
        hand_in(plain, "ada", double="double = abs")
        assert api.grade(Course(plain), "hw").totals == {"ada": 0}
    finally:
        assert os.umask(mask) == 0o022
    made = [
        path
        for step in ("release", "autograded", "feedback")
        for path in (plain / "hw" / step).rglob("*")
    ]
    assert len(made) > 5
    for path in (*made, plain / "gradebook.db"):
        assert path.stat().st_mode & stat.S_IWGRP, path


@needs_exchange
def test_an_exchange_that_is_set_for_the_machine_is_used_unless_ours_holds_work(
    course, tmp_path, monkeypatch
):
    api.release(Course(course), 1)
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    collect = "nbgrader.exchange.default.ExchangeCollect"
    (tmp_path / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(shared)!r}\nc.ExchangeFactory.collect = {collect!r}"
    )
    create(new := tmp_path / "new")
    api.release(Course(new), 1)
    assert (shared / "new" / "outbound" / notebooks.ONE).is_dir()
    assert Course(new).config.ExchangeFactory.collect == collect
    assert Course(course).config.Exchange.root == str(course / "exchange")
