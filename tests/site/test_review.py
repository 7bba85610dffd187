"""The review page in the browser edition."""

import json

import pytest
from playwright.sync_api import expect

from lab.quiz.practice import FILE
from tests.support.browser import needs_browser
from tests.support.site import visiting

pytestmark = [pytest.mark.on_request, needs_browser]
DRAW_ALL = """import json, zlib
from lab import chapters, quiz
ours = [g for c in chapters.ids() for g in quiz.of_chapter(c)]
digest = zlib.crc32(json.dumps([g.variant(n).stored() for g in ours for n in "123"]).encode())"""


def test_pyodide_draws_the_same_variants_and_saved_work_holds_the_review(host, tmp_path):
    here = {}
    exec(DRAW_ALL, here)
    with visiting(host, tmp_path / "profile") as visit:
        visit.enter("review.ipynb").run_cells("review")
        assert "nothing to review yet" in visit.outputs("review")
        visit.write(review=f"{DRAW_ALL}\nprint(digest)\nlab.review(9)")
        visit.run_cells("review")
        assert str(here["digest"]) in visit.outputs("review")
        box = visit.page.locator(".rb-review")
        for count in (1, 2):
            box.locator("input:enabled").fill("0")
            visit.page.keyboard.press("Enter")
            expect(box).to_contain_text(f"Questions that will come back: {count}.")
            visit.press("Next question")
        saved = json.loads(visit.download("Save my work to a file", tmp_path).read_bytes())
        assert len(visit.stored(FILE).splitlines()) == 2
    assert FILE in [each["path"] for each in saved["files"]]
