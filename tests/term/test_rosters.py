import io
import sqlite3
import threading
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from readback import api
from readback.course.folder import Course
from readback.errors import Problem
from readback.lms.rosters import read_roster
from readback.lms.spreadsheets import as_csv
from readback.lms.tables import MAX_MB
from readback.naming import account_name

CLEAN = (
    'id,first_name,last_name,email\n007,Zoë,"Oak, Jr.",zoe@example.org\nbo,=Bo,Elm,bo@example.org\n'
)
PEOPLE = [("007", "Zoë", "Oak, Jr.", "zoe@example.org"), ("bo", "=Bo", "Elm", "bo@example.org")]
CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (512),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Oak, Jr., Zoë",4101,S001,zoak,Seminar A,9.00,90.00
"=""=Elm, Bo\"\"",4102,,belm@example.org,Seminar A,,
"Student, Test",4199,,{"a1" * 20},Seminar A,,
"""


def workbook(*sheets):
    book, saved = Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row):
            cell.number_format = "000"
            cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
    book.save(saved)
    return saved.getvalue()


SHEET = [
    ["Seminar A"],
    [],
    ["Student ID", "First name", "Surname", "E-mail"],
    [7, *PEOPLE[0][1:]],
    PEOPLE[1],
]
SAME = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "semicolons": CLEAN.replace(",", ";").replace('"Oak; Jr."', "Oak, Jr.").encode(),
    "separator line": f"sep=,\r\n{CLEAN}".encode(),
    "cp1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("\t Jr", ", Jr").encode("utf-16"),
    "ID header": CLEAN.replace("id,", "ID,", 1).encode(),
    "Student ID header": CLEAN.replace("id,first_name", " Student ID , First Name").encode(),
    "title row": f"Seminar A, spring\nName\n\n{CLEAN}".encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n").encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "case and spaces": f"{CLEAN}BO ,=Bo,Elm,\n\xa0bo,,,BO@example.org\n".encode(),
    "wide digits": CLEAN.replace("007", "００７").encode(),
    "xlsx": workbook([["Notes"]], SHEET),
}
REFUSED = {
    "row 4: the id '../x'": f"{CLEAN}../x,A,B,\n",
    "row 4: the id 'a/b'": f"{CLEAN}a/b,A,B,\n",
    "row 4: the id 'a..b'": f"{CLEAN}a..b,A,B,\n",
    "row 4: 'BO' is in row 3 with other details": f"{CLEAN}BO,Other,Person,\n",
    "row 4: it has no id": f"{CLEAN},No,Id,no@example.org\n",
    "row 4: it has more cells": f"{CLEAN}cy,Cy,Oak, Jr.,cy@example.org\n",
    "row 4: 'Jr.' is not an email": f"{CLEAN}cy,Cy,Oak, Jr.\n",
    "'1.23457E+11' was changed by a spreadsheet": f"{CLEAN}1.23457E+11,A,B,\n",
    "'1042.0' was changed by a spreadsheet": f"{CLEAN}1042.0,A,B,\n",
    "row 4: it looks like a total": f"{CLEAN}1049,Total,,\n",
    "quotation marks": f'{CLEAN}cy,"Cy,Oak,\ndi,Di,Elm,\n',
    "the role 'dean'": "id,role\nkim,dean\n",
    "no column of ids": "ada\nbo\n",
    "nobody under it": "id,email\n",
    "two columns": "id,ID\na,b\n",
    "several sheets": workbook(SHEET, SHEET),
    "not a sound .xlsx": workbook(SHEET)[:900],
    "not in one known encoding": "id,name\nst,Šťastný\n".encode("cp1250"),
    f"limit of {MAX_MB} MB": b"id\n" + b"a\n" * 6_000_000,
}


def saved(folder, content):
    (folder / "class").write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "class"


def students(course):
    return [astuple(each)[:5] for each in api.students(Course(course))]


@pytest.mark.parametrize("variant", SAME)
def test_a_file_saved_another_way_reads_the_same(tmp_path, variant):
    assert [astuple(p)[:4] for p in read_roster(saved(tmp_path, SAME[variant])).people] == PEOPLE


@pytest.mark.parametrize(
    ("content", "encoding", "assumed"),
    [
        (SAME["clean"], None, False),
        (SAME["UTF-16 with tabs"], None, False),
        (SAME["cp1252"], None, True),
        (CLEAN.encode() + "cy,Çy,,\n".encode("cp1252"), None, True),
        (SAME["cp1252"], "cp1252", False),
        (SAME["byte-order mark"], "utf-8", False),
        (CLEAN.encode("utf-16-le"), "utf-16-le", False),
    ],
)
def test_an_encoding_that_was_only_assumed_gets_a_remark(tmp_path, content, encoding, assumed):
    remarks = read_roster(saved(tmp_path, content), encoding=encoding).remarks
    assert ("encoding-assumed" in [each.kind for each in remarks]) == assumed


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "is not in utf-8"), ("klingon", "no encoding 'klingon'")]
)
def test_a_wrong_encoding_is_refused_and_no_other_is_tried(tmp_path, encoding, cause):
    with pytest.raises(Problem, match=cause):
        read_roster(saved(tmp_path, SAME["cp1252"]), encoding=encoding)


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, cause):
    with pytest.raises(Problem) as refusal:
        read_roster(saved(tmp_path, REFUSED[cause]))
    assert cause in str(refusal.value)


def test_an_import_is_all_or_nothing_and_removes_nobody(course, typed):
    assert "row 4" in typed("roster", saved(course, f"{CLEAN}../x,,,\n"), ok=False)
    assert students(course) == []
    assert "2 new" in typed("roster", saved(course, CLEAN))
    said = typed("roster", saved(course, "id,last name,role\nBO,Birch,\ncy,,\nkim,,Teacher\n"))
    assert "1 new, 1 updated" in said and "kept: 007" in said and "not graded: kim" in said
    assert students(course)[1:] == [
        ("bo", "=Bo", "Birch", "bo@example.org", ""),
        ("cy", "", "", "", ""),
    ]


def test_an_id_never_changes_hands_and_a_new_address_makes_no_second_student(course, typed):
    typed(
        "roster", saved(course, "id,name,surname,email\n1,Bo,Elm,b@x.example\n2,Cy,Oak,c@x.example")
    )
    before = students(course)
    assert before[0][:3] == ("1", "Bo", "Elm")
    for renumbered in ("id,email\n2,b@x.example", "id,name\n1,Ada Birch"):
        assert "must not change hands" in typed("roster", saved(course, renumbered), ok=False)
    assert students(course) == before
    assert "bo@y.example as 1" in typed("roster", saved(course, "name,email\nBo Elm,bo@y.example"))
    assert "1 new" in typed("roster", saved(course, "id,name\n3,Cy Oak"))


def test_canvas_gradebook(course, typed):
    typed("roster", saved(course, CANVAS))
    assert students(course) == [
        ("belm@example.org", "Bo", "=Elm", "", "4102"),
        ("zoak", "Zoë", "Oak, Jr.", "", "4101"),
    ]


def test_moodle_lists_name_the_same_students_whichever_is_imported(course, typed):
    participants = '"First name","Last name","Email address",Groups\nZoë,Oak,zoe@a.example,\n'
    grades = (
        '"First name",Surname,"ID number",Institution,"Email address","Course total (Real)"\n'
        "Zoë,Oak,17,,ZOE@a.example,-\nZoe,Elm,,,zoe@b.example,-\n"
    )
    worksheet = (
        'Identifier,"Full name","Email address",Status\n"Participant 8","Zoe Elm",zoe@b.example,\n'
    )
    for text in (participants, grades, worksheet):
        typed("roster", saved(course, text))
    assert [each[:3] for each in students(course)] == [
        ("zoe", "Zoë", "Oak"),
        ("zoe@b.example", "Zoe", "Elm"),
    ]


@pytest.mark.parametrize("key", ["Email address", "Username"])
@pytest.mark.parametrize("whole", ["Ada Stone Rivers", "Stone Rivers Ada"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_name_given_in_parts_outlasts_a_full_name(course, key, whole, order):
    participants = f"First name,Last name,{key}\nAda,Stone Rivers,ada@x.example\n"
    worksheet = f"Identifier,Full name,{key}\nParticipant 8,{whole},ada@x.example\n"
    for text in (participants, worksheet)[::order]:
        done = api.roster(Course(course), saved(course, text))
    assert [each[1:3] for each in students(course)] == [("Ada", "Stone Rivers")]
    assert bool(done.updated) == (order == -1) and len(done.flags) == 1


def test_another_full_name_is_pointed_out_and_counts_once_it_has_a_comma(course, typed):
    typed("roster", saved(course, "id,first,last\nada,Ada,Oak\nbo,,"))
    said = typed("roster", saved(course, "id,name\nada,Ada Oak Elm\nbo,Bo Birch"))
    assert "ada (Ada Oak Elm)" in " ".join(said.split()) and "Bo Birch" not in said
    assert [each[1:3] for each in students(course)] == [("Ada", "Oak"), ("Bo", "Birch")]
    typed("roster", saved(course, 'id,name\nada,"Oak Elm, Ada"'))
    assert students(course)[0][1:3] == ("Ada", "Oak Elm")


@pytest.mark.parametrize("half", ["Ada Mae,", ",Stone Rivers"])
@pytest.mark.parametrize("whole", ["Ada Mae Stone Rivers", '"Stone Rivers, Ada Mae"'])
def test_half_a_name_says_where_the_full_name_parts(tmp_path, half, whole):
    (person,) = read_roster(saved(tmp_path, f"id,first,last,name\nada,{half},{whole}")).people
    assert (person.first_name, person.last_name) == ("Ada Mae", "Stone Rivers")


def formatted(rows, value=None):
    """A made-up class list whose rows reach column XFD."""
    book, content = Workbook(), io.BytesIO()
    for row in (["id", "name"], ["ada", "Ada Oak", None, "A note with no header"]):
        book.active.append(row)
    for number in rows:
        book.active.cell(number, 16_384, value).number_format = "@"
    book.save(content)
    return content.getvalue()


def test_empty_cells_are_no_rows_or_columns(tmp_path):
    padded = "id,name\nada,Ada Oak" + "," * 16_383 + "\n,,," * 30_000
    for content in (padded, formatted([1, 2, 3, 50_000])):
        assert [each.name for each in read_roster(saved(tmp_path, content)).people] == ["Ada Oak"]
    for content in ("id" + ",a" * 2_000, formatted([2], "far")):
        with pytest.raises(Problem, match="2,000 columns"):
            read_roster(saved(tmp_path, content))


@pytest.mark.parametrize(("limit", "most"), [("MAX_SPANNED_CELLS", 10**6), ("MAX_ELEMENTS", 600)])
def test_a_workbook_with_too_many_empty_cells_is_refused(tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(f"readback.lms.tables.{limit}", most)
    assert read_roster(saved(tmp_path, formatted(range(3, 9)))).people
    with pytest.raises(Problem, match="too many cells"):
        read_roster(saved(tmp_path, formatted(range(3, 300))))


def test_a_column_and_an_encoding_can_be_named(tmp_path):
    path = saved(tmp_path, "Číslo;Name\n12;Jiří Dvořák\n".encode("cp1250"))
    (person,) = read_roster(path, "číslo", "cp1250").people
    assert (person.id, person.first_name, person.last_name) == ("12", "Jiří", "Dvořák")


def test_a_gradebook_locked_for_a_moment_is_waited_for(course, typed):
    other = sqlite3.connect(course / "gradebook.db", check_same_thread=False)
    other.execute("BEGIN EXCLUSIVE")
    threading.Timer(5.5, other.close).start()  # Longer than SQLite waits by itself.
    assert "2 new" in typed("roster", saved(course, CLEAN))


NAMES = st.text("abZëø =+-@,;\"'|", min_size=1, max_size=8).map(lambda name: f"{name.strip()}x")


@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=4))
def test_what_we_write_reads_back(tmp_path_factory, names):
    names = [pair for pair in names if not any(n[0] == "'" or "  " in n for n in pair)] or [
        ("a", "b")
    ]
    rows = [(f"0{number}", *pair) for number, pair in enumerate(names)]
    path = saved(tmp_path_factory.getbasetemp(), as_csv([("id", "first_name", "last_name"), *rows]))
    assert [astuple(each)[:3] for each in read_roster(path).people] == rows


def test_account_names():
    ids = ["007", "Ada", "zoë.oak@example.org", "x" * 40]
    assert list(map(account_name, ids)) == ["u007", "ada", "zoe.oak", "x" * 32]


@pytest.mark.slow
def test_a_roster_may_be_as_long_as_the_limit_and_no_longer(tmp_path):
    full = "Spring term\nid\n" + "".join(f"s{number}\n" for number in range(20_000))
    assert len(read_roster(saved(tmp_path, full)).people) == 20_000
    with pytest.raises(Problem, match="limit of 20,000"):
        read_roster(saved(tmp_path, full + "one-more\n"))
