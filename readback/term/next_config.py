"""Next term's nbgrader_config.py: this term's, less whatever is about its class or its places."""

import ast
import io
import re
import tokenize
from importlib.util import decode_source
from pathlib import Path

from readback.course.config import CONFIG
from readback.course.folder import STEPS, Course
from readback.term.mentions import Mentions

THIS_TERMS = {
    *("extensions", "student_id", "student_id_exclude", "db_students", "db_assignments"),
    *("canvas_course", "canvas_assignments", "db_url", "course_id"),
}


def next_config(course: Course, course_id: str, mentions: Mentions) -> tuple[str, list[int]]:
    """Also returns the number of the first line of each statement that was taken out."""
    text = decode_source((course.root / CONFIG).read_bytes())
    lines: list[str] = text.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT and _tells(token.string, mentions):
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    folders = {n: Path(getattr(course.directory, n)) for n in (f"{s}_directory" for s in STEPS)}
    unwanted = THIS_TERMS | {n for n, at in folders.items() if at.anchor or ".." in at.parts}
    taken = [*_to_take_out(ast.parse(text).body, unwanted, mentions)]
    for statement in reversed(taken):
        first = lines[statement.lineno - 1].encode()[: statement.col_offset].decode()
        lines[statement.lineno - 1 : statement.end_lineno] = [f"{first}pass"] if first else []
    kept = "\n".join(lines).rstrip()
    numbers = [each.lineno for each in taken if "course_id" not in ast.unparse(each)]
    return f'{kept}\n\nc.CourseDirectory.course_id = "{course_id}"\n', numbers


def _tells(comment: str, mentions: Mentions) -> bool:
    is_real_course = re.search(r"/courses/\d", comment) and "example.edu" not in comment
    return bool(is_real_course or re.search(r"coding[:=]", comment)) or mentions.hints(comment)


def _to_take_out(body: list[ast.stmt], unwanted: set[str], mentions: Mentions) -> list[ast.stmt]:
    """Of a statement with a block, only the part that has to go, if that is within the block."""
    found = []
    for statement in body:
        inner = [e for e in ast.iter_child_nodes(statement) if isinstance(e, ast.stmt)]
        own = (e for e in ast.iter_child_nodes(statement) if not isinstance(e, ast.stmt))
        if any(_is_unwanted(node, unwanted, mentions) for e in own for node in ast.walk(e)):
            found.append(statement)
        else:
            found += _to_take_out(inner, unwanted, mentions)
    return found


def _is_unwanted(node: ast.AST, unwanted: set[str], mentions: Mentions) -> bool:
    if isinstance(node, ast.Attribute):
        owner = ast.unparse(node.value)
        is_place = node.attr == "root" and isinstance(node.ctx, ast.Store)
        return bool(re.search(r"\.[A-Z]", owner)) and (is_place or node.attr in unwanted)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return mentions.identifies(node.value)
    return False
