"""How a long act reports its progress, and learns that it should stop."""

from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass, field
from threading import Event
from typing import TypeVar

from readback.errors import Cancelled

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    """`step` is a word such as `grading`, and `subject` what it is being done to.

    The step `waiting` has no total, and its subject is whoever holds the course's lock.
    """

    step: str
    subject: str = ""
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Monitor:
    """`progress` is called on the act's own thread. Set `cancel`, from any thread, to stop it."""

    progress: Callable[[Progress], object] = lambda _: None
    cancel: Event = field(default_factory=Event)

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled("Stopped. What was finished is kept; run it again to do the rest.")

    def each(
        self, items: Iterable[Item], step: str, subject: str = "", total: int = 0
    ) -> Iterator[Item]:
        """The items, with a report after each, and a chance to stop before each."""
        total = len(items) if isinstance(items, Sized) else total
        self.progress(Progress(step, subject, 0, total))
        for done, item in enumerate(items, 1):
            self.check()
            yield item
            self.progress(Progress(step, subject, done, total))


UNWATCHED = Monitor()
