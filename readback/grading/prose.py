"""A person's Markdown as HTML that runs nothing and loads nothing. Their own HTML stays text.

A text over 20,000 characters is shown as typed. So is a formula that is over 2,000, defines a
macro, or has a space just inside a single `$`, which keeps "$5 or $10" as money. A picture on the
web is named but not loaded. Pictures are PNG, JPEG, GIF or WebP, up to 20 an answer and 5 MB a
notebook, and one that is left out of a written answer is flagged.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup, escape

from readback.reading.pictures import is_bitmap, take_pictures

MAX_RENDERED = 20_000
MAX_FORMULA = 2_000
_PLAIN = re.compile(r"(?:[^\W\d_](?:[^\W_]|[ .,;:!?'\"‘’“”()%/—–-])*+\n*+)*+")
_MACRO = re.compile(r"\\(?:[gex]?def|let|(?:re)?new(?:command|environment)|DeclareMath\w+)\b")
_TAGS = (
    "a b blockquote br code dd div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre s span "
    "strong sub sup table tbody td u "
    "th thead tr ul math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt "
    "mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_OF_MATHS = (
    "accent columnalign display displaystyle fence form linethickness mathvariant movablelimits "
    "notation stretchy width"
)


def rendered(text: str, pictures: Mapping[str, str]) -> Markup:
    """Each of `pictures` is shown once: where the text puts it, or else at the end.

    Plain sentences do without the libraries, which would add to every run's start-up.
    """
    waiting = dict(pictures)
    text = take_pictures(text, {}, waiting)
    if len(text) > MAX_RENDERED or _PLAIN.fullmatch(text):
        body = Markup('<p class="rb-keep">{}</p>').format(text)
    else:
        body = Markup(_cleaner().clean(_markdown().render(text, {"pictures": waiting})))
    return body + Markup().join(picture(address, "A picture") for address in waiting.values())


def instructors(text: str, pictures: Mapping[str, str]) -> Markup:
    """A master's text, whose HTML counts. `pictures` are by the names that the text uses."""
    named = {unquote(name): address for name, address in pictures.items()}
    cleaner = _cleaner_for(lambda name: named.get(unquote(name).removeprefix("./"), name))
    return Markup(cleaner.clean(_markdown(trusted=True).render(text)))


def picture(address: str, words: str) -> Markup:
    if is_bitmap(address):
        return Markup('<img src="{}" alt="{}">').format(address, words)
    return Markup("<em>[Not shown: {}]</em>").format(words)


@cache
def _markdown(*, trusted: bool = False) -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    # A link by reference could repeat one long address thousands of times.
    markdown = MarkdownIt("js-default", {"breaks": not trusted, "html": trusted, "maxNesting": 20})
    markdown.disable([] if trusted else ["reference"])
    markdown.use(amsmath_plugin, renderer=lambda tex: _maths(tex, block=True))
    markdown.use(
        dollarmath_plugin,
        allow_space=trusted,  # With the next, this keeps "$5 or $10" as money.
        allow_digits=trusted,
        allow_labels=False,
        double_inline=True,
        renderer=lambda tex, options: _maths(tex, block=options["display_mode"]),
    )
    if not trusted:
        markdown.add_render_rule("image", _image)
    markdown.render("Its rules are compiled *now*, before threads share it.")
    return markdown


def _image(_: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    source, words = tokens[at].attrs["src"], tokens[at].content or "A picture"
    outside = not source.startswith("attachment:")
    return str(picture(env["pictures"].pop(source, ""), f"{words}, {source}" if outside else words))


def _maths(tex: str, *, block: bool) -> str:
    """A formula that is too long, defines macros or does not parse is shown as it was typed."""
    from latex2mathml.converter import convert

    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > MAX_FORMULA or _MACRO.search(tex):
        return as_typed
    try:
        tex = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", tex)  # It knows only that.
        return convert(tex, display="block" if block else "inline")
    except Exception:  # Its errors have no base of their own.
        return as_typed


@cache
def _cleaner() -> Any:
    return _cleaner_for(str)


def _cleaner_for(address_of: Callable[[str], str]) -> Any:
    import nh3

    def bitmaps_only(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return address if is_bitmap(address := address_of(value)) else None
        linked = attribute != "href" or value.startswith(("https://", "http://", "mailto:"))
        return value if linked else None

    return nh3.Cleaner(
        tags=set(_TAGS.split()),
        attributes={
            "a": {"href"},
            "img": {"src", "alt"},
            "ol": {"start"},
            **{tag: set(_OF_MATHS.split()) for tag in _TAGS.split() if tag.startswith("m")},
        },
        url_schemes={"https", "http", "mailto", "data", "attachment"},
        attribute_filter=bitmaps_only,
    )
