"""Work that comes from an LMS, and feedback that goes back to it."""

import io
import json
import zipfile
from pathlib import PurePosixPath

import nbformat
import pytest

from readback.gradebook.people import Person
from readback.lms.downloads import Entry, by_person
from readback.lms.matching import Matcher, Unmatched
from readback.lms.worksheets import Participant
from tests.support import notebooks
from tests.support.courses import configure, totals
from tests.support.notebooks import ONE
from tests.term.test_rosters import CANVAS, saved

SOLVED = json.dumps(notebooks.handout(chat=notebooks.solution()))
BLANK = json.dumps(notebooks.handout())
NAMESAKES = """id,name,email
zoe,Zoë O'Oak,z@example.org
bo1,Bo Elm,b1@example.org
bo2,Bo Elm,b2@example.org
"""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def download(course, files):
    (path := course.parent / "submissions.zip").write_bytes(zipped(files))
    return path


def returned(course, system):
    with zipfile.ZipFile(course / "returned" / f"{ONE}-{system}.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.slow
def test_canvas(course, typed):
    typed("roster", saved(course, CANVAS))
    files = {
        f"oakjrzoë_LATE_4101_90017_{ONE}-2.ipynb": SOLVED,
        f"oakjrzoë_LATE_4101_90016_{ONE}.answers.jsonl": notebooks.answers_file(
            notebooks.records()
        ),
        "elmbo_4102_90020_work_2_1.zip": zipped({"work/mine.ipynb": SOLVED}),
        "stranger_4500_90030_a.ipynb": SOLVED,
        "anon_Xy3Z9_90031_a.ipynb": SOLVED,
    }
    said = typed("grade", 1, "--from", download(course, files))
    assert totals(course) == {"zoak": 9, "belm@example.org": 7}
    assert "1 late" in said and "Need attention: 2" in said
    assert "stranger (4500): Not graded: nobody on the roster" in said and "anonymous" in said

    assert "0 graded, 2 unchanged" in typed("grade", 1, "--from", download(course, files))
    assert not list(course.glob("submitted/*/.earlier"))
    assert "Re-Upload" in typed("return", 1)
    back = returned(course, "canvas")
    assert back.keys() == {
        f"oakjrzoë_LATE_4101_90017_{ONE}-2.ipynb",
        "elmbo_4102_90020_work_2_1.zip",
    }
    page = nbformat.reads(back[f"oakjrzoë_LATE_4101_90017_{ONE}-2.ipynb"].decode(), 4)
    assert "9 of 12 points" in page.cells[0].outputs[0].data["text/html"]
    assert zipfile.is_zipfile(io.BytesIO(back["elmbo_4102_90020_work_2_1.zip"]))

    typed("grade", 1, "--from", download(course, {"elmbo_4102_90099_new.ipynb": BLANK}))
    assert totals(course) == {"zoak": 9, "belm@example.org": 0}
    assert len(list(course.glob(f"submitted/belm*/.earlier/{ONE}/1/*.zip"))) == 1


@pytest.mark.parametrize("joint", ["_/", "/", "_"], ids=["folders", "newer folders", "flat"])
@pytest.mark.slow
def test_moodle(course, typed, joint):
    typed("roster", saved(course, NAMESAKES))
    files = {
        f"Zoë OOak_31_assignsubmission_file{joint}my_work.ipynb": SOLVED,
        f"Zoë OOak_31_assignsubmission_onlinetext{joint}onlinetext.html": "Here it is.",
        f"Bo Elm_32_assignsubmission_file{joint}{ONE}.ipynb": BLANK,
    }
    assert "--worksheet" in typed("grade", 1, "--from", download(course, files))
    assert totals(course) == {"zoe": 7}
    sheet = saved(
        course, 'Identifier,"Full name","Email address"\n"Participant 32","Bo Elm",B2@example.org'
    )
    typed("grade", 1, "--from", download(course, files), "--worksheet", sheet)
    assert totals(course) == {"zoe": 7, "bo2": 0}
    typed("return", 1)
    back = returned(course, "moodle")
    assert b"7 of 12" in back[f"Zoë OOak_31_assignsubmission_file_/{ONE}-feedback.html"]
    assert len(back) == 2


def test_a_folder_with_no_roster(course, typed):
    files = {
        "ada/deep/mine.ipynb": SOLVED,
        f"bo/{ONE}/{ONE}.ipynb": SOLVED,
        f"bo/{ONE}/timestamp.txt": "2027-01-10 10:00:00.000000 UTC",
        "bo/02-roles/02-roles.ipynb": "",
        f"007_{ONE}.ipynb": BLANK,
        "Cy Elm.zip": zipped({"a.ipynb": SOLVED}),
        ".DS_Store": "",
    }
    zipfile.ZipFile(download(course, files)).extractall(course.parent / "inbox" / "week one")
    said = typed("grade", 1, "--from", course.parent / "inbox")
    assert "no roster names 007, ada, bo, cy-elm" in said and "Need attention" not in said
    assert totals(course) == {"ada": 7, "bo": 7, "007": 0, "cy-elm": 7}
    assert "2027" in (course / "submitted" / "bo" / ONE / "timestamp.txt").read_text()
    typed("return", 1)
    assert b"Feedback for 007" in returned(course, "pages")[f"007/{ONE}-feedback.html"]


@pytest.mark.slow
def test_a_bad_download_is_refused_and_an_oversized_part_stops_nobody_else(course, typed):
    escaping = download(course, {"ada/a.ipynb": SOLVED, "../outside.ipynb": SOLVED})
    assert "outside its folder" in typed("grade", 1, "--from", escaping, ok=False)
    assert "whole zip" in typed(
        "grade", 1, "--from", saved(course, zipped({"a": "b"})[:-9]), ok=False
    )
    assert "own submissions" in typed("grade", 1, "--from", course, ok=False)
    assert not list((course / "submitted").iterdir())

    configure(course, "c.Readback.submission_mb = 1")
    files = {"ada_1_5_a.ipynb": SOLVED, "bo_2_6_a.ipynb": " " * 2_000_000, "cy_3_text.html": "Hi"}
    said = typed("grade", 1, "--from", download(course, files))
    assert "bo-2: Refused, as it is over the limit" in said and "cy-3: There is no notebook" in said
    assert totals(course) == {"ada-1": 7, "bo-2": 0, "cy-3": 0}


@pytest.mark.slow
def test_the_wrong_download_replaces_nothing(course, typed):
    typed("roster", saved(course, CANVAS))
    assert "Nobody is flagged" in typed(
        "grade", 1, "--from", download(course, {"oakjrzoë_4101_977_a.ipynb": SOLVED})
    )
    other = json.dumps(notebooks.load(notebooks.ROOT / "release" / "02-roles" / "02-roles.ipynb"))
    said = typed(
        "grade", 1, "--from", download(course, {"oakjrzoë_4101_990_a.ipynb": other}), ok=False
    )
    assert "no work for" in said
    assert "is older" in typed(
        "grade", 1, "--from", download(course, {"oakjrzoë_4101_901_a.ipynb": BLANK})
    )
    typed("return", 1)
    assert "is feedback" in typed("grade", 1, "--from", f"returned/{ONE}-canvas.zip", ok=False)
    assert totals(course) == {"zoak": 7}


@pytest.mark.slow
def test_a_roster_that_comes_late_finds_those_already_graded(course, typed):
    files = {"Bo Elm_7_assignsubmission_file_/a.ipynb": SOLVED, "oakzoe_101_55_a.ipynb": SOLVED}
    typed("grade", 1, "--from", download(course, files))
    said = typed("roster", saved(course, "id,name\nbo,Bo Elm\nzoe,Zoë Oak\n"))
    assert "0 new" in said and "bo as bo-elm, zoe as oakzoe-101" in said
    assert "2 unchanged" in typed("grade", 1, "--from", download(course, files))


def person(who, key=""):
    return Person(who.split()[0].lower(), *who.split(), f"{who.split()[0].lower()}@x.example", key)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["Ada_Oak_2027_12_01.ipynb", "bo_2027_12_02.ipynb"], ["ada", "bo"]),
        (["Ada Oak/work.ipynb"], ["ada"]),
        (["Ada Oak/work.ipynb", "Ada Oak/draft.ipynb"], ["ada"]),
        ([f"week1/{ONE}_ada.ipynb", "week1/bo.ipynb"], ["ada", "bo"]),
        ([f"{ONE}/ada@x.example.ipynb"], ["ada"]),
        (["elmbo_555_91_a.ipynb"], "another Canvas id"),
        (["Ada Oak_11_assignsubmission_file_/a.ipynb"], "own worksheet"),
        (["Participant_11_assignsubmission_file_/a.ipynb"], ["bo"]),
    ],
)
def test_whose_work_a_file_is(names, students):
    matcher = Matcher(
        [person("Ada Oak"), person("Bo Elm", "102")], {"11": Participant(email="bo@x.example")}
    )
    entries = [Entry(PurePosixPath(name), 0, bytes) for name in names]
    found = map(matcher.student, by_person(entries, matcher.knows, ONE))
    if isinstance(students, str):
        with pytest.raises(Unmatched, match=students):
            list(found)
    else:
        assert sorted(found) == students
