"""Pygments' lexer for Python, with its commonest tokens tried first."""

import builtins
import keyword

from pygments.lexer import inherit
from pygments.lexers.python import PythonLexer
from pygments.token import Name, Operator, Punctuation, Text

_SPECIAL = {*keyword.kwlist, *keyword.softkwlist, *vars(builtins), "self", "cls"}
_WORDS = "|".join(sorted(word for word in _SPECIAL if word[0].islower()))


class QuickPythonLexer(PythonLexer):
    """It gives the same tokens. Pygments tries dozens of other patterns before each of these."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"[][{}(),;]|:(?!=)", Punctuation),
            (r"(?<=\S) +(?=\S)", Text),
            (rf"(?!(?:{_WORDS})\b)[a-z][a-z0-9_]*(?=[][(){{}} .,:=\n])", Name),
            (r"==|=|\.(?!\d)", Operator),
            inherit,
        ]
    }
