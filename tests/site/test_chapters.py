"""Each chapter, to its end. CI takes chapter 1 through a class's site, in test_class.py."""

import json

import pytest

from lab import chapters
from tests.support.browser import needs_browser
from tests.support.notebooks import solutions
from tests.support.site import assert_finished, visiting

pytestmark = [pytest.mark.slow, needs_browser]
REAL = "11-real-models"
ALL = [pytest.param(c, marks=[pytest.mark.on_request] * (c != REAL)) for c in chapters.ids()]


@pytest.mark.parametrize("chapter", ALL)
def test_a_chapter_is_worked_to_its_end(host, tmp_path, chapter):
    with visiting(host, tmp_path) as visit:
        notebook = visit.enter(f"{chapter}.ipynb").work_through(solutions(chapter))
        assert_finished(notebook, chapters.load(chapter))
        assert "Error displaying widget" not in visit.notebook.text_content()
        if chapter == REAL:
            assert "[A recording: " in json.dumps(notebook)
            visit.write(setup='Real("ollama:any")')
            visit.run_cells("setup")
            assert "cannot reach a model's server" in visit.outputs("setup")
