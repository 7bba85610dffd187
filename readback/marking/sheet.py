"""`readback marks export` and `import`: written answers and their marks, through a spreadsheet.

A row's `key` names the grade. It holds the mark and the question's points at the time, and hashes
of the answer and the comment. It begins with its version, `k2`. `k1` has no points, so the sheet's
`points` column stands in.
"""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.gradebook.people import squash
from readback.lms.spreadsheets import Cell, as_csv, as_xlsx
from readback.lms.tables import as_typed, read_table, tidy
from readback.marking.marks import MAX_COMMENT, Mark, mark
from readback.marking.questions import Answer, Pile, Seen, pile, questions
from readback.submissions.intake import keep_earlier
from readback.text import printable

WIDTHS = {"question": 12, "student": 14, "state": 10, "answer": 80, "points": 7, "mark": 7}
WIDTHS |= {"comment": 45, "key": 12}
NEEDED = ("key", "mark", "comment")
MAX_ANSWER = 30_000
MAX_NAMED = 20
VERSION = 2
_KEY = re.compile(r"k(\d+)-(\w{32})-(\w{8})-(\w{8})-([\d.]*)(?:-([\d.]+))?")
"""The format's version; whose answer it is; its version; and its comment, mark and worth then."""
_TOTAL = (
    "total|totals|subtotal|sum|average|avg|mean|median|count|stdev|maximum|minimum|summe|gesamt|"
    "gesamtergebnis|mittelwert|durchschnitt|somme|moyenne|suma|promedio|media|soma|média|totale|"
    "totaal|gemiddelde|summa|итого|сумма|среднее|合計|合计|总计|平均|平均值|합계|평균"
)


@dataclass(frozen=True)
class MarkSheet:
    """`kept` is where a different file that was at `path` has gone.

    `outdated` are the rows that were left as exported, though the gradebook now says otherwise.
    """

    path: Path
    answers: int
    changed: int = 0
    kept: Path | None = None
    outdated: list[int] = field(default_factory=list)


def export_marks(
    course: Course, chapter: str | int, to: Path | str, *, names: bool = True
) -> MarkSheet:
    """A row for each answer that is marked by hand, in a .csv or .xlsx file."""
    path = Path(to).expanduser()
    if path.suffix.lower() not in (".csv", ".xlsx") or path.is_dir():
        raise Problem(f"{path} is not the name of a spreadsheet. End it with .csv or .xlsx")
    rows: list[list[Cell]] = []
    for each, answer in _answers(course, chapter).values():
        held, text = answer.held, answer.text
        score = None if held.score is None else round(held.score, 2)
        key = f"k{VERSION}-{held.key}-{answer.seen.version}-{_digest(held.comment)}-{_shown(score)}"
        key += f"-{each.rubric.worth:f}".rstrip("0").rstrip(".")
        remarks = {
            "[Cut short. The desk has the rest.]": text[MAX_ANSWER:],
            "[A picture, which the desk shows.]": answer.pictures,
            "[A task. The desk shows the whole notebook.]": each.question.is_task,
            "[It is not certain that this is the answer. The desk shows more.]": answer.is_unsure,
            f"[{answer.refusal}]": answer.refusal,
        }
        text = "\n".join(filter(None, [text[:MAX_ANSWER], *(r for r in remarks if remarks[r])]))
        who = [each.question.id, held.student if names else "", answer.state]
        rows.append([*who, text, each.rubric.worth, score, held.comment, key])
    table: list[list[Cell]] = [[*WIDTHS], *rows]
    content = as_csv(table) if path.suffix.lower() == ".csv" else as_xlsx(table, WIDTHS.values())
    kept = keep_earlier(path, content)
    replace_file(path, content)
    return MarkSheet(path, len(rows), kept=kept)


def import_marks(
    course: Course, chapter: str | int, file: Path | str, by: str, *, encoding: str | None = None
) -> MarkSheet:
    """Take in the marks and comments that were changed in the file: all of them, or none."""
    path = Path(file).expanduser()
    table = read_table(path, lambda cells: len({*NEEDED} & {*map(squash, cells)}), encoding)
    header = [*map(squash, table.header)]
    if wrong := [name for name in NEEDED if header.count(name) != 1]:
        raise Problem(f"{path} needs one column called {wrong[0]}, as `marks export` writes it.")
    known, faults, outdated = _answers(course, chapter), [], []
    changes: dict[Seen, tuple[int, Mark]] = {}
    names = {
        "question": {squash(each.question.id) for each, _ in known.values()},
        "student": {squash(answer.held.student) for _, answer in known.values()},
    }
    rows = [row for row in table.rows if not _is_total(header, row[1], names)]
    for number, cells in rows:
        row = dict(zip(header, cells, strict=False))
        row["comment"] = dict(zip(header, map(as_typed, cells), strict=False)).get("comment", "")
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header")
            if change := _change(known, *(row.get(name, "") for name in (*NEEDED, "points"))):
                first, given = changes.setdefault(change[0], (number, change[1]))
                if given != change[1]:
                    raise ValueError(f"row {first} marks the same answer otherwise")
            elif _is_outdated(known, row.get("key", ""), row.get("mark", ""), row["comment"]):
                outdated.append(number)
        except ValueError as error:
            faults.append(printable(f"row {number}: {error}"))
    if not any(key in known for _, cells in table.rows for c in cells for key in c.split("-")[1:2]):
        faults = faults or ["It has no answer from this chapter."]
    if faults:
        more = [f"and {len(faults) - MAX_NAMED} more"] * (len(faults) > MAX_NAMED)
        raise Problem("\n".join([f"Nothing was imported from {path}.", *faults[:MAX_NAMED], *more]))
    if changes:
        mark(course, [(seen, given) for seen, (_, given) in changes.items()], by)
    return MarkSheet(path, len(rows), len(changes), outdated=outdated)


def _answers(course: Course, chapter: str | int) -> dict[str, tuple[Pile, Answer]]:
    piles = [pile(course, each) for each in questions(course, chapter)]
    if not (found := {answer.key: (each, answer) for each in piles for answer in each.answers}):
        raise Problem(f"{course.assignment(chapter)} has no graded answers to mark by hand.")
    return found


def _is_total(header: list[str], cells: list[str], names: dict[str, set[str]]) -> bool:
    """Whether a row has a label such as Total, and no sign of being one student's answer.

    An answer, a comment or an added column may say anything, so a label must stand alone there.
    """
    row = dict(zip(header, cells, strict=False))
    if (
        any(re.match(r"k\d+-", cell) for cell in cells)
        or squash(row.get("student", "")) in names["student"]
        or row.get("state") in ("to mark", "blank", "changed", "marked")
    ):
        return False
    word = f"({_TOTAL}|max|min)"
    if squash(row.get("question", "")) in names["question"]:  # Here, Max would be a student.
        beside = (squash(row.get(name, "")) for name in ("student", "state", "points"))
        is_bare = not (row.get("answer") or row.get("comment"))
        return is_bare and any(re.fullmatch(_TOTAL, each) for each in beside)
    short = " ".join(row.get(name, "") for name in ("question", "student", "state", "key"))
    return any(re.fullmatch(word, squash(each)) for each in short.split()) or any(
        re.fullmatch(f"(grand|class)?{word}(marks?|points|score)?", squash(cell)) for cell in cells
    )


def _change(
    known: dict[str, tuple[Pile, Answer]], key: str, typed: str, comment: str, points: str
) -> tuple[Seen, Mark] | None:
    """None for a row that is as it was exported, or that says what the gradebook does."""
    if not (parts := _KEY.fullmatch(key)):
        if key or typed or comment:
            raise ValueError(
                "its key is missing or was edited; export again, or if the row is a total, write "
                "Total in its first cell"
            )
        return None
    if int(parts[1]) > VERSION:
        raise ValueError("it is from a later Readback; upgrade this one")
    score = _number(typed)
    marked, commented = _shown(score) != parts[5], _digest(comment) != parts[4]
    if parts[2] not in known:
        if marked or commented:
            raise ValueError("it is for another chapter, or a student who is dropped or excused")
        return None
    each, answer = known[parts[2]]
    held = answer.held
    commented &= not _says(comment, held.comment)
    if parts[3] == answer.seen.version and _says(comment, held.comment):
        commented = _indents(comment) != _indents(held.comment)
    marked &= _shown(score) != _shown(held.score) or held.waiting
    if not (marked or commented):
        return None
    if parts[3] != answer.seen.version:
        raise ValueError(f"{held.student}'s answer or mark changed after the export; export again")
    if marked and _shown(_number(parts[6] or points)) not in ("", _shown(each.rubric.worth)):
        raise ValueError(f"the question is now worth {each.rubric.worth:g}; export again")
    if marked and (score is None or not 0 <= score <= each.rubric.worth):
        raise ValueError(f"the mark {typed or 'is empty, and'} must be 0 to {each.rubric.worth:g}")
    if commented and len(comment) > MAX_COMMENT:
        raise ValueError(f"its comment is over the limit of {MAX_COMMENT:,} characters")
    if commented and "\0" in comment:
        raise ValueError("its comment has a NUL character in it")
    given = Mark(adjust=score if marked else None, comment=comment if commented else None)
    return answer.seen, given


def _is_outdated(known: dict[str, tuple[Pile, Answer]], key: str, typed: str, comment: str) -> bool:
    """Of a row that changes nothing: whether the gradebook says otherwise than it does."""
    if not (parts := _KEY.fullmatch(key)) or parts[2] not in known:
        return False
    held = known[parts[2]][1].held
    return _shown(_number(typed)) != _shown(held.score) or not _says(comment, held.comment)


def _number(typed: str) -> float | None:
    typed = typed.replace("．", ".")  # Typed with full-width digits, which `float` takes.
    if typed and not re.fullmatch(r"-?(\d+[.,]?\d*|[.,]\d+)([Ee][+-]?\d\d?)?", typed):
        raise ValueError(f"{typed[:30]!r} is not a number")
    return float(typed.replace(",", ".")) if typed else None


def _says(typed: str, held: str) -> bool:
    """A spreadsheet that saves in Windows-1252 turns what that lacks into question marks."""
    return _digest(typed) in map(_digest, (held, held.encode("cp1252", "replace").decode("cp1252")))


def _indents(text: str) -> list[str]:
    """Of the lines after the first, which a spreadsheet may have padded."""
    return re.findall(r"\n([ \t]*)\S", text.strip())


def _shown(score: float | None) -> str:
    return "" if score is None else f"{round(score, 2):g}"


def _digest(text: str) -> str:
    """Of what survives a spreadsheet: no spacing, control characters or guarding apostrophe."""
    kept = re.sub(r"[\s\x00-\x1f]|_x000D_", "", tidy(text)).lstrip("'")
    return hashlib.sha256(kept.encode("utf-8", "replace")).hexdigest()[:8]
