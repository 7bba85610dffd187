"""The page that a student gets back. It is made from the outcome, never from a test's source."""

from dataclasses import dataclass, field
from functools import cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from lab.ui import cards
from lab.ui.view import environment, stylesheet
from readback import shipped
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome
from readback.grading.prose import picture, rendered
from readback.masters.master import Master

TEMPLATES = environment(shipped.PACKAGE / "templates")
MAX_HIGHLIGHTED = 10_000
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(style="friendly")


@dataclass
class Part:
    """One cell of the master, as the student is shown it."""

    name: str
    title: str
    answer: Markup | str | None = None
    is_code: bool = False
    cards: list[Markup] = field(default_factory=list)
    plots: list[Markup] = field(default_factory=list)


@cache
def page_styles(*names: str) -> Markup:
    own = [(shipped.PACKAGE / "templates" / name).read_text(encoding="utf-8") for name in names]
    code = _FORMATTER.get_token_style_defs(".highlight")  # type: ignore[no-untyped-call]
    return Markup("\n".join([stylesheet("base"), stylesheet("check"), *own, *code]))


def feedback_page(master: Master, student: str, outcome: Outcome, marks: Marks) -> str:
    parts = [
        _part(name, master, outcome)
        for name in master.roles
        if name in master.stubs or name in master.points
    ]
    return TEMPLATES.get_template("feedback.html").render(
        title=master.title,
        student=student,
        styles=page_styles("page.css"),
        parts=parts,
        points=master.points,
        outcome=outcome,
        marks=marks,
        comments={name: rendered(text, {}) for name, text in marks.comments.items()},
    )


def _part(name: str, master: Master, outcome: Outcome) -> Part:
    pictures = outcome.pictures.get(name, {})
    if name in master.code_stubs:
        code = outcome.answers.get(name, "")
        short = 0 < len(code) <= MAX_HIGHLIGHTED
        shown = Markup(highlight(code, _LEXER, _FORMATTER)) if short else code
        plots = [picture(each, "A plot from your notebook") for each in pictures.values()]
        return Part(name, f"Your code: {name}", shown, is_code=True, plots=plots)
    if name in master.stubs:
        text = outcome.answers.get(name, "")
        return Part(name, "Your written answer", text and rendered(text, pictures))
    asked = next((test.questions for test in master.tests if test.name == name), ())
    if asked and master.chapter:
        records = {record.question: record for record in outcome.records}
        rows = cards.prediction_rows(asked, master.chapter.question_by_id, records)
        return Part(name, "Your predictions", cards=[cards.predictions_card(rows, "").body])
    shown_cards = [
        cards.check_card(
            each.result, aside="on other values than your notebook's" * each.hidden
        ).body
        for each in outcome.checks.get(name, [])
    ]
    return Part(name, name, cards=shown_cards)
