"""The errors that the command shows without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from readback.remedies import Advice


class Problem(Exception):
    """Something that the user can put right. The message names the cause and the remedy.

    Where the remedy is a command or an option, the message is an `Advice`, which has it as data.
    """

    @property
    def message(self) -> str:
        return self.args[0] if self.args and isinstance(self.args[0], Advice) else str(self)


class Cancelled(Problem):
    """An act was asked to stop. What it finished is kept, and running it again does the rest."""


class Trouble(Problem):
    """A fault of ours or of the machine's. It costs no marks: the work waits to be graded.

    `by_code` says that a learner's code could also have brought it about.
    """

    def __init__(self, reason: str, by_code: bool = False) -> None:
        super().__init__(reason, by_code)
        self.reason, self.by_code = reason, by_code

    def __str__(self) -> str:
        return f"Code could not be checked: {self.reason}. Run this again once that is mended."


class Busy(Problem):
    """Another run kept the course's lock for too long. `holder` says which."""

    def __init__(self, holder: str, seconds: float) -> None:
        super().__init__(holder, seconds)
        self.holder, self.seconds = holder, seconds

    def __str__(self) -> str:
        return (
            f"This course is in use by {self.holder}, and was not free within {self.seconds:g} s. "
            "Try again when that has ended, or raise c.Readback.lock_seconds."
        )


def in_words(error: OSError) -> str:
    reason = error.strerror or str(error)[:300]
    return f"{error.filename}: {reason}" if error.filename else reason


@contextmanager
def refusing_newer(path: Path) -> Iterator[None]:
    """Turns a format from a later Readback into a Problem that names its file."""
    from lab._lesson.formats import NewerFormat

    try:
        yield
    except NewerFormat as error:
        raise Problem(f"{path}: {error}.") from None
