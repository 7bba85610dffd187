"""Opening files as Windows does, so that a forgotten `encoding` shows on every computer."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

DEFAULT = "cp1252"


@contextmanager
def default_encoding() -> Iterator[None]:
    """For a while, `open` in the notebook and a `Path`'s methods default to `DEFAULT`."""
    notebook, library = vars(sys.modules["__main__"]), vars(io)
    own_open, usual_choice = notebook.get("open"), library["text_encoding"]

    def open_text(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if "b" not in mode and len(args) < 2:  # `encoding` comes second after `mode`.
            options["encoding"] = options.get("encoding") or DEFAULT
        return (own_open or open)(file, mode, *args, **options)

    notebook["open"] = open_text
    library["text_encoding"] = lambda encoding, stacklevel=2: encoding or DEFAULT
    try:
        yield
    finally:
        library["text_encoding"] = usual_choice
        if own_open:
            notebook["open"] = own_open
        else:
            del notebook["open"]
