"""A question as HTML, for a notebook, a feedback page or an LMS."""

from collections.abc import Mapping
from typing import Any


def html_of(shown: Mapping[str, Any]) -> str:
    """The prompt and exhibit of `Variant.shown()`, escaped, as Markup. It needs no stylesheet."""
    from lab._ui.view import view

    *setting, question = shown["prompt"].split("\n\n")
    return view("quiz.html", "", setting=setting, exhibit=shown["exhibit"], question=question).body
