"""What a chapter gives the learner agrees with the chapters before it."""

import ast
from collections import defaultdict

import pytest

import lab
from lab import chapters
from lab.checking import run
from tests.support.cells import run_cells
from tests.support.notebooks import cell, master, solutions

EXERCISES = {
    exercise.name: (chapter, exercise)
    for chapter in chapters.ids()
    for exercise in chapters.load(chapter).exercises
}


def given(chapter):
    """The source of each name in the chapter's given cell."""
    source = cell(master(chapter), "given").source
    return {
        getattr(node, "name", None) or node.targets[0].id: ast.get_source_segment(source, node)
        for node in ast.parse(source).body
    }


GIVEN = {chapter: given(chapter) for chapter in chapters.ids()}


def test_a_name_has_one_source_throughout():
    versions = defaultdict(set)
    for sources in GIVEN.values():
        for name, source in sources.items():
            versions[name].add(source)
    assert [name for name, sources in versions.items() if len(sources) > 1] == []


@pytest.mark.parametrize("chapter", GIVEN)
def test_text_of_passes_over_tool_blocks(chapter):
    tools = [lab.tool_request("t1", "refund", {"text": "No."}), lab.tool_result("t1", "Paid.")]
    message = {"role": "assistant", "content": [*tools, *lab.say("Done.")["content"]]}
    assert run_cells(chapter)["text_of"](message) == "Done."


@pytest.mark.parametrize(
    ("chapter", "name"),
    [(each, name) for each in GIVEN for name in GIVEN[each] if name in EXERCISES],
)
def test_a_given_exercise_is_the_earlier_solution_and_passes_its_checks(chapter, name):
    earlier, exercise = EXERCISES[name]
    assert earlier < chapter
    assert GIVEN[chapter][name] == solutions(earlier)[name].strip()
    code = run_cells(chapter)[name]
    assert {run(check, code).state for check in exercise.checks} == {"passed"}
