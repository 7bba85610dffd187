"""`readback marks export` and `marks import`."""

import csv
import io

import pytest
from openpyxl import load_workbook

from readback import api, messages
from readback.lms.spreadsheets import as_csv, as_xlsx
from tests.support import routes
from tests.support.courses import readback
from tests.support.desk import HOSTILE, answers, scores, tick

COMMENT = "- Two  spaces, “quotes” ✓\n\n    and; code"


def rows_in(path):
    rows = csv.DictReader(io.StringIO(path.read_text("utf-8-sig"), newline=""))
    return {row["student"]: row for row in rows}


def save(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, [*rows["ada"]][::-1], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(sorted(rows.values(), key=lambda row: row["answer"]))


@pytest.fixture
def sheet(root, course):
    tick(course, "ada", 1, adjust=1 / 3, comment=COMMENT)
    return api.export_marks(course, 1, root / "marks.csv").path


@pytest.mark.parametrize("how", [("utf-8", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_only_what_was_changed_is_imported_however_it_was_saved(root, course, sheet, how):
    routes.mark(root, "di", 3, "Marked elsewhere since.")
    save(sheet, rows := rows_in(sheet), *how)
    before = (root / "gradebook.db").read_bytes()
    assert api.import_marks(course, 1, sheet, "Sam").changed == 0
    assert (root / "gradebook.db").read_bytes() == before

    rows["ada"]["mark"], rows["bo"]["mark"], rows["cy"]["comment"] = "2", "1,5", "Café?"
    save(sheet, rows, *how)
    assert [api.import_marks(course, 1, sheet, "Sam").changed for _ in range(2)] == [3, 0]
    now = answers(course)
    assert scores(course) == {"ada": 2, "bo": 1.5, "di": 3} and now["bo"].held.by == "Sam"
    assert (now["ada"].held.comment, now["cy"].held.comment) == (COMMENT, "Café?")
    assert now["cy"].state == "to mark"


def test_a_mark_may_have_an_exponent_or_full_width_digits(course, sheet):
    rows = rows_in(sheet)
    rows["ada"]["mark"], rows["bo"]["mark"] = "2.50E+00", "１．５"
    save(sheet, rows)
    api.import_marks(course, 1, sheet, "Sam")
    assert scores(course) == {"ada": 2.5, "bo": 1.5}


@pytest.mark.parametrize("points", ["kept", "deleted"])
def test_a_mark_is_refused_once_the_question_is_worth_more(root, course, sheet, points):
    rows = rows_in(sheet)
    rows["bo"]["mark"] = "3"
    save(
        sheet,
        {who: {**row, "points": row["points"] * (points == "kept")} for who, row in rows.items()},
    )
    routes.set_points(root, "explain", 6)
    api.release(course, 1)
    with pytest.raises(api.Problem, match="is now worth 6"):
        api.import_marks(course, 1, sheet, "Sam")


def test_a_row_that_was_changed_back_is_named(course, sheet):
    rows = rows_in(sheet)
    save(sheet, {**rows, "ada": {**rows["ada"], "mark": "3"}})
    assert not api.import_marks(course, 1, sheet, "Sam").outdated
    save(sheet, rows)
    (number,) = (done := api.import_marks(course, 1, sheet, "Sam")).outdated
    assert [*rows_in(sheet)][number - 2] == "ada"
    assert f"stays: {number}." in messages.marks_imported(done)[1]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_comment_is_imported_as_it_was_typed(root, course, sheet, suffix):
    typed = {
        "ada": COMMENT.replace("    and", "        and"),
        "bo": "    for  turn in chat:\n    \tsend(turn)\n\nSee?",
        "cy": "- Try:\n\n      x = 1",
    }
    rows = rows_in(api.export_marks(course, 1, sheet).path)
    table = [
        [*rows["ada"]],
        *([*{**r, "comment": typed.get(s, "")}.values()] for s, r in rows.items()),
    ]
    written = as_csv(table) if suffix == ".csv" else as_xlsx(table, [])
    (path := root / f"typed{suffix}").write_bytes(written)
    assert [api.import_marks(course, 1, path, "Sam").changed for _ in range(2)] == [3, 0]
    assert {s: a.held.comment for s, a in answers(course).items() if a.held.comment} == typed


def test_every_bad_row_is_named_and_nothing_is_applied(root, course, sheet):
    rows = rows_in(sheet)
    routes.mark(root, "bo", 1)
    for student, mark in {"ada": "", "bo": "2", "cy": "3.5", "di": "two", "eve": "1"}.items():
        rows[student]["mark"] = mark
    rows["flo"] |= {"key": "", "mark": "0"}
    save(sheet, rows)
    with pytest.raises(api.Problem) as refused:
        api.import_marks(course, 1, sheet, "Sam")
    for words in ("is empty", "bo's answer or mark changed", "3.5 must be 0 to 3", "'two'", "key"):
        assert words in str(refused.value)
    assert str(refused.value).count("\nrow ") == 5 and "eve" not in scores(course)


def with_rows(sheet, *added):
    """Bo gets 2, and these rows go under the answers."""
    rows = rows_in(sheet)
    rows["bo"]["mark"] = "2"
    header = [*rows["bo"]]
    table = [header, *([row.get(name) for name in header] for row in (*rows.values(), *added))]
    sheet.write_bytes(as_csv(table))
    return sheet


def test_rows_of_totals_are_passed_over(course, sheet):
    totals = [
        {"question": "Total", "points": 18, "mark": 2.33},
        {"answer": "Class average:", "mark": "#DIV/0!", "comment": "Checked by Sam"},
        {"key": "SUM", "mark": 2.33},
        {"mark": 2.33, "comment": "Grand Total"},
        {"question": "explain", "student": "Average", "mark": 1.17},
        {"student": "ada Total", "mark": 0.33, "key": 1},
        {"state": "Max", "mark": 2},
        {"question": "合計", "mark": 2.33},
    ]
    done = api.import_marks(course, 1, with_rows(sheet, *totals), "Sam")
    assert (done.changed, done.answers, scores(course)["bo"]) == (1, 6, 2)


def test_a_mark_that_may_be_an_answers_is_never_taken_for_a_total(course, sheet):
    strays = [
        {},
        {"comment": "Your sum is wrong"},
        {"student": "cy", "comment": "Average"},
        {"question": "explain", "answer": "The total"},
        {"question": "explain", "answer": "sum"},
        {"question": "explain", "student": "Max"},
        {"state": "to mark", "answer": "Total"},
        {"key": "k2-cut", "comment": "Average"},
        {"question": "Total", "student": "cy", "state": "to mark"},
    ]
    with pytest.raises(api.Problem, match="write Total") as refused:
        api.import_marks(course, 1, with_rows(sheet, *({**s, "mark": 1} for s in strays)), "Sam")
    assert str(refused.value).count("\nrow ") == len(strays) and "bo" not in scores(course)


def test_a_file_that_is_no_mark_sheet_is_refused(root, course, sheet):
    with pytest.raises(api.Problem, match="needs one column called key"):
        api.import_marks(course, 1, root / "roster.csv", "Sam")
    sheet.write_text(sheet.read_text("utf-8").replace(",k2-", ",k3-"), "utf-8")
    with pytest.raises(api.Problem, match="later Readback"):
        api.import_marks(course, 1, sheet, "Sam")


def test_answers_stay_text_and_a_marked_file_is_kept(root, course, sheet):
    assert rows_in(sheet)["di"]["answer"] == f"'{HOSTILE}"
    sheet.write_text("Half an hour's marking")
    assert api.export_marks(course, 1, sheet, names=False).kept.read_text().startswith("Half")
    assert [*rows_in(sheet)] == [""]


@pytest.mark.slow
def test_the_commands_with_a_workbook(root, course, sheet):
    assert "6 answers" in readback(root, "marks", "export", "1", "--to", "m.xlsx").stdout
    book = load_workbook(root / "m.xlsx")
    (row,) = (each for each in book.active.iter_rows() if each[1].value == "di")
    assert (row[3].value, row[3].data_type) == (HOSTILE, "s")
    row[5].value = 0.5
    book.save(root / "m.xlsx")
    assert "1 of 6 rows" in readback(root, "marks", "import", "1", "m.xlsx").stdout
    assert scores(course) == {"ada": 1.3333, "di": 0.5}
