"""How often open pages ask for news. The more of them there are, the less often each does."""

import time
from collections import OrderedDict
from threading import Lock

A_SECOND = 25
"""The requests to aim for from all pages, and as many again from those that wait for a mark."""
QUICKEST, USUAL, SLOWEST = 0.5, 4.0, 30.0


class Pace:
    def __init__(self) -> None:
        self._seen = {soon: OrderedDict[str, float]() for soon in (False, True)}
        self._lock = Lock()

    def again(self, login: str, *, soon: bool) -> float:
        """The seconds that this page should wait."""
        with self._lock:
            now, alike = time.monotonic(), self._seen[soon]
            for each in self._seen.values():
                each.pop(login, None)
                while each and now - next(iter(each.values())) > 2 * SLOWEST:
                    each.popitem(last=False)
            alike[login] = now
            return min(max(len(alike) / A_SECOND, QUICKEST if soon else USUAL), SLOWEST)
