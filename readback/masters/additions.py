"""Questions and checks that a notebook passes to `lesson` itself, as in `lesson.ask(NEW_TAB)`."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lab._lesson import own
from lab._lesson.questions import Question
from lab.chapter import Chapter
from readback.reading.statements import Statement, parse_cell

_DECLARING = {"Check", "Choice", "Estimate", "Guess", "Mistake", "Option", "Order"}


def added(method: str, sources: Sequence[str]) -> Iterator[tuple[str, ast.Call]]:
    """Each such call, after a module that sets `ADDED` to its first argument.

    The module only imports, defines and declares. It runs no experiment, so may lack a name.
    """
    earlier: list[Statement] = []
    for statement in (each for source in sources for each in parse_cell(source).statements):
        match statement.node:
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name("lesson"), name), [first, *_]) as call
            ) if name == method and not isinstance(first, ast.Constant) and _declares(first):
                needed = {node.id for node in ast.walk(first) if isinstance(node, ast.Name)}
                lines = [f"ADDED = {ast.unparse(first)}"]
                for each in reversed(earlier):
                    if each.binds & needed or each.reaches_everything:
                        needed = needed - each.binds | (each.uses - vars(builtins).keys())
                        if each.is_import or each.is_definition or _declares(each.node):
                            lines.insert(0, ast.unparse(each.node))
                yield "\n".join(lines), call
        earlier.append(statement)


def _declares(node: ast.AST) -> bool:
    called = [each.func for each in ast.walk(node) if isinstance(each, ast.Call)]
    return all(ast.unparse(each).rpartition(".")[2] in _DECLARING for each in called)


def with_added_questions(chapter: Chapter, sources: Sequence[str], folder: Path) -> Chapter:
    """For a master only, since this runs its code. One that needs the kernel stays unknown."""
    for module, _ in added("ask", sources):
        with suppress(own.Unloadable):
            files = {**chapter.files, **own.files_in(folder, *own.imports_in(module))}
            files[f"{own.ADDED}.py"] = module.encode()
            if isinstance(question := own.imported(own.ADDED, folder, files).ADDED, Question):
                chapter = chapter.plus(question)
    return chapter
