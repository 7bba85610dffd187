"""Nothing that the desk can show names a command or an option."""

import ast
import re

from readback import shipped

AT_THE_DESK = ("course", "gradebook", "lms", "term", "canvas", "marking", "masters", "desk")
COMMAND = re.compile(r"(^|[ `(])--[a-z]|(^|[ `])readback [a-z]")


def test_a_command_is_named_only_in_a_remedy():
    files = [p for name in AT_THE_DESK for p in (shipped.PACKAGE / name).glob("*.py")]
    files += [shipped.PACKAGE / f"{name}.py" for name in ("errors", "flags", "messages")]
    found = []
    for file in files:
        nodes = [*ast.walk(ast.parse(file.read_bytes()))]
        docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
        texts = (e.value for e in nodes if isinstance(e, ast.Constant) and e not in docstrings)
        found += [(file.name, t) for t in texts if isinstance(t, str) and COMMAND.search(t)]
    assert not found
