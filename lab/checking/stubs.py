"""Whether an exercise is still as it was handed out. This never decides that code is right."""

import ast
import inspect
import textwrap
from functools import cache
from typing import Any

from lab.checking.declarations import Exercise

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def is_stub(definition: ast.stmt, exercise: Exercise) -> bool:
    """Whether a statement is the exercise's stub, apart from comments, layout and docstrings."""
    return _shape(definition) == _shape(_stub(exercise.stub, exercise.name))


def is_untouched(code: Any, exercise: Exercise) -> bool:
    """The same question for a live function or class. When in doubt, it has been tried."""
    stub = _stub(exercise.stub, exercise.name)
    try:
        if not isinstance(stub, ast.ClassDef):
            return _shape(_parsed(code)) == _shape(stub)
        # A class that was defined in a cell has no source to read, but its methods do.
        members = [
            getattr(member, "fget", getattr(member, "__func__", member))
            for name, member in vars(code).items()
            if inspect.isfunction(member) or not name.startswith("__")
        ]
        methods = [node for node in stub.body if isinstance(node, ast.FunctionDef)]
        return [_shape(_parsed(member)) for member in members] == [_shape(m) for m in methods]
    except (OSError, TypeError, SyntaxError):
        return False


@cache
def _stub(source: str, name: str) -> ast.stmt:
    return next(node for node in ast.parse(source).body if getattr(node, "name", "") == name)


def _parsed(function: Any) -> ast.stmt:
    return ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]


def _shape(node: ast.stmt) -> list[Any]:
    if not isinstance(node, _Definition):
        return [ast.dump(node)]
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    head = node.bases if isinstance(node, ast.ClassDef) else [node.args]
    return [
        node.name,
        [ast.dump(each) for each in (*head, *node.decorator_list)],
        *map(_shape, body),
    ]
