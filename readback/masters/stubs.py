"""An exercise's stub, as the master words it."""

import ast
from collections.abc import Iterator

from readback.reading.statements import parse_cell

Definition = ast.FunctionDef | ast.ClassDef


def definitions(source: str) -> dict[str, Definition]:
    """Functions, classes and their methods, by names such as `Conversation.save`."""

    def walk(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, Definition]]:
        for node in body:
            if isinstance(node, Definition):
                yield prefix + node.name, node
            if isinstance(node, ast.ClassDef):
                yield from walk(node.body, f"{prefix}{node.name}.")

    return dict(walk([each.node for each in parse_cell(source).statements], ""))


def stub_for(stub: str, solution: str) -> str:
    """The stub, with each docstring that the solution words differently."""
    solved, lines = definitions(solution), stub.split("\n")
    for name, node in reversed(definitions(stub).items()):
        words = name in solved and ast.get_docstring(solved[name])
        first = node.body[0]
        if words and words != ast.get_docstring(node) and first.lineno > node.lineno:
            text = words.replace("\\", "\\\\").replace('"""', r"\"\"\"")
            quoted = f'"""{text}\n"""' if "\n" in text or text.endswith('"') else f'"""{text}"""'
            new = [(" " * first.col_offset + line).rstrip() for line in quoted.split("\n")]
            start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
            lines[start : start if ast.get_docstring(node) is None else first.end_lineno] = new
    return "\n".join(lines)
