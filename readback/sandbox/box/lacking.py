"""What code asked of the box in vain, though an ordinary Python might have had it."""

import _thread
import hashlib
import os
import select
import signal
import site
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType
from typing import Any

import lab

THREAD, ASYNCIO = "a thread", "asyncio's loop"
MET: set[str] = set()
"""Those two, and the dotted names of modules and of attributes of `_PARTIAL`."""
_PARTIAL = {each.__name__: each for each in (hashlib, os, select, signal, socket, time)}
_LIBRARIES = tuple(f"{each}/" for each in sys.path if each)


def watch() -> None:
    """In the box. Code may catch the error and then fail a check, so the error itself won't do."""
    sys.meta_path.append(_LastFinder())
    for name, module in _PARTIAL.items():
        vars(module)["__getattr__"] = partial(_no_attribute, name)
    starters = {threading: "_start_joinable_thread", _thread: "start_new_thread"}
    for module, name in starters.items():
        setattr(module, name, _noting(THREAD, getattr(module, name)))
    socket.socketpair = _noting(ASYNCIO, socket.socketpair)


def _noting(lack: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def noted(*given: Any, **more: Any) -> Any:
        MET.add(lack)
        return function(*given, **more)

    return noted


def _is_learners(frame: FrameType | None) -> bool:
    """Libraries try for what they can do without."""
    while frame and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    return not (frame and frame.f_code.co_filename.startswith((*_LIBRARIES, "<frozen")))


def _no_attribute(module: str, name: str) -> None:
    if _is_learners(sys._getframe(1)):  # noqa: SLF001
        MET.add(f"{module}.{name}")
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _LastFinder:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "tzdata" or _is_learners(sys._getframe(1)):  # noqa: SLF001
            MET.add(name)


def is_ours(lack: str) -> bool:
    """Outside the box: whether the grader's own Python has it. Nothing is imported to find out."""
    top, *rest = lack.split(".")
    if top in _PARTIAL and len(rest) == 1:
        return hasattr(_PARTIAL[top], rest[0])
    if lack in (THREAD, ASYNCIO, *sys.stdlib_module_names):
        return True
    path = [str(Path(lab.__file__).parents[1])] if top == "lab" else site.getsitepackages()
    path = [*path, site.getusersitepackages()]
    for part in (top, *rest):
        spec = PathFinder.find_spec(part, path) if part.isidentifier() else None
        if spec is None:
            return False
        path = [*(spec.submodule_search_locations or ())]
    return True
