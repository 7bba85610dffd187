"""Naming a mistake by the signs that it leaves."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from lab.checking.declarations import Mistake, Trace
from lab.checking.evidence import RAISED, UNRECOGNISED


class Observed(Protocol):
    """One call of the learner's code, as a verdict has read it from the trace."""

    error: Trace


T = TypeVar("T", bound=Observed)
Sign = Callable[[T], bool]


class Signs(Generic[T]):
    """An exercise's mistakes. Declare causes before their effects."""

    def __init__(self) -> None:
        self._known: list[tuple[Mistake, Sign[T]]] = []

    def of(self, name: str, title: str, advice: str) -> Callable[[Sign[T]], Sign[T]]:
        """Declare a mistake, as a decorator of the function that recognises it."""

        def register(sign: Sign[T]) -> Sign[T]:
            self._known.append((Mistake(name, title, advice), sign))
            return sign

        return register

    def diagnose(self, *calls: T) -> Mistake:
        """The first mistake whose sign shows in any of these calls."""
        fallback = RAISED if any(call.error for call in calls) else UNRECOGNISED
        return next((mistake for mistake, sign in self._known if any(map(sign, calls))), fallback)
