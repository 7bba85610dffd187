"""Whether an exercise is still as it was handed out. This never decides that code is right."""

import ast
import inspect
import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

from lab.checking.declarations import Exercise

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def is_stub(definition: ast.stmt, exercise: Exercise) -> bool:
    """Whether a statement is the exercise's stub, apart from comments, layout and docstrings."""
    return _alike(definition, _stub(exercise.stub, exercise.name))


def is_untouched(code: Any, exercise: Exercise) -> bool:
    """The same question for a live function or class. When in doubt, it has been tried."""
    stub = _stub(exercise.stub, exercise.name)
    try:
        if not isinstance(stub, ast.ClassDef):
            return _alike(_parsed(code), stub)
        # A class that was defined in a cell has no source to read, but its methods do.
        members = [
            getattr(member, "fget", getattr(member, "__func__", member))
            for name, member in vars(code).items()
            if inspect.isfunction(member) or not name.startswith("__")
        ]
        methods = [node for node in stub.body if isinstance(node, ast.FunctionDef)]
        return _all_alike([*map(_parsed, members)], methods)
    except (OSError, TypeError, SyntaxError):
        return False


@cache
def _stub(source: str, name: str) -> ast.stmt:
    return next(node for node in ast.parse(source).body if getattr(node, "name", "") == name)


def _parsed(function: Any) -> ast.stmt:
    return ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]


def _alike(one: ast.stmt, other: ast.stmt) -> bool:
    if isinstance(one, _Definition) and isinstance(other, _Definition):
        return _all_alike(_body(one), _body(other)) and _head(one) == _head(other)
    return type(one) is type(other) and ast.dump(one) == ast.dump(other)


def _all_alike(some: Sequence[ast.stmt], others: Sequence[ast.stmt]) -> bool:
    return len(some) == len(others) and all(map(_alike, some, others))


def _body(node: _Definition) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node) is not None else node.body


def _head(node: _Definition) -> list[str]:
    head = node.bases if isinstance(node, ast.ClassDef) else [node.args]
    return [node.name, *map(ast.dump, (*head, *node.decorator_list))]
