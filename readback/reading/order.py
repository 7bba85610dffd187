"""Where a notebook's checks see an exercise, and whether they may see other code than was picked.

A wrong "yes" costs only the time of a run in order, so whatever is not plainly harmless gets one.
"""

import ast
import builtins
import sys
from collections.abc import Iterable
from functools import lru_cache

from lab.checking import Exercise
from readback.reading.selection import GIVEN, Code, Pick
from readback.reading.statements import Statement

_CALM_MODULES = {
    "__future__", "abc", "bisect", "collections", "copy", "dataclasses", "datetime", "decimal",
    "enum", "fractions", "functools", "hashlib", "heapq", "itertools", "json", "lab", "math",
    "operator", "pprint", "re", "secrets", "statistics", "string", "textwrap", "time", "typing",
    "uuid",
}  # fmt: skip
"""Those that touch no file, and keep nothing that a learner sets."""
_REACHING = {
    "open", "exec", "eval", "globals", "locals", "vars", "setattr", "delattr",
    "__import__", "__builtins__", "get_ipython", "In", "Out", "_", "__", "___",
}  # fmt: skip
_BUILTINS = frozenset(vars(builtins))


def stops(code: Code, pick: Pick, exercise: Exercise) -> list[int]:
    """The cells after which to try the exercise, the likeliest first.

    They are its last check; its first, if there is other code between the two; and the notebook's
    end, if the checks are gone or some of the answer comes after them.
    """
    end = max(code.cells, default=0)
    if not (checked := code.checking(exercise)):
        return [end]
    first, last = checked[0], checked[-1]
    places = [last]
    if any(first < cell <= last and not _is_lessons(s) for cell, s in code.statements):
        places.append(first)
    if any(cell > last for cell in pick.cells):
        places.append(end)
    return places


def may_differ(code: Code, pick: Pick, exercise: Exercise) -> bool:
    """False if the picked code is sure to behave as the notebook's does at each of its stops."""
    places = stops(code, pick, exercise)
    first, last = min(places), max(places)
    if any(cell > first for cell in pick.cells):
        return True
    if any(cell <= last and not _is_lessons(statement) for cell, statement in code.dropped):
        return True
    # IPython takes `cd data` for a magic, if it is alone in its cell.
    if any(n <= last and "\n" not in code.cells[n].source.strip() for n in code.broken):
        return True
    # Analysis leaves some magics out, and `%%capture out` binds a name.
    if any(GIVEN < n <= last and s.code != code.cells[n].source for n, s in code.statements):
        return True
    picked = [statement for _, statement in pick.statements]
    chosen = set(pick.statements)
    others = [
        each.statement
        for each in code.statements
        if each.cell <= last and each not in chosen and not _is_lessons(each.statement)
    ]
    bound = [name for statement in picked for name in statement.binds]
    needed = {exercise.name, *bound}
    if not pick.untouched:  # A stub earns nothing, whatever it leans on.
        needed.update(name for statement in picked for name in statement.uses)
    if len(set(bound)) < len(bound) or _BUILTINS.intersection(bound):
        return True
    if not all(_is_calm(statement) and not statement.changes for statement in picked):
        return True
    if any(needed & statement.binds for statement in others):
        return True
    fixed = {n for cell, s in pick.statements if cell == GIVEN and _is_fixed(s) for n in s.binds}
    inert = _stateless_functions(pick)
    names = {*bound} - fixed - {name for statement in inert for name in statement.binds}
    return _disturbed(names, [each for each in picked if each not in inert], others)


def _stateless_functions(pick: Pick) -> set[Statement]:
    """The learner's functions, if they have nowhere to keep anything from one call to the next."""
    own = [statement for _, statement in pick.own]
    functions = {each for each in own if isinstance(each.node, ast.FunctionDef)}
    plain = all(_only_binds(each) and not each.effects for each in functions)
    rest = (each for each in own if each not in functions)
    return functions if plain and all(_is_fixed(s) and not s.is_definition for s in rest) else set()


def _disturbed(names: set[str], picked: list[Statement], others: list[Statement]) -> bool:
    """Whether running `others` can reach these names' objects, or anything outside the notebook."""
    idle = {statement for statement in others if _only_binds(statement)}

    def reaches(statement: Statement) -> bool:
        return bool(names & statement.uses) or not _is_calm(statement)

    while more := {n for s in (*picked, *idle) if reaches(s) for n in s.binds} - names:
        names |= more
    return any(reaches(statement) for statement in others if statement not in idle)


def _is_lessons(statement: Statement) -> bool:
    match statement.node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lesson")))):
            return True
    return False


def _is_fixed(statement: Statement) -> bool:
    value = getattr(statement.node, "value", None)
    return statement.is_import or statement.is_definition or isinstance(value, ast.Constant)


def _only_binds(statement: Statement) -> bool:
    """An import from the standard library, or a function that runs nothing as it is defined."""
    node = statement.node
    if isinstance(node, ast.FunctionDef):
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        return not node.decorator_list and all(isinstance(d, ast.Constant) for d in defaults)
    known = statement.is_import and {*_imported(node)} <= sys.stdlib_module_names
    return known and not statement.reaches_everything


@lru_cache(maxsize=2048)
def _is_calm(statement: Statement) -> bool:
    """Whether it keeps to its names: no file, magic or reflection, and no patching of an object.

    `getattr(shop, name)` reaches no further than `shop.name` does.
    """
    for node in ast.walk(statement.node):
        match node:
            case ast.Attribute(value, name, context):
                stores = not isinstance(context, ast.Load) and getattr(value, "id", "") != "self"
                if stores or name.startswith("__"):
                    return False
            case ast.Constant(str(text)) if "__" in text and "getattr" in statement.uses:
                return False
            case ast.Name(_, ast.Del()) | ast.alias("*"):
                return False
        if not _CALM_MODULES.issuperset(_imported(node)):
            return False
    return not statement.uses & _REACHING


def _imported(node: ast.AST) -> Iterable[str]:
    match node:
        case ast.Import(names):
            return [each.name.partition(".")[0] for each in names]
        case ast.ImportFrom(module):
            return [(module or "").partition(".")[0]]
    return []
