"""Keeping a cell's results out of sight until a question is closed.

Each result takes its place in the cell as a blank output, and is filled in later. So a notebook
that is saved meanwhile does not hold it, and one saved afterwards holds it as a plain output.
"""

import io
import sys
from dataclasses import dataclass
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.getipython import get_ipython

from lab._ui.outputs import Blank, Slot
from lab._ui.view import view

WAITING = (
    "The result appears here when you commit to the question above, or skip it. "
    "If you already have, choose Run → Run All Cells."
)

_holds: list["_Hold"] = []
_switched_off = False


def switch_off() -> None:
    """Hold nothing more in this kernel, as its page hides such cells by itself."""
    global _switched_off
    _switched_off = True


def hold(chapter: str, question: str) -> None:
    """Keep back what the running cell shows from here on. Errors and stderr are not kept back."""
    shell: Any = get_ipython()
    if _switched_off or shell is None:
        return
    if not isinstance(shell.display_pub, _Hold):
        _holds.append(_Hold(shell))
    shell.display_pub.questions.add((chapter, question))


def release(chapter: str, question: str | None = None) -> None:
    """Show the results that waited only for this question, or for any of the chapter's."""
    for each in _holds.copy():
        each.questions -= {(chapter, question or name) for _, name in each.questions}
        if not each.questions:
            _holds.remove(each)
            each.show()


@dataclass(frozen=True)
class _Result:
    data: dict[str, Any]
    metadata: dict[str, Any]

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.data, self.metadata


class _Hold(DisplayPublisher):
    """Stands in for the shell's publisher, for stdout and for the last expression's hook."""

    def __init__(self, shell: Any) -> None:
        super().__init__(shell=shell)  # type: ignore[no-untyped-call]
        self.questions: set[tuple[str, str]] = set()
        self._shell, self._printed = shell, io.StringIO()
        line = Slot()
        line.show(view("waiting.html", WAITING))
        self._results: dict[str, Any] = {line.id: Blank()}
        self._publisher, self._stdout, self._hook = shell.display_pub, sys.stdout, sys.displayhook
        shell.display_pub, sys.stdout, sys.displayhook = self, self._printed, self._last_expression
        shell.events.register("post_run_cell", self._stop)

    def publish(  # type: ignore[override]
        self, data: Any, metadata: Any = None, *, transient: Any = None, update: bool = False
    ) -> None:
        slot = Slot((transient or {}).get("display_id", ""))
        if update and slot.id not in self._results:  # It redraws another cell's output.
            self._publisher.publish(data, metadata, transient=transient, update=True)
            return
        self._keep_printed()
        self._keep(slot, _Result(data, metadata or {}))

    def clear_output(self, wait: bool = False) -> None:
        self._keep_printed()
        self._results = dict.fromkeys(self._results, Blank())

    def show(self) -> None:
        self._stop()
        for display_id, result in self._results.items():
            Slot(display_id).update(result)

    def _last_expression(self, value: object) -> None:
        if value is not None and not self._shell.displayhook.quiet():
            data, metadata = self._shell.display_formatter.format(value)
            if data:
                self.publish(data, metadata)

    def _keep_printed(self) -> None:
        if text := self._printed.getvalue():
            self._printed.seek(0)
            self._printed.truncate()
            self._keep(Slot(), _Result({"text/plain": text.removesuffix("\n")}, {}))

    def _keep(self, slot: Slot, result: _Result) -> None:
        if slot.id not in self._results:
            self._shell.display_pub = self._publisher
            slot.show(Blank())
            self._shell.display_pub = self
        self._results[slot.id] = result

    def _stop(self, *_: object) -> None:
        if self._shell.display_pub is not self:
            return
        self._keep_printed()
        self._shell.events.unregister("post_run_cell", self._stop)
        self._shell.display_pub, sys.stdout = self._publisher, self._stdout
        if sys.displayhook == self._last_expression:
            sys.displayhook = self._hook

    def __getattr__(self, name: str) -> Any:
        """A kernel asks more of its own publisher than IPython does, such as `set_parent`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._publisher, name)
