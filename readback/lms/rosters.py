"""The people in a class list: a plain one, or Canvas's or Moodle's."""

import re
import unicodedata
from collections.abc import Mapping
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
    Guessed,
    Person,
    id_problem,
    squash,
)
from readback.lms import canvas, moodle
from readback.lms.languages import in_english, is_participant
from readback.lms.tables import MAX_ROWS, Table, read_table
from readback.remedies import advice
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


def read_roster(
    path: Path,
    id_column: str | None = None,
    encoding: str | None = None,
    named: Mapping[str, str] | None = None,
) -> Roster:
    """Everyone in the file, once each. Any bad row refuses the whole file.

    `named` has the headers that the user gave for fields.
    """
    named = {**(named or {}), **({"id": id_column} if id_column else {})}
    if wrong := [field for field, header in named.items() if field not in HEADERS or not header]:
        raise Problem(
            f"{wrong[0]!r} is not FIELD=HEADER, with one of these fields: {', '.join(HEADERS)}."
        )
    known = {name for names in HEADERS.values() for name in names.split()}
    known -= {*HEADERS["section"].split()}  # A title above the table often has such a word.
    known |= set(map(squash, named.values()))
    table = read_table(
        path, lambda cells: len(known & {*map(squash, cells), *in_english(cells)}), encoding
    )
    if canvas.is_gradebook(table.header):
        table = canvas.people_only(table)
    columns = _columns(path, table, named)
    people: dict[str, tuple[int, Person]] = {}
    problems = []
    for number, cells in table.rows:
        try:
            person = _person(cells, columns, len(table.header))
            key = (person.id or person.email or f"/{person.lms_user_id}").casefold()
            first, earlier = people.get(key, (number, person))
            people[key] = first, _merged(earlier, person, first)
        except ValueError as error:
            problems.append(printable(f"row {number}: {error}"))
    if problems:
        more = f"; and {len(problems) - 5} more" if len(problems) > 5 else ""
        raise Problem(f"{path}, {'; '.join(problems[:5])}{more}. Nothing was imported.")
    if len(people) > MAX_ROWS:
        raise Problem(f"{path} is over the limit of {MAX_ROWS:,} people. Nothing was imported.")
    if not people:
        raise Problem(f"{path} has a header but nobody under it.")
    source = printable(table.header[columns.get("id", columns.get("email", 0))])
    remarks = [flag("id-column", column=source), table.remark]
    unread = any(name for at, name in enumerate(table.header) if at not in columns.values())
    if unread and not {"name", "first_name", "last_name"} & columns.keys():
        remarks.append(flag("no-names"))
    return Roster([person for _, person in people.values()], list(filter(None, remarks)))


def _columns(path: Path, table: Table, named: Mapping[str, str]) -> dict[str, int]:
    names = in_english(table.header)
    wanted = {field: spellings.split() for field, spellings in HEADERS.items()}
    if canvas.is_gradebook(table.header):
        wanted["lms_user_id"].append("id")
    for field, header in named.items():
        if not (places := [at for at, h in enumerate(table.header) if squash(h) == squash(header)]):
            raise Problem(f"{path} has no column {header!r}. Check its header row.")
        wanted[field] = [f"={field}"]
        names = [f"={field}" if at in places else name for at, name in enumerate(names)]
    # A worksheet's "Participant 31" is no id: the number holds for one assignment.
    filled = {
        at
        for _, cells in table.rows
        for at, cell in enumerate(cells)
        if cell and not (names[at:][:1] == ["id"] and "fullname" in names and is_participant(cell))
    }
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
        if not all(map(any, numbers)):
            del columns["id"]
    if not {"id", "email"} & columns.keys():
        how = "Give it a header row such as id,first_name,last_name,email."
        cause = f"{path} has no column of ids or email addresses. {how}"
        raise Problem(advice(cause, "id-column"))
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
    if name:
        halves = _halves(name, given.get("first_name", ""), given.get("last_name", ""))
        given["first_name"], given["last_name"] = halves
    roles = [each for each, spellings in ROLES.items() if role in spellings.split(" ")]
    if not roles:
        raise ValueError(f"the role {typed_role!r} is not student, ta or instructor")
    for field in given.keys() & {"id", "lms_user_id"}:
        given[field] = unicodedata.normalize("NFKC", given[field])
    if "lms_user_id" in given:  # pandas adds a point to a column that has a gap, as Canvas's has.
        given["lms_user_id"] = re.sub(r"[.,]00?$", "", given["lms_user_id"])
    person = Person(**given, role=roles[0], section=section)
    if {squash(person.id), squash(person.name)} & _TOTALS and "@" not in person.email:
        raise ValueError("it looks like a total, not a student; remove it")
    if re.fullmatch(MANGLED, person.lms_user_id):
        raise ValueError(f"the id {person.lms_user_id!r} {id_problem(person.lms_user_id)}")
    if person.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", person.email):
        raise ValueError(f"{person.email!r} is not an email address; have the columns shifted?")
    if not (person.lms_user_id or (person.id if "id" in columns else person.email)):
        raise ValueError(f"it has no {'id' if 'id' in columns else 'email address'}")
    if person.id and (problem := _login_problem(person)):
        raise ValueError(f"the id {person.id!r} {problem}")
    return person


def _halves(name: str, first: str, last: str) -> tuple[str, str]:
    """The first and last name. Whichever of them is missing is taken from the full `name`."""
    if half := first or last:
        rest = re.sub(rf"^{re.escape(half)}[ ,]+|[ ,]+{re.escape(half)}$", "", name, count=1)
        rest = "" if rest == half else rest
        return first or rest, last or rest
    last, comma, first = name.rpartition(",")
    if comma and squash(first) not in ("jr", "sr", "ii", "iii"):
        return first.strip(), re.sub(", ?", ", ", last.strip())
    first, _, last = name.replace(", ", ",").rpartition(" ")
    return Guessed(first.strip()), Guessed(re.sub(", ?", ", ", last.strip()))


def _login_problem(person: Person) -> str:
    """Canvas takes any text as a login. In other lists, only `'` and `+` are likely to be meant."""
    if re.fullmatch(MANGLED, person.id):
        return id_problem(person.id)
    return "" if person.lms_user_id else id_problem(re.sub("['’+]", "-", person.id))


def _merged(earlier: Person, later: Person, first_row: int) -> Person:
    """One person from two rows with the same id, if the rows do not disagree."""
    pairs = list(zip(astuple(earlier), astuple(later), strict=True))
    if any(a and b and a.casefold() != b.casefold() for a, b in pairs[:-1]):  # Sections may.
        raise ValueError(f"{later.id or later.email!r} is in row {first_row} with other details")
    return Person(*(a or b for a, b in pairs))
