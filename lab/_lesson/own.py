"""A course's own chapter module: `ch12_primes.py`, or a package of that name, beside its notebook.

It is read into memory once and run from there. So what runs is what was fingerprinted, with no
cached bytecode, and the same bytes can be sent to a process that may not read the course.
"""

import ast
import linecache
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from lab import chapters
from lab.chapter import Chapter
from lab.checking import Exercise

ADDED = "_added"
MAX_BYTES = 2_000_000
MAX_FILES = 200
Files = Mapping[str, bytes]
"""Contents by path, from the notebook's folder."""


class Unloadable(Exception):
    """A chapter's own code is at fault. The message says where."""


def files_in(folder: Path, *modules: str) -> dict[str, bytes]:
    """Those of these modules that `folder` has, and those there that they import. None is run."""
    files: dict[str, bytes] = {}
    waiting, seen, room = list(modules), set(modules), MAX_BYTES
    while waiting:
        for path in _paths(folder, waiting.pop()):
            room -= path.stat().st_size
            if room < 0 or len(files) == MAX_FILES:
                raise Unloadable(
                    f"{folder / modules[0]} is over the limit for a chapter's code: {MAX_FILES} "
                    f"files and {MAX_BYTES // 10**6} MB. Move its data out, beside the notebook."
                )
            content = files[path.relative_to(folder).as_posix()] = path.read_bytes()
            if path.suffix == ".py":
                waiting += (found := imports_in(content) - seen)
                seen |= found
    return dict(sorted(files.items()))


def imports_in(source: str | bytes) -> set[str]:
    """The top-level modules that some code imports by name."""
    names: list[str] = []
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _paths(folder: Path, module: str) -> Iterator[Path]:
    package, file = folder / module, folder / f"{module}.py"
    is_package = (package / "__init__.py").is_file()
    if not (is_package or file.is_file()) or _is_installed(module, folder):
        return
    for path in package.rglob("*") if is_package else [file]:
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield path


def _is_installed(module: str, folder: Path) -> bool:
    elsewhere = [each for each in sys.path if Path(each).resolve() != folder.resolve()]
    known = module == __package__ or module in sys.stdlib_module_names
    return known or bool((spec := PathFinder.find_spec(module, elsewhere)) and spec.loader)


class _Importer(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Serves the modules of the chapter that was loaded last."""

    def __init__(self) -> None:
        self.folder = Path()
        self.files: Files = {}
        self.lock = threading.RLock()

    def serve(self, folder: Path, files: Files) -> None:
        if (folder, files) != (self.folder, self.files):
            tops = {path.partition("/")[0].removesuffix(".py") for path in (*self.files, *files)}
            for name in [name for name in list(sys.modules) if name.partition(".")[0] in tops]:
                del sys.modules[name]
            self.folder, self.files = folder, files
            linecache.checkcache()
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return spec_from_loader(name, self) if self.get_filename(name) else None

    def get_filename(self, name: str | None = None) -> str:
        stem = str(name).replace(".", "/")
        found = [path for path in (f"{stem}/__init__.py", f"{stem}.py") if path in self.files]
        return str(self.folder / found[0]) if found else ""

    def get_data(self, path: str) -> bytes:
        return self.files[Path(path).relative_to(self.folder).as_posix()]


_IMPORTER = _Importer()


def imported(module: str, folder: Path, files: Files) -> ModuleType:
    """Run one of the modules in `files`, unless they are as they were the last time."""
    with _IMPORTER.lock:
        _IMPORTER.serve(folder := folder.absolute(), files)
        try:
            return import_module(module)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [(frame.filename, frame.lineno) for frame in frames]
            if isinstance(error, SyntaxError):
                places.append((error.filename or "", error.lineno))
            own = [f"{file}, line {n}" for file, n in places if Path(file).is_relative_to(folder)]
            why = str(getattr(error, "msg", error)).rstrip(".")
            where = own[-1] if own else folder / module
            raise Unloadable(f"{where}: {type(error).__name__}: {why}. Mend that file.") from error


def load(chapter: str, folder: Path, files: Files | None = None) -> Chapter:
    """The chapter that `folder` has a module for, or else the installed one. This runs the module.

    Raises Unloadable, or LookupError if there is neither.
    """
    name = chapters.module_of(chapter)
    files = files_in(folder, name) if files is None else files
    if not {f"{name}.py", f"{name}/__init__.py"} & files.keys():
        try:
            return chapters.load(chapter)
        except LookupError as error:
            advice = f"A course's own chapter needs {name}.py in the notebook's folder."
            raise LookupError(f"{error} {advice}") from None
    module = imported(name, folder, files)
    found = getattr(module, "CHAPTER", None)
    if not isinstance(found, Chapter) or found.id != chapter:
        raise Unloadable(
            f"{module.__file__} must set CHAPTER to a Chapter with the id {chapter!r}."
        )
    for exercise in found.exercises:
        if fault := _fault_in_stub(exercise):
            raise Unloadable(f"{module.__file__}: the stub of {exercise.name!r} {fault}. Mend it.")
    return replace(found, files=files)


def _fault_in_stub(exercise: Exercise) -> str:
    try:
        names = [getattr(node, "name", "") for node in ast.parse(exercise.stub).body]
    except SyntaxError as error:
        return f"is not Python at its line {error.lineno}: {error.msg}"
    return "" if exercise.name in names else "defines no function or class of that name"


def packed(chapter: str, files: Files) -> dict[str, Any]:
    """The arguments of `adopt`, as JSON can hold them."""
    return {
        "chapter": chapter,
        "files": {path: raw.decode("latin-1") for path, raw in files.items()},
    }


def adopt(chapter: str, files: Mapping[str, str]) -> tuple[Chapter, list[str]]:
    """Load a chapter in a confined process. Its files go in the scratch folder, for their data.

    A module named `ADDED` and a number adds one check. The `CALL` of each that loaded is returned.
    """
    folder, calls = Path(tempfile.mkdtemp(prefix=".chapter-")), []
    contents = {path: text.encode("latin-1") for path, text in files.items()}
    for path, content in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    found = load(chapter, folder, contents)
    for path in (path for path in contents if path.startswith(ADDED)):
        with suppress(Unloadable, AttributeError, ValueError):
            one = imported(path.removesuffix(".py"), folder, contents)
            if one.EXERCISE in [each.name for each in found.exercises]:
                found = found.plus(Exercise(one.EXERCISE, "", (one.ADDED,), ()))
                calls.append(one.CALL)
    return found, calls
