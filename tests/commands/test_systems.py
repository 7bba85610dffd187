"""What differs from one system to another. `.ci/windows` runs these with Windows's Python too."""

import csv
import os
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path, PureWindowsPath

import pytest
from packaging.requirements import Requirement

import run as setting_up
from readback.files import replace_file, zipped
from readback.naming import suits_windows
from tests.grading.faults import FILE, PARTLY, RIGHT, raw
from tests.grading.test_in_order import HABITS
from tests.support.assignments import put
from tests.support.courses import feedback, grade, readback, run, submit, totals
from tests.support.notebooks import ONE, ROOT, handout, save

DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
    "dependencies"
]
HAS_THE_BOX = {
    **dict.fromkeys(["linux x86_64", "linux aarch64", "darwin x86_64", "darwin arm64"], True),
    **{"win32 AMD64": True, "win32 ARM64": False, "win32 x86": False, "linux armv7l": False},
}


@pytest.mark.parametrize("system", HAS_THE_BOX)
def test_the_boxs_builder_is_asked_for_only_where_it_has_a_wheel(system):
    (builder,) = [Requirement(each) for each in DEPENDENCIES if each.startswith("componentize")]
    facts = dict(zip(("sys_platform", "platform_machine"), system.split(), strict=True))
    assert builder.marker.evaluate(facts) == HAS_THE_BOX[system]


def test_on_musl_all_else_is_installed():
    libraries, ours = setting_up.requirements("", "x86_64-pc-linux-musl")
    (left_out,) = {*DEPENDENCIES} - {*libraries}
    assert left_out.startswith("componentize-py") and "--no-deps" in ours
    assert setting_up.requirements("[dev]", "x86_64-pc-linux-gnu") == [["-e", ".[dev]"]]


def test_on_windows_a_deep_checkout_has_its_environment_elsewhere():
    near, deep = PureWindowsPath("C:/readback"), PureWindowsPath("C:/", "x" * 95)
    assert setting_up.place_for_venv(near, True) == near / ".venv"
    assert setting_up.place_for_venv(deep, False) == deep / ".venv"
    one, other = (setting_up.place_for_venv(each, True) for each in (deep, deep / "other"))
    assert one != other and len(str(one.relative_to(Path.home()))) < 20


def test_a_file_that_cannot_be_replaced_leaves_no_partial_one(tmp_path):
    (tmp_path / "grades.csv" / "inside").mkdir(parents=True)
    with pytest.raises(OSError) as caught:
        replace_file(tmp_path / "grades.csv", b"id")
    assert [Path(caught.value.filename)] == [*tmp_path.iterdir()]


def test_names_that_windows_would_misread():
    assert all(map(suits_windows, ["auxiliary/com0.txt", "a.con", ".hidden/a b"]))
    assert not any(map(suits_windows, ["a/AUX", "nul.txt", "con .a/b", "a/b:c", ".. /a", "a."]))


@pytest.mark.slow
def test_a_learner_opens_the_course_and_checks_her_work(tmp_path):
    run([sys.executable, ROOT / ".ci" / "serves.py", "-m", "readback", "start"], tmp_path)
    readback(tmp_path, "start", "work", "--copy-only")
    assert readback(tmp_path, "check", f"work/{FILE}", ok=False).returncode == 1
    save(handout(chat=RIGHT), tmp_path / "work" / FILE)
    assert "3 of 3" in readback(tmp_path, "check", f"work/{FILE}").stdout


def exported(course):
    rows = csv.DictReader((course / "grades.csv").read_text("utf-8-sig").splitlines())
    return {row["id"]: float(row[ONE]) for row in rows}


@pytest.mark.slow
def test_an_instructor_takes_a_download_with_awkward_names_through_a_term(tmp_path):
    right, course = raw(handout(chat=RIGHT)), tmp_path / "my cøurse"
    names = ("Data/a.txt", "data", "notes", "Notes/a.txt", "a.txt", "A.txt", "con.txt", "x/a:b")
    download = {
        f"aux/{FILE}": right,
        f"zoë/{FILE.upper().replace('IPYNB', 'ipynb')}": raw(handout(chat=PARTLY)),
        f"ada/{FILE}": right,
        **{f"ada/{name}": name.encode() for name in (*names, "TIMESTAMP.txt")},
    }
    (tmp_path / "work.zip").write_bytes(zipped(download))
    (tmp_path / "class.csv").write_text(
        "id,name\naux,Made-up A\nada,Made-up B\nzoë,Made-up C\n", "utf-8"
    )
    readback(tmp_path, "init", course)
    readback(course, "roster", "../class.csv")
    readback(course, "release", 1, "--due", "2027-03-01 23:59 Europe/Oslo")
    assert "3 graded" in readback(course, "grade", 1, "--from", "../work.zip").stdout
    assert (course / "submitted" / "ada" / ONE / "timestamp.txt").read_bytes() == b""
    assert "3 unchanged" in readback(course, "grade", 1, "--from", "../work.zip").stdout
    assert not [*course.glob("submitted/*/.earlier")]
    assert "3 graded" in readback(course, "grade", 1, "--force").stdout
    readback(course, "return", 1)
    (returned,) = (course / "returned").glob("*.zip")
    with zipfile.ZipFile(returned) as archive:
        assert len(archive.namelist()) == 3
    readback(course, "export")
    assert exported(course) == {"aux": 7, "ada": 7, "zoë": 4}
    readback(course, "backup", "--to", "../all.zip")
    (again := tmp_path / "again").mkdir()
    readback(again, "backup", "--restore", "../all.zip")
    readback(again, "export", "--out-of", 24)
    assert exported(again) == {"aux": 14, "ada": 14, "zoë": 8}


@pytest.mark.slow
def test_the_folder_that_windows_gives_aux_is_hers_on_any_system(course):
    submit(course, "~aux", handout(chat=RIGHT))
    grade(course)
    assert totals(course) == {"aux": 7} and feedback(course, "~aux")


@pytest.mark.slow
def test_export_with_the_file_open_elsewhere(course):
    submit(course, "ada", handout(chat=RIGHT))
    grade(course)
    (course / "grades.csv").write_text("mine")
    with (course / "grades.csv").open():
        done = readback(course, "export", ok=False)
    assert not [*course.glob("*.partial")]
    if os.name == "nt":
        assert "grades.csv seems to be open in another program" in done.stderr
        assert done.returncode == 1 and (course / "grades.csv").read_text() == "mine"
        readback(course, "export")
    assert exported(course) == {"ada": 7}


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
def test_an_install_among_the_users_own_packages_runs_a_notebook_in_order(tmp_path):
    python, env = sys._base_executable, os.environ | {"PYTHONUSERBASE": str(tmp_path / "user")}
    users = Path(run([python, "-m", "site", "--user-site"], tmp_path, env=env).stdout.strip())
    users.parent.mkdir(parents=True)
    users.symlink_to(sysconfig.get_path("purelib"))
    put(tmp_path, HABITS["an alias"])
    assert "3 of 3" in run([python, "-m", "readback", "check", FILE], tmp_path, env=env).stdout
