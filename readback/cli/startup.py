"""Importing nbgrader quickly. By itself it brings in a web server, every exporter and more."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import ModuleType
from typing import Any

PUT_OFF = ("nbgrader", "nbconvert", "nbconvert.exporters", "requests", "IPython")
"""Packages whose `__init__` imports much that grading does not use. Parents come first."""
FUNCTIONS_ONLY = ("setuptools.archive_util",)
"""Slow modules from which nbgrader imports functions, and nothing else."""


@contextmanager
def quick_imports() -> Iterator[None]:
    """For a command's first imports. What they make is never garbage, so it is not searched."""
    if "nbgrader" in sys.modules:
        yield
        return
    for name in PUT_OFF:
        put_off(name)
    for name in FUNCTIONS_ONLY:
        sys.modules.setdefault(name, _Forwarding(name))
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        for name in FUNCTIONS_ONLY:
            if isinstance(sys.modules[name], _Forwarding):
                del sys.modules[name]


class _Forwarding(ModuleType):
    """Stands in for a module during those imports. Calling a function imports the real one."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **more: getattr(import_module(self.__name__), name)(*args, **more)


def put_off(name: str) -> None:
    """Let a package's modules be imported, and run its `__init__` when that is first needed."""
    above, _, last = name.rpartition(".")
    parent = import_module(above) if above else None
    spec = PathFinder.find_spec(name, parent.__path__ if parent else None)
    if name in sys.modules or not (spec and (loader := spec.loader)):
        return
    package = sys.modules[name] = module_from_spec(spec)
    lock, begun = threading.RLock(), False

    def missing(attribute: str) -> Any:
        nonlocal begun
        inside = f"{name}.{attribute}"
        if not attribute.startswith("__") and PathFinder.find_spec(inside, package.__path__):
            return import_module(inside)
        with lock:
            if not begun:
                begun = True
                loader.exec_module(package)
        if attribute not in vars(package):
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        return vars(package)[attribute]

    vars(package)["__getattr__"] = missing
    if parent:
        setattr(parent, last, package)
