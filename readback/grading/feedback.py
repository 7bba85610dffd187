"""The page that a student gets back. It is made from the outcome, never from a test's source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter

from lab._ui import cards
from lab._ui.view import environment, stylesheet
from lab.quiz import html_of
from readback import shipped
from readback.grading.file_views import views_of
from readback.grading.lexing import QuickPythonLexer
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome
from readback.grading.own_steps import END
from readback.grading.papers import Asked, paper_from
from readback.grading.prose import instructors, picture, rendered
from readback.masters.cells import grade_id
from readback.masters.master import Master
from readback.masters.quiz import question_title
from readback.reading.pictures import from_file, pasted_in

TEMPLATES = environment(shipped.PACKAGE / "templates")
MAX_HIGHLIGHTED = 10_000
DARK = "@media screen and (prefers-color-scheme: dark)"
NOT_ASKED = Markup("<p>This question was not on your paper, so your instructor marks it.</p>")
_LEXER, _FORMATTER = QuickPythonLexer(), HtmlFormatter(style="friendly")


@dataclass
class Part:
    """One cell of the master, as the student is shown it."""

    name: str
    title: str
    answer: Markup | str | None = None
    is_code: bool = False
    cards: list[Markup] = field(default_factory=list)
    plots: list[Markup] = field(default_factory=list)
    text: Markup | None = None
    printed: str = ""


@cache
def page_styles(*names: str) -> Markup:
    folder = shipped.PACKAGE / "templates"
    own = [(folder / name).read_text(encoding="utf-8") for name in (*names, "dark.css")]
    light, dark = (
        "\n".join(each.get_token_style_defs(".highlight"))  # type: ignore[no-untyped-call]
        for each in (_FORMATTER, HtmlFormatter(style="github-dark"))
    )
    code = re.sub(r" /\*.*?\*/", "", f"{light}\n{DARK} {{\n{dark}\n}}")
    return Markup("\n".join([stylesheet("base"), stylesheet("check"), *own, code]))


def feedback_page(
    master: Master, student: str, outcome: Outcome, marks: Marks, *, predictions: bool = True
) -> str:
    """Without `predictions` they get only their points: a later question can settle an open one."""
    marked = [name for name in master.roles if name in master.stubs or name in master.points]
    parts = {name: _part(name, master, outcome) for name in marked}
    for test in (each for each in master.tests if each.questions and not predictions):
        parts[test.name].cards = []
    shown = parts.values() if master.chapter else _every_cell(master, outcome, parts)
    return TEMPLATES.get_template("feedback.html").render(
        title=master.title,
        student=student,
        styles=page_styles("page.css"),
        parts=_questions(master, outcome) if master.generators else shown,
        points=master.points,
        outcome=outcome,
        marks=marks,
        files=[*views_of(outcome.files, master)],
        comments={name: rendered(text, {}) for name, text in marks.comments.items()},
    )


def _questions(master: Master, outcome: Outcome) -> Iterator[Part]:
    """A quiz's, each worked through."""
    paper = paper_from(outcome.paper)
    for name, worth in master.points.items():
        if name in paper or worth:
            cards = [worked_through(paper[name], worth)] if name in paper else [NOT_ASKED]
            yield Part(name, question_title(name), cards=cards)


def worked_through(asked: Asked, worth: float) -> Markup:
    facts = {"asked": asked, "worth": worth, "question": html_of(asked.variant.shown())}
    return Markup(TEMPLATES.get_template("quiz_answer.html").render(facts))


def _highlighted(code: str) -> Markup | str:
    short = 0 < len(code) <= MAX_HIGHLIGHTED
    return Markup(highlight(code, _LEXER, _FORMATTER)) if short else code


def _every_cell(master: Master, outcome: Outcome, marked: dict[str, Part]) -> Iterator[Part]:
    """An instructor's own notebook is shown whole: its text, and each cell with its outputs."""
    texts = _texts(master)
    for place in [*(grade_id(cell) or cell.id for cell in master.handout.cells), END]:
        part = replace(marked.get(place) or Part(place, ""), text=texts.get(place))
        drawn: list[Markup] = []
        for cell in (each for each in outcome.cells if each["place"] == place):
            shown = Part("", "") if cell["added"] else part
            if cell["prose"]:
                shown.answer = rendered(cell["source"], {})
            elif shown.answer is None and cell["source"].strip():
                shown.answer, shown.is_code = _highlighted(cell["source"]), True
            plots = [picture(each, "A plot from your notebook") for each in cell["plots"]]
            shown.printed = "\n".join(filter(None, [shown.printed, cell["text"]]))
            drawn += [] if cell["added"] else plots
            shown.plots = plots if cell["added"] else drawn or shown.plots
            if cell["added"]:
                yield shown
        yield part


@lru_cache(maxsize=32)
def _texts(master: Master) -> dict[str, Markup]:
    """The handout's Markdown by cell, with the pictures that are pasted in it or lie beside it."""
    beside = {
        name: url for name, raw in master.files.handed_out.items() if (url := from_file(name, raw))
    }
    return {
        grade_id(cell) or cell.id: instructors(
            cell.source, beside | {f"attachment:{name}": each for name, each in pasted_in(cell)}
        )
        for cell in master.handout.cells
        if cell.cell_type == "markdown" and grade_id(cell) not in master.stubs
    }


def _part(name: str, master: Master, outcome: Outcome) -> Part:
    text, pictures = outcome.answers.get(name, ""), outcome.pictures.get(name, {})
    if name in master.code_stubs:
        plots = [picture(each, "A plot from your notebook") for each in pictures.values()]
        return Part(name, f"Your code: {name}", _highlighted(text), is_code=True, plots=plots)
    if name in master.stubs:
        return Part(name, "Your written answer", text and rendered(text, pictures))
    asked = next((test.questions for test in master.tests if test.name == name), ())
    if asked and master.chapter:
        records = {record.question: record for record in outcome.records}
        rows = cards.prediction_rows(asked, master.chapter.question_by_id, records)
        return Part(name, "Your predictions", cards=[cards.predictions_card(rows, "").body])
    part = Part(name, name)
    for each in outcome.checks.get(name, []):
        aside = "on other values than your notebook's" if each.hidden else ""
        part.cards.append(cards.check_card(each.result, aside=aside).body)
    return part
