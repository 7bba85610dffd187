import json
import shutil

import pytest
from click.testing import CliRunner

from readback import shipped
from readback.cli import commands
from readback.learner import workfolder
from tests.chapters.cases.ch01_no_memory import WRONG
from tests.support.notebooks import ONE, ROOT, handout, save, solution


def readback(*arguments):
    return CliRunner().invoke(commands, [str(each) for each in arguments], catch_exceptions=False)


@pytest.mark.parametrize("name", commands.commands)
def test_every_command_has_an_example(name):
    assert f"readback {name}" in readback(name, "--help").output.partition("Example")[2]


def test_start_updates_what_is_untouched_and_never_overwrites_work(tmp_path, monkeypatch):
    edition, work = tmp_path / "edition", tmp_path / "work"
    shutil.copytree(ROOT / "notebooks", edition)
    monkeypatch.setattr(shipped, "folder", lambda name: edition)
    mine, original = work / f"{ONE}.ipynb", edition / f"{ONE}.ipynb"
    assert readback("start", work, "--copy-only").exit_code == 0
    assert "Not started" in (work / "start.ipynb").read_text(encoding="utf-8")

    save(handout(explain="A second edition"), original)
    assert workfolder.prepare(work) == []
    assert mine.read_bytes() == original.read_bytes()

    worked = save(handout(chat=solution()), mine).read_bytes()
    (work / "start.ipynb").write_text("my notes")
    save(handout(explain="A third edition"), original)
    assert "has a newer edition" in workfolder.prepare(work)[0]
    (work / workfolder.LEDGER).write_text("{damaged")
    workfolder.prepare(work)
    assert (mine.read_bytes(), (work / "start.ipynb").read_text()) == (worked, "my notes")


def test_check_passes_a_worked_notebook_and_fails_a_blank_one(tmp_path):
    worked = readback("check", save(handout(chat=solution()), tmp_path / "mine.ipynb"))
    assert (worked.exit_code, "3 of 3 checks passed" in worked.output) == (0, True)
    blank = readback("check", ROOT / "release" / ONE / f"{ONE}.ipynb")
    assert (blank.exit_code, blank.output.count("Not tried yet")) == (1, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_check_reads_a_python_file_and_reports_in_json(tmp_path, encoding):
    file = tmp_path / "mine.py"
    file.write_text("# Café\n" + WRONG["chat"]["dict-returned"][0], encoding, newline="\r\n")
    done = readback("check", file, "--chapter", "1", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["chapter"], report["passed"]) == (1, ONE, False)
    assert [check["state"] for check in report["checks"]] == ["failed", "passed", "passed"]
    assert report["checks"][0]["failure"]["mistake"]["id"] == "dict-returned"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "missing.ipynb"], "There is no file"),
        (["check", "empty.ipynb"], "is empty"),
        (["check", "mine.py"], "--chapter 1"),
        (["check", "mine.py", "--chapter", "99"], f"Choose from: {ONE}"),
        (["start", "mine.py"], "is a file"),
        (["init", "mine.py"], "is a file"),
        (["build"], "readback init"),
    ],
)
def test_bad_input_gets_one_line_with_the_remedy(tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("x = 1")
    (tmp_path / "empty.ipynb").touch()
    done = readback(*arguments)
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert said in done.stderr
