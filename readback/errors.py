"""The errors that the command shows without a traceback."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from readback.remedies import COMMAND, Advice


class Problem(Exception):
    """Something that the user can put right. The message names the cause and the remedy.

    Where the remedy is a command or an option, the message is an `Advice`, which has it as data.
    """

    @property
    def message(self) -> str:
        return self.args[0] if self.args and isinstance(self.args[0], Advice) else str(self)


def no_student(student: str) -> Problem:
    return Problem(f"There is no student {student!r}. Give the id that exports show.")


class Cancelled(Problem):
    """An act was asked to stop. What it finished is kept, and running it again does the rest."""


class Unconfirmed(Problem):
    """A hand-in was not taken. With this `key` it will be, for as long as it `costs` the same."""

    def __init__(self, costs: list[str], key: str) -> None:
        super().__init__(f"Nothing was handed in. {' '.join(costs)}")
        self.costs, self.key = costs, key


class Trouble(Problem):
    """A fault of ours or of the machine's. It costs no marks: the work waits to be graded.

    `by_code` says that a learner's code could also have brought it about.
    """

    def __init__(self, reason: str, by_code: bool = False) -> None:
        super().__init__(reason, by_code)
        self.reason, self.by_code = reason, by_code

    def __str__(self) -> str:
        return f"Code could not be checked: {self.reason}. Run this again once that is mended."


class CannotConfine(Trouble):
    """Code `needs` something that this system cannot give it in confinement. It was not run so."""

    def __init__(self, needs: str) -> None:
        super().__init__(f"it needs {needs}, and this system cannot run that in confinement")
        self.args = (needs,)

    def __str__(self) -> str:
        return f"Code could not be checked: {self.reason}. {COMMAND['trust']}"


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


def is_about_name(error: OSError) -> bool:
    """Whether a file cannot be written because of its name, and not because of the disk."""
    if isinstance(error, PermissionError) and sys.platform == "win32":  # It has no EISDIR.
        return bool(error.filename) and Path(error.filename).is_dir()
    clashes = (errno.ENOTDIR, errno.EEXIST, errno.EISDIR)
    return error.errno in (*clashes, errno.ENAMETOOLONG, errno.EILSEQ, errno.EINVAL)


def is_open_elsewhere(error: OSError) -> bool:
    """Windows refuses to change a file that another program has open, and blames permissions."""
    if not (sys.platform == "win32" and isinstance(error, PermissionError) and error.filename):
        return False
    return os.path.isfile(error.filename) and os.access(error.filename, os.W_OK)  # noqa: PTH113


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
