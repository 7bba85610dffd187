"""The people in a class list: a plain one, or Canvas's or Moodle's."""

import re
import unicodedata
from dataclasses import astuple, dataclass
from pathlib import Path

from readback.errors import Problem
from readback.flags import Flag, flag
from readback.gradebook.people import (
    ASSISTANT,
    INSTRUCTOR,
    MANGLED,
    MAX_FIELD,
    STUDENT,
    Person,
    id_problem,
    squash,
)
from readback.lms import canvas, moodle
from readback.lms.tables import MAX_ROWS, Table, read_table
from readback.text import printable

# Headers without case, spaces or punctuation. Where several are present, the first counts.
HEADERS = {
    "id": "username login loginid sisloginid netid studentid studentnumber studentno userid "
    "sisuserid id idnumber",
    "first_name": "firstname givenname forename first",
    "last_name": "lastname surname familyname last",
    "name": "fullname studentname name student",
    "email": "email emailaddress mail studentemail",
    "lms_user_id": "lmsuserid canvasuserid",
    "role": "role roles",
    "section": "section sections group groups",
}
ROLES = {
    STUDENT: " student learner studentenrollment",
    ASSISTANT: "ta assistant teachingassistant noneditingteacher grader tutor taenrollment",
    INSTRUCTOR: "instructor teacher editingteacher lecturer teacherenrollment",
}
_TOTALS = {"total", "totals", "sum", "count", "average"}


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    remarks: list[Flag]


def read_roster(path: Path, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """Everyone in the file, once each. Any bad row refuses the whole file."""
    known = {name for names in HEADERS.values() for name in names.split()}
    known -= {*HEADERS["section"].split()}  # A title above the table often has such a word.
    known |= {squash(id_column)} if id_column else set()
    table = read_table(path, lambda cells: len(known & set(map(squash, cells))), encoding)
    if canvas.is_gradebook(table.header):
        table = canvas.people_only(table)
    columns = _columns(path, table, id_column)
    people: dict[str, tuple[int, Person]] = {}
    problems = []
    for number, cells in table.rows:
        try:
            person = _person(cells, columns, len(table.header))
            key = (person.id or person.email).casefold()
            first, earlier = people.get(key, (number, person))
            people[key] = first, _merged(earlier, person, first)
        except ValueError as error:
            problems.append(printable(f"row {number}: {error}"))
    if problems:
        more = f"; and {len(problems) - 5} more" * (len(problems) > 5)
        raise Problem(f"{path}, {'; '.join(problems[:5])}{more}. Nothing was imported.")
    if len(people) > MAX_ROWS:
        raise Problem(f"{path} is over the limit of {MAX_ROWS:,} people. Nothing was imported.")
    if not people:
        raise Problem(f"{path} has a header but nobody under it.")
    source = printable(table.header[columns.get("id", columns.get("email", 0))])
    remarks = [flag("id-column", column=source), table.remark]
    return Roster([person for _, person in people.values()], list(filter(None, remarks)))


def _columns(path: Path, table: Table, id_column: str | None) -> dict[str, int]:
    names = list(map(squash, table.header))
    wanted = {field: spellings.split() for field, spellings in HEADERS.items()}
    wanted["lms_user_id"] += ["id"] * canvas.is_gradebook(table.header)
    if id_column:
        if squash(id_column) not in names:
            raise Problem(f"{path} has no column {id_column!r}. Check its header row.")
        wanted["id"] = [squash(id_column)]
    filled = {at for _, cells in table.rows for at, cell in enumerate(cells) if cell}
    columns = {}
    for field, spellings in wanted.items():
        found = [at for each in spellings for at, name in enumerate(names) if name == each]
        found = [at for at in found if at in filled or not table.rows]
        if len(found) > 1 and names[found[0]] == names[found[1]] and field != "section":
            raise Problem(f"{path} has two columns called {table.header[found[0]]!r}. Remove one.")
        if found:
            columns[field] = found[0]
    if "id" in columns and "email" in columns and names[columns["id"]] == moodle.OPTIONAL_ID:
        numbers = (cells[columns["id"] :][:1] for _, cells in table.rows)
        if not id_column and not all(map(any, numbers)):
            del columns["id"]
    if not {"id", "email"} & columns.keys():
        raise Problem(
            f"{path} has no column of ids or email addresses. Give it a header row such as "
            "id,first_name,last_name,email, or name the column with --id-column."
        )
    return columns


def _person(cells: list[str], columns: dict[str, int], width: int) -> Person:
    if any(cells[width:]):
        raise ValueError("it has more cells than the header; put quotes around a name with a comma")
    given = {field: cells[at] if at < len(cells) else "" for field, at in columns.items()}
    section = " ".join(printable(given.pop("section", "")).split())[:MAX_FIELD]
    for text in given.values():
        if len(text) > MAX_FIELD:
            raise ValueError(f"{text[:30]!r}… is longer than {MAX_FIELD} characters")
        if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
            raise ValueError(f"{text[:30]!r} has a line break or a control character in it")
    name, role = given.pop("name", ""), squash(typed_role := given.pop("role", ""))
    halves = [field for field in ("first_name", "last_name") if given.get(field)]
    if name and len(halves) == 1 and given[halves[0]] not in re.split("[ ,]+", name):
        given["last_name" if halves == ["first_name"] else "first_name"] = name
    elif name and len(halves) < 2:
        last, comma, first = name.rpartition(",")
        if not comma or squash(first) in ("jr", "sr", "ii", "iii"):
            first, _, last = name.replace(", ", ",").rpartition(" ")
        given |= {"first_name": first.strip(), "last_name": re.sub(", ?", ", ", last.strip())}
    roles = [each for each, spellings in ROLES.items() if role in spellings.split(" ")]
    if not roles:
        raise ValueError(f"the role {typed_role!r} is not student, ta or instructor")
    for field in given.keys() & {"id", "lms_user_id"}:
        given[field] = unicodedata.normalize("NFKC", given[field])
    person = Person(**given, role=roles[0], section=section)
    if {squash(person.id), squash(person.name)} & _TOTALS and "@" not in person.email:
        raise ValueError("it looks like a total, not a student; remove it")
    if re.fullmatch(MANGLED, person.lms_user_id):
        raise ValueError(f"the id {person.lms_user_id!r} {id_problem(person.lms_user_id)}")
    if person.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", person.email):
        raise ValueError(f"{person.email!r} is not an email address; have the columns shifted?")
    if not (person.id if "id" in columns else person.email):
        raise ValueError(f"it has no {'id' if 'id' in columns else 'email address'}")
    if person.id and (problem := id_problem(person.id)):
        raise ValueError(f"the id {person.id!r} {problem}")
    return person


def _merged(earlier: Person, later: Person, first_row: int) -> Person:
    """One person from two rows with the same id, if the rows do not disagree."""
    pairs = list(zip(astuple(earlier), astuple(later), strict=True))
    if any(a and b and a.casefold() != b.casefold() for a, b in pairs[:-1]):  # Sections may.
        raise ValueError(f"{later.id or later.email!r} is in row {first_row} with other details")
    return Person(*(a or b for a, b in pairs))
