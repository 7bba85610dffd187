"""How often open pages ask for news. The more of them there are, the less often each does."""

import time
from collections import OrderedDict
from threading import Lock
from typing import Literal

A_SECOND = 25
"""The requests to aim for from each kind of page."""
Need = Literal["nothing", "an update", "a mark"]
QUICKEST: dict[Need, float] = {"nothing": 4, "an update": 0.5, "a mark": 0.5}
SLOWEST = 30


class Pace:
    """Pages are counted by what they wait for, so that the few who need a mark get it soon."""

    def __init__(self) -> None:
        self._seen = {need: OrderedDict[str, float]() for need in QUICKEST}
        self._lock = Lock()

    def again(self, login: str, need: Need) -> float:
        """The seconds that this page should wait."""
        with self._lock:
            now, alike = time.monotonic(), self._seen[need]
            for each in self._seen.values():
                each.pop(login, None)
                while each and now - next(iter(each.values())) > 2 * SLOWEST:
                    each.popitem(last=False)
            alike[login] = now
            return min(max(len(alike) / A_SECOND, QUICKEST[need]), SLOWEST)
