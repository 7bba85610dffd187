"""What a check tries: one call of the learner's code, and the arguments that stay alive."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from lab._model.scripted import Step
from lab.checking.declarations import Trace

UNSTATED: Any = type("Unstated", (), {"__repr__": lambda self: "UNSTATED"})()


@dataclass(frozen=True)
class Case:
    """One call, on a copy of `args`. A check's cases run in order.

    `want` is the result that is due. A generated case that leaves it out gets the result of the
    master's solution. `raises` names the exception that is due instead. In a `lenient` case,
    raising and not raising are for `expect` alone to judge. A `probe` never fails: it is there for
    signs to look at. `about` is the author's own, to read back from `seen.case`.

    For steps on an object, `keep` names the result, and a later case calls a `method` `on` that
    name. `call(target, *args)` replaces the plain call. After the step, `look(object)` gives
    `seen.state`.
    """

    args: tuple[Any, ...] = ()
    want: Any = UNSTATED
    situation: str = ""
    _: KW_ONLY
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    raises: str = ""
    lenient: bool = False
    about: Any = None
    probe: bool = False
    keep: str = ""
    on: str = ""
    method: str = ""
    call: Callable[..., Any] | None = None
    look: Callable[[Any], Any] | None = None

    def __post_init__(self) -> None:
        if type(self.args) is not tuple:
            raise TypeError(
                "A case's arguments are a tuple, as in `Case((a, b), want)`. "
                "One alone needs a comma: `Case((a,), want)`."
            )

    @property
    def values(self) -> tuple[Any, ...]:
        return (*self.args, *self.kwargs.values())


@dataclass(frozen=True)
class Script:
    """An argument that becomes a ScriptedModel. Those with one `name` are one model.

    What it is sent is in `seen.calls`. A case that calls it more than `most` times is stopped.
    """

    steps: list[Step]
    name: str = ""
    most: int = 30


@dataclass(frozen=True)
class Shared:
    """A list or a dict that the cases with this `name` pass on from one to the next."""

    name: str
    start: list[Any] | dict[str, Any] = field(default_factory=list)


@dataclass(frozen=True)
class Kept:
    """The result of the earlier case that has this for its `keep`."""

    name: str


@dataclass(frozen=True)
class File:
    """The path of a file that a check's cases share. `seen.after` has its text, or None.

    If there is `text`, it is written there first.
    """

    name: str
    text: str | None = None
    as_str: bool = False


@dataclass(frozen=True)
class Live:
    """An object from `make()`, seen through `look(object)`. Those with one `name` are one object.

    A learner's process can report anything, so `fits(seen)` says what `look` could have given.
    """

    make: Callable[[], Any]
    look: Callable[[Any], Any]
    fits: Callable[[Trace], bool]
    name: str = ""


PROPS = (Script, Shared, Kept, File, Live)
