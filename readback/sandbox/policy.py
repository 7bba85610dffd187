"""What confined code may use: its limits, its files and its environment."""

import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import lab
from readback import limits, shipped

LAB = Path(lab.__file__).resolve().parent
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")
_DATA = ("/etc/localtime", "/usr/share/zoneinfo")
_FOR_PROGRAMS = (
    *("/bin", "/usr/bin", "/usr/share", "/etc/fonts", "/etc/alternatives", "/etc/mime.types"),
    *("/proc/self", "/proc/stat", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
_NEEDED = ("SYSTEMROOT", "PROCESSOR_ARCHITECTURE", "LD_LIBRARY_PATH")
"""On Windows, `platform.machine` may read the second, and wasmtime does not load without it."""


@dataclass(frozen=True)
class Policy:
    """`programs` lets the code start processes and serve on local sockets, as a kernel must.

    Only `trusted` code runs where it cannot be confined.
    """

    seconds: float = limits.SECONDS
    memory_mb: int = limits.MEMORY_MB
    processes: int = limits.PROCESSES
    file_mb: int = 16
    programs: bool = False
    readable: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    trusted: bool = False

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def paths(self) -> Iterator[tuple[Path, bool]]:
        """Each path that is open, and whether files below it may be read or only listed."""
        known = sysconfig.get_paths()
        roots: list[str | Path] = [
            *(known[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")),
            *(Path(prefix) / "lib" for prefix in (sys.prefix, sys.base_prefix)),
            *site.getsitepackages(),
            *filter(None, [_users_packages()]),
            *(*_LIBRARIES, *_DATA, *self.readable),
            LAB,
        ]
        if self.programs:
            prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
            roots += [p / name for p in prefixes for name in ("bin", "share", "pyvenv.cfg")]
            roots += [*_FOR_PROGRAMS, sys.executable]
        hidden = {shipped.PACKAGE, *(Path(path).resolve() for path in self.hidden)}
        for root in dict.fromkeys(Path(root).resolve() for root in roots):
            yield from _apart_from(root, hidden)


def _apart_from(path: Path, hidden: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Landlock can only allow, so a folder with a secret in it is allowed entry by entry."""
    if path in hidden or path.is_symlink() or not os.access(path, os.R_OK):
        return
    holds_secret = any(path in secret.parents for secret in hidden)
    yield path, not holds_secret
    for entry in path.iterdir() if holds_secret else ():
        yield from _apart_from(entry, hidden)


def environment(scratch: str) -> dict[str, str]:
    """All the environment that graded code gets. The grader's own may hold tokens."""
    needed = {name: os.environ[name] for name in _NEEDED if name in os.environ}
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PIP_NO_INDEX": "1",
        "NBGRADER_EXECUTION": "autograde",
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], scratch),
        **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1"),
        **needed,
    }


def _users_packages() -> str:
    """The folder that `pip install --user` fills, if this Python uses it."""
    return folder if (folder := site.getusersitepackages()) in sys.path else ""


_BOOT = """\
import site, sys
home, users = sys.argv.pop(1), sys.argv.pop(1)
if users:
    systems = [at for at, each in enumerate(sys.path) if each in site.getsitepackages()]
    sys.path.insert(min(systems, default=len(sys.path)), users)
    site.USER_SITE = users
    site.addsitedir(users)
if home not in sys.path:
    sys.path.insert(0, home)
import {} as module
module.main()
"""


def python_running(module: str, *arguments: str) -> list[str]:
    """A command that runs one of our modules, ignoring the current folder and PYTHON* variables."""
    places = [str(LAB.parent), _users_packages()]
    return [sys.executable, "-I", "-X", "utf8", "-c", _BOOT.format(module), *places, *arguments]
