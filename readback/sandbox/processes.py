"""Starting a process in a scratch folder, and leaving nothing of either."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from readback.sandbox.policy import environment


def start(command: list[str], scratch: str, **streams: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command, cwd=scratch, env=environment(scratch), start_new_session=True, **streams
    )


def remove_scratch(scratch: Path | str) -> None:
    with suppress(RecursionError):  # A learner's code can nest folders deeper than Python goes.
        shutil.rmtree(scratch, ignore_errors=True)


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
