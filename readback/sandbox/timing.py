"""A learner's time: what their code spends computing or waiting, not what the machine takes."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import psutil

from readback.errors import Trouble

TICK = 0.05
LONGEST_STEP = 0.5
"""The most that one look at the clock can cost, however long the machine was asleep before it."""
PATIENCE = 20.0
"""Seconds for which a process may be kept from running, on top of four times its limit."""
_HELD = {psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP, psutil.STATUS_DISK_SLEEP}
if sys.platform == "linux":  # Elsewhere, a process that sleeps is also said to be running.
    _HELD.add(psutil.STATUS_RUNNING)


class Clock:
    """Times one request. A quick one never has to look at its processes."""

    def __init__(self, processes: Callable[[], Iterable[psutil.Process]], seconds: float) -> None:
        self._processes, self._seconds = processes, seconds
        self._last = time.monotonic()
        self._cpu: float | None = None
        self._computed = self._waited = self._held = 0.0

    @property
    def spent(self) -> float:
        return self._computed + self._waited + min(time.monotonic() - self._last, TICK)

    @property
    def sure(self) -> bool:
        """Whether the time went mostly on computing, which a busy machine cannot add to."""
        return self._computed > self._waited

    def is_up(self) -> bool:
        """Call this at least every few ticks. Raises Trouble if the code is not being run."""
        if (step := min(time.monotonic() - self._last, LONGEST_STEP)) < TICK:
            return False
        self._last, cpu, held = time.monotonic(), 0.0, False
        for process in self._processes():
            with suppress(psutil.Error):
                cpu += sum(process.cpu_times()[:4])
                held = held or process.status() in _HELD
        computed = 0.0 if self._cpu is None else min(max(cpu - self._cpu, 0), step + TICK)
        self._cpu, rest = cpu, max(step - computed, 0)
        self._computed += computed
        if held:
            self._held += rest
        else:
            self._waited += rest
        if self._held > PATIENCE + 4 * self._seconds:
            raise Trouble("its process was kept from running", by_code=True)
        return self._computed + self._waited > self._seconds
