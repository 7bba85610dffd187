"""What runs inside a confined kernel of our own Python, to fit it for grading."""

import ctypes
import importlib
import mmap
import os
import sys
import sysconfig
from collections.abc import Collection
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

_LIBRARIES = ("<frozen", *(sysconfig.get_path(n) for n in ("stdlib", "purelib", "platlib")))
_students: set[str] = set()
"""The file names that Python gives the student's cells, and the paths of their files."""
_is_students_turn = False
_semaphores: list[mmap.mmap] = []


def prepare(shell: Any, students_files: Collection[str]) -> None:
    """It has no terminal device for `!` to use, and installs nothing."""
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    shell.colors = "nocolor"
    shell.system = lambda line: print(*shell.getoutput(line), sep="\n")  # noqa: T201
    for name in ("pip", "conda", "mamba", "uv"):
        shell.register_magic_function(lambda line: None, "line", name)
    _import_from_folder()
    _students.update(str(Path(name).absolute()) for name in students_files)
    _tell_cells_apart(shell.compile)
    if sys.platform == "linux":
        _lock_without_shared_files()


def next_cell(shell: Any, *, is_students: bool, is_test: bool) -> None:
    """Before a test, undo whatever would rewrite it."""
    global _is_students_turn
    _is_students_turn = is_students
    _spare_students_stderr()  # Not in `prepare`: IPython restores its streams after each cell.
    if is_test:
        importlib.invalidate_caches()  # Hidden files may have come.
        shell.input_transformers_post.clear()
        shell.ast_transformers.clear()
        shell.input_transformer_manager = type(shell.input_transformer_manager)()


def _import_from_folder() -> None:
    """As in Jupyter: after the standard library, and before any package, our own `lab` included."""
    standard = os.path.dirname(_LIBRARIES[1])  # noqa: PTH120
    first = [p for p in sys.path if p.startswith(standard) and "-packages" not in p]
    sys.path[:] = [*first, "", *(each for each in sys.path if each not in first)]
    if Path("lab.py").exists() or any(Path("lab").glob("*.py")):
        for name in [name for name in sys.modules if name.partition(".")[0] == "lab"]:
            del sys.modules[name]


def _tell_cells_apart(compiler: Any) -> None:
    named = compiler.get_code_name

    def noting(*given: Any, **more: Any) -> str:
        name: str = named(*given, **more)
        (_students.add if _is_students_turn else _students.discard)(name)
        return name

    compiler.get_code_name = noting


@cache
def _spare_students_stderr() -> None:
    """A test fails if it writes to stderr. What its student's code writes there goes to stdout."""
    stderr: Any = sys.stderr
    write, write_out = stderr.write, sys.stdout.write

    def sorted_out(text: str) -> Any:
        return (write_out if _is_harmless(sys._getframe(1)) else write)(text)  # noqa: SLF001

    stderr.write = sorted_out


def _is_harmless(frame: FrameType | None) -> bool:
    """Whether the nearest caller that is no library is the student's, or a library is warning."""
    is_warning = False
    while frame:
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__")
        if module in ("warnings", "_py_warnings"):
            is_warning = True
        elif not file.startswith(_LIBRARIES):
            return file in _students or os.path.abspath(file) in _students  # noqa: PTH100
        elif is_warning:
            return True
        frame = frame.f_back
    return False


def _lock_without_shared_files() -> None:
    """multiprocessing keeps its locks in /dev/shm, which all programs share, and which is closed.

    These are in memory that only a forked child shares, which is how a notebook's Pool starts.
    """
    import multiprocessing.heap

    locks: Any = importlib.import_module("_multiprocessing")
    real = locks.SemLock

    def unnamed(kind: int, value: int, most: int, _name: str, _unlink: bool) -> Any:
        _semaphores.append(memory := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return real._rebuild(address, kind, most, None)  # noqa: SLF001

    vars(unnamed).update(SEM_VALUE_MAX=real.SEM_VALUE_MAX)
    locks.SemLock = unnamed
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]  # noqa: SLF001
