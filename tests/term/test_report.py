import re
from collections import Counter
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from lab import chapters
from readback.report.beliefs import tally
from tests.chapters.cases.ch01_no_memory import WRONG
from tests.support import notebooks
from tests.support.browser import chromium, needs_browser
from tests.support.courses import feedback, readback, submit
from tests.support.notebooks import ONE
from tests.term.test_rosters import saved
from tests.term.test_term import table

MARKUP = "<img src=x onerror=window.hit=1><script>window.hit=1</script>"


@pytest.fixture
def graded(course, typed):
    """Two make one mistake and hold one belief, one is right, one unreadable and one missing."""
    names = f"id,first_name\ns-ada,{MARKUP}\ns-bo,Bodil\ns-cy,Cyril\ns-di,Dina\ns-eve,Evert\n"
    typed("roster", saved(course, names))
    wrong = WRONG["chat"]["replies-not-kept"][0]
    for student, code, answer in (
        ("s-ada", wrong.replace("    return", f"    print({MARKUP!r})\n    return"), "learned"),
        ("s-bo", wrong, "learned"),
        ("s-cy", notebooks.solution(), "unknown"),
    ):
        folder = submit(course, student, notebooks.handout(chat=code, explain=MARKUP))
        record = replace(notebooks.records()[0], answer=answer, text=MARKUP)
        (folder / f"{ONE}.answers.jsonl").write_text(notebooks.answers_file([record]))
    submit(course, "s-di", b"", name="Dina's work.ipynb")
    typed("release", 1, "--due", "2027-01-10 08:30 UTC")
    typed("grade", 1)
    return course


@needs_browser
@pytest.mark.slow
def test_the_report_counts_beliefs_and_mistakes_and_shows_markup_as_text(graded, typed):
    typed("report", 1)
    typed("report", "--no-names")
    with chromium() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((graded / f"report-{ONE}.html").as_uri())
        first = page.locator(".panel").first
        expect(first).to_contain_text("67% wrong, of 3 who answered")
        expect(first).to_contain_text(re.compile(r"learns as you talk\s*2"))
        slips = page.locator(".slips > div")
        expect(slips).to_have_count(1)
        expect(slips).to_contain_text("The model's replies are not kept.")
        expect(slips.locator(".who")).to_have_text([f"{MARKUP} s-ada", "Bodil s-bo"])
        flagged, waiting, missing, late = page.locator("dd").all_inner_texts()
        assert "Dina s-di Dina's work.ipynb" in flagged and missing.strip() == "Evert s-eve"
        assert waiting.count("explain") == 3 and late.count("1 h 30 min") == 4
        assert page.locator("img, script").count() == 0 and len(asked) == 1

        page.set_content(feedback(graded, "s-ada"))
        assert page.locator("img, script").count() == 0
        assert page.locator("main").text_content().count(MARKUP) >= 3

    projected = (graded / "report-no-names.html").read_text(encoding="utf-8")
    assert "replies are not kept" in projected and "67% wrong" in projected
    assert not re.search("s-(ada|bo|cy|di|eve)|Bodil|Cyril|Dina|Evert|window.hit", projected)


@pytest.mark.parametrize("chapter", chapters.ids())
def test_every_possible_answer_is_counted_once(chapter):
    for question in chapters.load(chapter).questions:
        steps = [step.id for step in getattr(question, "steps", ())]
        answers = [
            *(option.id for option in getattr(question, "options", ())),
            *(steps[at:] + steps[:at] for at in range(len(steps))),
            *(0, getattr(question, "value", 0), 1e14),
            *(guess.low for guess in getattr(question, "guesses", ())),
        ]
        sound = [answer for answer in answers if question.accepts(answer)]
        counted = tally(question, answers)
        assert counted.answered == len(sound)
        assert counted.beliefs[0].count == sum(question.review(each).right for each in sound)


@pytest.mark.slow
def test_the_demo_takes_thirty_through_the_cycle(tmp_path):
    said = readback(tmp_path, "demo", "made-up", "--no-browser").stdout
    assert "28 graded, 0 unchanged, 3 late" in said and said.strip().endswith("readback desk")
    scores = [row[4] for row in table(tmp_path / "made-up" / "grades.csv")[1:]]
    assert len(scores) == 30 and Counter(scores)[""] == 2 and len(set(scores)) > 10
    assert "made-up-01" in (tmp_path / "made-up" / f"report-{ONE}.html").read_text("utf-8")
    assert "not empty" in readback(tmp_path, "demo", "made-up", ok=False).stderr
