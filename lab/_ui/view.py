"""Something to look at: HTML from a template that escapes by default, and the same in words."""

import re
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

UI = Path(__file__).parent
WATCHED = ContextVar("watched", default=True)
"""Where nobody will look at a view, it has its words and no HTML."""


def prose(text: str) -> Markup:
    """Our own text, escaped, with `backticks` as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def python(code: str) -> Markup:
    """Code, highlighted."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    return Markup(highlight(code, PythonLexer(), HtmlFormatter()))


def environment(*folders: Path) -> Environment:
    """Templates from these folders, and from `lab`'s own."""
    templates = Environment(
        loader=FileSystemLoader([*folders, UI / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(prose=prose, python=python, number=lambda value: f"{value:,.10g}")
    return templates


_TEMPLATES = environment(UI.parent / "chapters")


@cache
def stylesheet(name: str) -> str:
    """A stylesheet of ours by name, or a chapter's own by its path below `lab/chapters`."""
    path = UI.parent / "chapters" / name if name.endswith(".css") else UI / "styles" / f"{name}.css"
    return re.sub(r"\s+", " ", re.sub(r"(?s)/\*.*?\*/", "", path.read_text(encoding="utf-8")))


@dataclass(frozen=True, repr=False)
class View:
    """A card or picture. `text` is its alternative, and `data` is saved with the notebook."""

    body: Markup
    text: str
    styles: tuple[str, ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)

    @property
    def html(self) -> str:
        """The view with its own styles, since JupyterLab detaches cells that are out of sight."""
        css = "".join(stylesheet(name) for name in dict.fromkeys(("base", *self.styles)))
        return (
            f'<style>{css}</style><div class="rb tex2jax_ignore mathjax_ignore">{self.body}</div>'
        )

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/html": self.html, "text/plain": self.text, **self.data}


def view(
    template: str,
    text: str,
    /,
    *,
    styles: tuple[str, ...] = (),
    data: Mapping[str, Any] | None = None,
    **values: Any,
) -> View:
    """Fill a template, which can read the text alternative as `alt`."""
    body = _TEMPLATES.get_template(template).render(alt=text, **values) if WATCHED.get() else ""
    return View(Markup(body), text, styles, data or {})
