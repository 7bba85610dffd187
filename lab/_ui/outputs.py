"""Outputs that are redrawn after their cell has run."""

from typing import Any
from uuid import uuid4

from IPython.display import display


class Blank:
    """What an output holds while it has nothing to show, since none can be taken away."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": "", "text/plain": ""}


class Slot:
    """One such output. Its id is also in its metadata, which is saved and so outlives a reload."""

    def __init__(self, display_id: str = "") -> None:
        self.id = display_id or uuid4().hex

    def show(self, content: Any) -> None:
        display(content, display_id=self.id, metadata=self._metadata())

    def update(self, content: Any) -> None:
        display(content, display_id=self.id, metadata=self._metadata(), update=True)

    def _metadata(self) -> dict[str, Any]:
        return {"readback": {"display": self.id}}
