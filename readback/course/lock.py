"""One run at a time in a course. The system frees the lock if its holder is killed."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from readback.errors import Busy
from readback.monitor import Monitor, Progress
from readback.text import decode, printable


@contextmanager
def locked(root: Path, act: str, seconds: float, monitor: Monitor) -> Iterator[None]:
    """Raises Busy after `seconds` of waiting. The monitor is told whom it is waiting for."""
    lock, card = FileLock(root / ".readback.lock"), root / ".readback.holder.lock"
    give_up, told = time.monotonic() + seconds, ""
    while not lock.is_locked:
        monitor.check()
        try:
            lock.acquire(timeout=min(seconds, 0.2))
        except Timeout:
            holder = _holder(card)
            if time.monotonic() >= give_up:
                raise Busy(holder, seconds) from None
            if holder != told:
                monitor.progress(Progress("waiting", told := holder))
    try:
        with suppress(OSError):  # The card is a courtesy, and a full disk should not stop a report.
            who = f"{psutil.Process().username()}, process {os.getpid()}"
            since = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
            card.write_text(f"{act} ({who}, since {since})", encoding="utf-8")
        yield
    finally:
        with suppress(OSError):
            card.unlink()
        lock.release()


def _holder(card: Path) -> str:
    with suppress(OSError):
        if text := printable(decode(card.read_bytes()[:300])):
            return text
    return "another run"
