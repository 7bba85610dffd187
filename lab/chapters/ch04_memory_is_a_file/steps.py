"""The things that a check can do to a conversation. `who` says which one it is done to."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class New:
    """Make a conversation. Those that name the same `model` share one."""

    who: str
    system: str
    model: str = "the usual model"


@dataclass(frozen=True)
class Ask:
    """Take a turn. `reply` is what the stand-in answers to the right request."""

    who: str
    text: str
    reply: str = "Noted."


@dataclass(frozen=True)
class Reset:
    who: str


@dataclass(frozen=True)
class Save:
    """Save to the one file that a plan has, over whatever is in it."""

    who: str
    as_str: bool = False


@dataclass(frozen=True)
class Load:
    """Write `data` to the file, as someone might by hand, and load it with a model of its own."""

    who: str
    data: dict[str, Any]
    as_str: bool = False


Step = New | Ask | Reset | Save | Load


def told(step: Step) -> str:
    """A step as the line of Python that it stands for."""
    match step:
        case New(who, system):
            return f"{who} = Conversation(model, {system!r})"
        case Ask(who, text):
            return f"{who}.ask({text!r})"
        case Reset(who):
            return f"{who}.reset()"
        case Save(who, as_str):
            return f"{who}.save({_path(as_str)})"
        case Load(who, _, as_str):
            return f"{who} = Conversation.load({_path(as_str)}, model)"


def _path(as_str: bool) -> str:
    return "'chat.json'" if as_str else "Path('chat.json')"
