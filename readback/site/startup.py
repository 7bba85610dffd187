"""Run by each kernel in the browser as it starts. It makes up for what that kernel lacks."""

import os
import secrets
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

MAX_WRITES = 10_000


def adapt(shell: Any) -> None:
    shell.Completer.use_jedi = False
    _name_the_learner()
    _heed_silence(shell)
    _limit_printing(shell)


def _name_the_learner() -> None:
    """Options are shuffled by the user's name, and in Pyodide everyone has the same."""
    os.environ["LOGNAME"] = secrets.token_hex(8)
    with suppress(OSError):
        os.environ["LOGNAME"] = Path("/drive/.readback/learner.txt").read_text()


def _heed_silence(shell: Any) -> None:
    """Or the request that wakes a page would count as a cell that the learner has run."""
    run_cell = shell.run_cell

    def run(raw_cell: str, **options: Any) -> Any:
        if shell.kernel.get_parent()["content"].get("silent"):
            options |= {"silent": True, "store_history": False}
        return run_cell(raw_cell, **options)

    shell.run_cell = run


def _limit_printing(shell: Any) -> None:
    """The page cannot interrupt a cell, and one that prints for ever would freeze the page."""
    stream = import_module("pyodide_kernel.display").LiteStream
    writes, write = 0, stream.write

    def afresh(_: object = None) -> None:
        nonlocal writes
        writes = 0

    def counted(self: object, text: str) -> None:
        nonlocal writes
        writes += 1
        if writes > MAX_WRITES:
            afresh()
            raise KeyboardInterrupt("This cell printed too much. Does a loop in it never end?")
        write(self, text)

    stream.write = counted
    shell.events.register("pre_run_cell", afresh)
