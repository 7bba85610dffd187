"""`while True: pass` in any exercise is stopped in the notebook's own process, and named."""

import ast

import pytest

from lab import chapters
from lab._ui.cards import check_card
from lab.checking import run
from tests.support.cells import run_cells
from tests.support.notebooks import solutions

PLACES = [
    pytest.param(chapter, exercise, node.name, id=f"{exercise.name}-{node.name}")
    for chapter in chapters.ids()
    for exercise in chapters.load(chapter).exercises
    for node in ast.walk(ast.parse(exercise.stub))
    if isinstance(node, ast.FunctionDef)
]


@pytest.mark.parametrize(("chapter", "exercise", "function"), PLACES)
def test_an_endless_loop_ends_in_a_card_that_says_so(chapter, exercise, function):
    tree = ast.parse(solutions(chapter)[exercise.name])
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == function:
            node.body = ast.parse("while True: pass").body
    exec(ast.unparse(tree), names := run_cells(chapter))
    results = (run(check, names[exercise.name]) for check in exercise.checks)
    failed = [each for each in results if each.failure]
    assert len(failed) == len(exercise.checks) or function != exercise.name
    assert {each.failure.mistake.id for each in failed} == {"endless"}
    for card in (check_card(each).html for each in failed):
        assert "still running" in card or "never ends" in card
