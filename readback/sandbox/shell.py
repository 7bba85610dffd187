"""A child that runs whole cells in IPython, as a kernel would, among the learner's files.

It is confined exactly as any other child is, so it starts no program.
"""

import base64
import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lab import chapters
from lab._lesson.lessons import Lesson
from lab._ui.view import WATCHED
from lab.checking import attempt, plain
from lab.checking.observing import capture, describe
from lab.checking.stubs import is_untouched
from readback.errors import is_about_name
from readback.sandbox import child, commands

_PRELOADED = ("lab.controls", "lab.draw")
_NEVER_REPLACED = sys.stdlib_module_names | {"lab", "readback"}


def _nothing(*_: Any, **__: Any) -> None:
    return None


class Shell(InteractiveShell):
    """Nobody is watching, so it spends no time on tracebacks, help or plots."""

    showtraceback = showsyntaxerror = enable_gui = enable_matplotlib = _nothing

    def system(self, cmd: str) -> None:
        self.getoutput(cmd, depth=1)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        commands.run(self.var_expand(cmd, depth=depth + 1))  # type: ignore[no-untyped-call]
        return [] if split else ""

    def ask_exit(self) -> None:
        raise SystemExit


def the_shell() -> Shell:
    settings = {
        "HistoryManager": {"enabled": False},
        "DisplayFormatter": {"active_types": ["text/plain"]},
    }
    return Shell.instance(config=Config(settings))


class Libraries:
    """Finds the standard library where it was at the start, whatever is put on `sys.path`."""

    def __init__(self) -> None:
        self._path = sys.path.copy()

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        if name not in _NEVER_REPLACED:
            return None
        if spec := PathFinder.find_spec(name, self._path):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


class ShellLearner(child.Learner):
    """The learner's names, built up one cell at a time. Their own calls of checks do nothing."""

    def __init__(self) -> None:
        super().__init__()
        self._shell = the_shell()
        self._shell.init_sys_modules()  # type: ignore[no-untyped-call]
        self.names = self._shell.user_ns
        self.names.update(input=child.no_input)
        for name in ("pip", "conda", "mamba", "uv", "matplotlib", "pinfo", "pinfo2"):
            self._shell.register_magic_function(_nothing, "line", name)
        for name in ("ask", "check", "hints"):
            setattr(Lesson, name, _nothing)
        for module in _PRELOADED:
            importlib.import_module(module)
        # This compiles the tokenizer, or else every fork would.
        self._shell.transform_cell('"""A"""')  # type: ignore[no-untyped-call]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), Libraries())
        sys.dont_write_bytecode = True

    def put(self, path: str, content: str) -> dict[str, Any]:
        """Write a file. This comes before any of the learner's code, so `trouble` is true."""
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(base64.b64decode(content))
        except OSError as error:
            return {"trouble": "" if is_about_name(error) else error.strerror}
        return {"trouble": ""}

    def enter(self, folder: str) -> dict[str, Any]:
        """Go to the notebook's folder, from which modules can then be imported."""
        reply = self.put(f"{folder}/.here", "")
        attempt(os.chdir, folder)
        attempt(Path(".here").unlink)
        sys.path.insert(0, "")
        return reply

    def run(self, code: str) -> dict[str, Any]:
        importlib.invalidate_caches()  # Cells follow one another faster than a folder's time moves.
        WATCHED.set(False)
        with capture():
            ran = attempt(self._shell.run_cell, code, store_history=True)
        WATCHED.set(True)  # A check meets the code just as it would in a notebook.
        error = ran["result"] and (ran["result"].error_before_exec or ran["result"].error_in_exec)
        return {"error": plain(describe(error) if error is not None else ran["error"])}

    def check(self, chapter: str, check: str, values: dict[str, Any]) -> dict[str, Any]:
        exercise = (self._own or chapters.load(chapter)).exercise_of(check)
        if attempt(is_untouched, self.names.get(exercise.name), exercise)["result"]:
            return {"untouched": True}
        return super().check(chapter, check, values)


def main() -> None:
    """As a template if it was given a socket, and otherwise as a process of its own."""
    if sys.argv[2:]:
        from readback.sandbox import template  # The box has no ctypes for it.

        for chapter in chapters.ids():  # Or else each fork would import its chapter's.
            importlib.import_module(f"lab.chapters.{chapters.module_of(chapter)}.pictures")
        template.main(ShellLearner)
    else:
        child.main(ShellLearner)
