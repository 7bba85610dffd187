"""Signs that a run went wrong because of the machine."""

import signal
import tempfile
from pathlib import Path

from readback.errors import Trouble

_FROM_OUTSIDE = {getattr(signal, name, None) for name in ("SIGKILL", "SIGTERM", "SIGHUP")}


def was_killed(exit_code: int | None) -> bool:
    """Whether a process ended as it would by a person's hand, or for want of memory."""
    return exit_code is not None and -exit_code in _FROM_OUTSIDE


def killed() -> Trouble:
    return Trouble("its process was killed", by_code=True)


def check_room(folder: Path | str) -> None:
    """Raises Trouble unless a small file can be written here."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(16_384))
    except OSError as error:
        raise Trouble(f"the temporary folder cannot be written to ({error.strerror})") from None
