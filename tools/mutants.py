"""Small changes to a piece of code, one at a time."""

import ast
import copy
import difflib
from collections.abc import Iterator
from typing import Any

_SWAPS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Break: [ast.Continue],
    ast.Continue: [ast.Break],
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "sum": "max"}


def mutants(source: str) -> dict[str, str]:
    """Each mutant's source, by a line that says what changed."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    original = ast.unparse(tree)
    found: dict[str, str] = {}
    for index, node in enumerate(ast.walk(tree)):
        for name, value in _changes(node):
            twin = copy.deepcopy(tree)
            setattr(list(ast.walk(twin))[index], name, value)
            changed = ast.unparse(ast.fix_missing_locations(twin))
            if changed != original and changed not in found.values():
                label = _describe(original, changed)
                while label in found:
                    label += " (again)"
                found[label] = changed
    return found


def _changes(node: ast.AST) -> Iterator[tuple[str, Any]]:
    """Other values for the node's fields."""
    if isinstance(node, ast.Module):
        return
    for name, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield from ((name, other) for other in _others(value))
        elif isinstance(value, list):
            for at, item in enumerate(value):
                for other in _others(item):
                    yield name, [*value[:at], other, *value[at + 1 :]]
                if name in ("keywords", "ifs", "elts", "decorator_list"):
                    yield name, [*value[:at], *value[at + 1 :]]
                pair = value[at : at + 2]
                if name in ("args", "elts") or (name == "body" and any(map(_is_call, pair))):
                    yield name, [*value[:at], *reversed(pair), *value[at + 2 :]]
    if isinstance(node, ast.If | ast.IfExp | ast.While):
        yield from (("test", ast.Constant(truth)) for truth in (True, False))
    if isinstance(node, ast.Slice):
        yield from (("lower", None), ("upper", None))
    if isinstance(node, ast.Return):
        yield "value", None


def _is_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)


def _others(node: Any) -> Iterator[ast.AST]:
    """What could stand in this node's place."""
    yield from (kind() for kind in _SWAPS.get(type(node), []))
    match node:
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + step) for step in (1, -1))
        case ast.Constant(str(text)):
            yield ast.Constant(text + "X")
        case ast.Name(name) if name in _OPPOSITES:
            yield ast.Name(_OPPOSITES[name])
        case ast.UnaryOp(_, operand) | ast.Call(_, [operand], []):
            yield operand
        case ast.BinOp(left, _, right) | ast.BoolOp(_, [left, right]):
            yield from (left, right)
        case ast.stmt() if not isinstance(node, ast.FunctionDef):
            yield ast.Pass()


def _describe(original: str, changed: str) -> str:
    lines = list(difflib.ndiff(original.split("\n"), changed.split("\n")))
    old, new = ([line[2:].strip() for line in lines if line[0] == sign] for sign in "-+")
    return f"move {old[0]}" if old == new else f"{' '.join(old[:1])} => {' '.join(new[:1])}"
