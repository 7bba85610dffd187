"""Canvas's files: its zip of submissions, its gradebook, and what it takes back."""

import re
from collections.abc import Sequence
from dataclasses import replace

import nbformat

from readback.files import zipped
from readback.gradebook.people import Person, squash
from readback.lms import folder
from readback.lms.grades import Column, Grades
from readback.lms.handins import DATE, HandIn, OwnedFile
from readback.lms.spreadsheets import Cell, Rows
from readback.lms.tables import Table
from readback.submissions.origin import Origin

NAME = "Canvas"
HOW_TO_RETURN = "On the assignment's page in Canvas, choose Re-Upload Submissions."
FOR_NAMESAKES = "Import Canvas's gradebook as the roster"
_TEXT = (".py", ".txt", ".md")
_CANVAS = re.compile(
    r"(?P<who>[-\w\x80-\U0010ffff]*?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<key>anon_[A-Za-z0-9]+)_\d+_(?P<file>.+)")


def placed(parts: list[str]) -> OwnedFile | None:
    first, *rest = parts
    if rest:
        return None
    if found := _ANONYMOUS.fullmatch(first):
        return HandIn("canvas", "Anonymous", found["key"]), found["file"]
    if found := _from_canvas(first):
        hand_in = HandIn("canvas", found["who"], found["key"], bool(found["late"]))
        return hand_in, found["file"] or first
    return None


def upload_number(name: str) -> int:
    """Canvas numbers files in the order that they were uploaded. Any other name gives 0."""
    found = _from_canvas(name)
    return int(found["upload"] or 0) if found else 0


def _from_canvas(name: str) -> re.Match[str] | None:
    """`ada_2027_12_01.ipynb` has the shape of one of Canvas's names, but is not one."""
    found = _CANVAS.fullmatch(name)
    return None if found is None or re.match(DATE, name[found.start("key") :]) else found


def is_anonymous(hand_in: HandIn) -> bool:
    return hand_in.key.startswith("anon_")


def is_older(hand_in: HandIn, held: Origin | None) -> bool:
    newest = max(map(upload_number, hand_in.file_names))
    return held is not None and held.system == "canvas" and 0 < newest < upload_number(held.name)


def has_upload(hand_in: HandIn, held: Origin) -> bool:
    numbers = {*map(upload_number, hand_in.file_names)} - {0}
    return held.system == "canvas" and upload_number(held.name) in numbers


def new_id(hand_in: HandIn) -> str:
    return f"{hand_in.who}-{hand_in.key}".lstrip("-")


def return_name(hand_in: HandIn) -> str:
    """Feedback goes back under the name of one of the student's files: a notebook, if any."""
    kinds = (".ipynb", ".zip", _TEXT)
    return min(hand_in.file_names, key=lambda name: [not name.lower().endswith(k) for k in kinds])


def feedback_files(name: str, pages: dict[str, bytes]) -> dict[str, bytes]:
    """Canvas attaches the file under the name of the student's own, so it must be of that kind."""
    if name.lower().endswith(".zip"):
        return {name: zipped(folder.feedback_files("feedback", pages))}
    texts = [page.decode() for page in pages.values()]
    texts = [*map(_as_text, texts)] if name.lower().endswith(_TEXT) else texts
    text = _as_notebook(texts) if name.lower().endswith(".ipynb") else "".join(texts)
    return {name: text.encode()}


def _as_text(page: str) -> str:
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(page, "html.parser")
    for unwanted in soup.select("head, pre.file"):
        unwanted.decompose()
    return re.sub(r"\n{3,}", "\n\n", soup.get_text()).strip() + "\n"


def _as_notebook(pages: list[str]) -> str:
    bodies = [
        re.sub(r"(?s)\A.*?(<style>.*?</style>).*?<body>|</body>.*", r"\1", page) for page in pages
    ]
    outputs = [nbformat.v4.new_output("display_data", {"text/html": body}) for body in bodies]
    cell = nbformat.v4.new_code_cell("# Your feedback. There is nothing to run.", outputs=outputs)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata=kernel)))


def is_gradebook(header: Sequence[str]) -> bool:
    return {"id", "sisloginid", "section"} <= set(map(squash, header))


def is_test_student(name: str) -> bool:
    return squash(name) in ("studenttest", "teststudent")


def people_only(table: Table) -> Table:
    """Canvas adds rows for posting policy and points, and a test student.

    That one has no SIS id. Its name is in the site's language, and its login is a hash or hidden.
    """
    names = list(map(squash, table.header))

    def is_person(cells: list[str]) -> bool:
        row = dict(zip(names, cells, strict=False))
        login = row.get("sisloginid", "")
        name = row.get("student") or row.get("lastname", "") + row.get("firstname", "")
        test = re.fullmatch("[0-9a-f]{40}", login) or is_test_student(name)
        return bool(row.get("sisuserid") or ((row.get("id") or login) and not test))

    return replace(table, rows=[row for row in table.rows if is_person(row[1])])


def importable(grades: Grades) -> list[Person]:
    return grades.people


def grade_cell(column: Column, student: str) -> Cell:
    """Canvas takes its own late penalty from what it imports, so that is left for it to take."""
    status, score = column.statuses[student], column.score(student)
    if status.state == "excused":
        return "EX"
    if score is not None and status.by_canvas:
        return score + column.scale * status.penalty
    return score


def grade_rows(people: list[Person], columns: list[Column]) -> Rows:
    """Canvas needs these five columns first. It goes by ID, and failing that by login or name."""
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(c.chapter for c in columns)],
        ["    Points Possible", "", "", "", "", *(each.points for each in columns)],
        *(
            [
                ", ".join(filter(None, [p.last_name, p.first_name])) or p.id,
                *(p.lms_user_id, "", p.id, p.section),
                *(grade_cell(each, p.id) for each in columns),
            ]
            for p in people
        ),
    ]
