"""Building the box, once for each version of what goes into it, in the user's cache."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from readback.errors import CannotConfine, Trouble, in_words
from readback.files import files_below, staging
from readback.monitor import UNWATCHED, Monitor
from readback.sandbox.policy import LAB, environment, python_running

COMPILED, LAB_COPY = "python.cwasm", "with-lab"
UNLOADABLE = 9
"""How a host ends if the box is damaged, or was compiled for another processor."""
KEPT = 3
"""Other installs on this machine may be using boxes of their own."""
_TOOLS = ("componentize-py", "wasmtime", "ipython", "ipywidgets", "jinja2")
_WORLD = "package readback:box;\nworld box { export answer: func(line: string) -> string; }"
_MODULES = (
    *("__init__", "errors", "remedies", "text"),
    *(f"sandbox/{each}" for each in ("__init__", "child", "commands", "health", "shell")),
    *(f"sandbox/box/{each}" for each in ("__init__", "guest", "lacking")),
)


def _sources() -> Iterator[tuple[str, Path]]:
    """Each file that the snapshot may import, by its place among the folders of a build.

    In the box, the first folder is /0 and the second /1.
    """
    for path in files_below(LAB, ["__pycache__"]):
        yield f"{LAB_COPY}/lab/{path.relative_to(LAB).as_posix()}", path
    for module in _MODULES:
        yield f"parts/readback/{module}.py", Path(__file__).parents[2] / f"{module}.py"


@cache
def _name() -> str:
    try:
        digest = hashlib.sha256(f"{platform.machine()} {[*map(version, _TOOLS)]}".encode())
    except PackageNotFoundError as missing:
        raise CannotConfine(f"the package {missing.name}, which is not installed") from None
    for name, path in _sources():
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def built(monitor: Monitor = UNWATCHED) -> Path:
    """The box's folder. Of several programs that find none, one builds it and the others wait."""
    from filelock import FileLock
    from platformdirs import user_cache_path

    folder = user_cache_path("readback", appauthor=False) / "box" / _name()
    try:
        if not (folder / COMPILED).exists():
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder.parent / ".lock"):
                if not (folder / COMPILED).exists():
                    _build(folder, monitor)
    except OSError as error:
        raise Trouble(f"the box could not be built ({in_words(error)})") from None
    return folder


def _build(folder: Path, monitor: Monitor) -> None:
    older = sorted(folder.parent.glob("[!.]*"), key=os.path.getmtime, reverse=True)
    for each in older[KEPT - 1 :]:
        shutil.rmtree(each, ignore_errors=True)
    with staging(folder) as staged:
        for name, path in _sources():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, staged / name)
        for step in monitor.each(
            ["snapshot", "compile"],
            "building",
            "the box, which confines code (once, in about half a minute)",
        ):
            command, own = python_running(__name__, step), environment(str(staged))
            done = subprocess.run(command, cwd=staged, env=own, capture_output=True)
            if done.returncode:
                said = done.stderr.decode(errors="replace").strip()[-300:]
                raise Trouble(f"the box could not be built ({said or 'it was killed'})")
        shutil.rmtree(staged / "parts")
        (staged / "box.wasm").unlink()


def main() -> None:
    """Each step has a process of its own, with none of the grader's environment to capture."""
    if sys.argv[1] == "compile":
        from wasmtime.component import Component

        from readback.sandbox.box.host import new_engine

        Path(COMPILED).write_bytes(Component.from_file(new_engine(), "box.wasm").serialize())
        return
    from componentize_py import script

    Path("box.wit").write_text(_WORLD)
    specs = map(find_spec, ("IPython", "ipywidgets", "jinja2", "traitlets", "pygments"))
    libraries = dict.fromkeys(str(Path(s.origin).parents[1]) for s in specs if s and s.origin)
    sys.argv[1:] = ["-d", "box.wit", "-w", "box", "componentize", "-o", "box.wasm"]
    sys.argv += [f"-p{each}" for each in (LAB_COPY, "parts", *libraries)]
    sys.argv.append("readback.sandbox.box.guest")
    script()
