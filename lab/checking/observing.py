"""The half of a check that runs beside the learner's code."""

import io
import linecache
import math
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from lab._model.scripted import Call
from lab.checking.declarations import Check, Trace

MAX_PRINTED = 2_000
MAX_TEXT = 100_000
MAX_ITEMS = 200_000
MAX_DEPTH = 30
CUT = "… [cut]"
TOO_LARGE = "the result is too large, or holds itself"
LIBRARIES = [str(Path(__file__).parents[1]), str(Path(linecache.__file__).parent)]


class AlreadyPlain(list[Trace]):
    """A scenario's trace whose every part came from `plain`, so `observe` need not copy it."""


def plain(value: Any) -> Trace:
    """A copy of `value` that JSON can hold. Any other object becomes `{"<object>": its type}`.

    No method of the learner's runs here, so an object cannot claim to equal anything.
    """
    return None if value is None else _copy(value, 0, [MAX_ITEMS])


def _copy(item: Any, depth: int, room: list[int]) -> Trace:
    """`room` holds how many more items may come. Much of grading is here, so it makes few calls."""
    kind = type(item)
    if kind is dict or (kind is not list and issubclass(kind, dict)):
        room[0] -= 2 * dict.__len__(item)
        if room[0] < 0 or depth > MAX_DEPTH:
            raise OverflowError(TOO_LARGE)
        made = {}
        for key, value in dict.items(item):
            if not (type(key) is str and key.isascii() and len(key) <= MAX_TEXT):
                key = str(_copy(key, depth + 1, room))
            short = type(value) is str and value.isascii() and len(value) <= MAX_TEXT
            made[key] = value if short else _copy(value, depth + 1, room)
        return made
    if kind is list or issubclass(kind, (list, tuple)):
        base: Any = list if kind is list or issubclass(kind, list) else tuple
        room[0] -= base.__len__(item)
        if room[0] < 0 or depth > MAX_DEPTH:
            raise OverflowError(TOO_LARGE)
        items = []
        for each in base.__iter__(item):
            items.append(_copy(each, depth + 1, room))
        return items
    if kind is str and item.isascii() and len(item) <= MAX_TEXT:
        return item
    if item is None or kind is bool or (kind is int and item.bit_length() < 1000):
        return item
    if issubclass(kind, str):
        text = str.encode(item, "utf-8", "backslashreplace").decode()
        return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + CUT
    if issubclass(kind, int) and int.bit_length(item) < 1000:
        return int.__int__(item)
    if issubclass(kind, float) and math.isfinite(item):
        return float.__float__(item)
    return {"<object>": kind.__name__}


def describe(error: BaseException) -> dict[str, Any]:
    """An exception as plain data, with the last line of the learner's that it passed through."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if line and not file.startswith((*LIBRARIES, "<frozen")):  # A bare jump has no line.
            source = linecache.getline(file, line).strip()
            where = f"line {line}: {source}" if source else f"line {line}"
    try:
        message = str(error)[:500]
    except Exception:
        message = ""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    return {"type": kinds[0], "kinds": kinds, "message": message, "where": where[:300]}


def attempt(code: Callable[..., Any], /, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Call the learner's code. Gives `result`, the object itself, and `error`, described."""
    try:
        return {"result": code(*args, **kwargs), "error": None}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return {"result": None, "error": describe(error)}


def calls_of(calls: list[Call]) -> Trace:
    """Recorded calls as plain data: each has `system`, `messages`, `tools` and `reply`."""
    return plain([vars(call) for call in calls])


class Printed(io.StringIO):
    """Keeps the start of what is written to it."""

    cut = False

    def write(self, text: str) -> int:
        room = MAX_PRINTED - self.tell()
        self.cut = self.cut or len(text) > room
        super().write(text[:room])
        return len(text)

    def text(self) -> str:
        return "" if self.closed else self.getvalue() + (CUT if self.cut else "")


@contextmanager
def capture() -> Iterator[Printed]:
    """Catch what is printed, so that a warning or a log line cannot cost marks."""
    printed = Printed()
    with redirect_stdout(printed), redirect_stderr(printed):
        yield printed


def observe(check: Check, code: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Run a scenario. Gives its `trace`, an `error` that it let through, and what was `printed`."""

    def trace() -> Trace:
        made = check.scenario(code, **plain(dict(values)))
        return list(made) if type(made) is AlreadyPlain else plain(made)

    with capture() as printed:
        outcome = attempt(trace)
    error = plain(outcome["error"])
    return {"trace": outcome["result"], "error": error, "printed": plain(printed.text())}
