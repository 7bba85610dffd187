"""Prepare once, then step inside: limits, a user with no rights, Landlock and seccomp."""

import errno
import math
import os
import shutil
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from readback.limits import MB
from readback.sandbox import landlock, seccomp
from readback.sandbox.linux import call, prctl
from readback.sandbox.policy import Policy

_READ_ANY_FILE = 2  # CAP_DAC_READ_SEARCH
_NOBODY = 65534
_SET_PDEATHSIG, _SET_SECUREBITS, _NO_NEW_PRIVS, _AMBIENT = 1, 28, 38, 47


def is_native() -> bool:
    """Whether the system itself can confine a process. If not, there is only the box."""
    if sys.platform != "linux":
        return False
    return bool(landlock.version() and seccomp.program(programs=False, only_signal=None))


def allows_kernel(policy: Policy) -> bool:
    """The box cannot hold a kernel, so without Landlock there is one only for trusted code."""
    return is_native() or policy.trusted


def limit_files(policy: Policy) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_FSIZE, (policy.file_mb * MB,) * 2)


def limit(policy: Policy, *, tasks: int | None = None) -> None:
    """Set the limits that this system has. A watcher outside keeps the time."""
    if sys.platform == "win32":
        return
    import resource

    limit_files(policy)
    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 1024 if policy.programs else 64,
    }
    if policy.programs:  # Libraries reserve far more address space than they use.
        wanted[resource.RLIMIT_DATA] = policy.memory_mb * MB
    else:
        wanted[resource.RLIMIT_AS] = policy.memory_mb * MB
        wanted[resource.RLIMIT_CPU] = math.ceil(policy.seconds * 10)
    if tasks:
        wanted[resource.RLIMIT_NPROC] = tasks
    for kind, most in wanted.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))


class Confinement:
    """For a Linux that `is_native`."""

    def __init__(self, policy: Policy, scratch: Path) -> None:
        self._policy = policy
        self._user = _spare_user(scratch) if os.geteuid() == 0 else None
        self._tasks = policy.processes + (0 if self._user else _tasks_running())
        self._rules = landlock.ruleset(policy, scratch)
        self._version = landlock.version()
        self._filter = seccomp.program(programs=policy.programs, only_signal=None)

    def enter(self) -> None:
        """Confine this process and all that it starts. There is no way back."""
        if os.geteuid() == 0:
            _leave_root(self._user)
        limit(self._policy, tasks=self._tasks)
        prctl(_SET_PDEATHSIG, signal.SIGKILL)
        prctl(_NO_NEW_PRIVS, 1)
        landlock.restrict(self._rules)
        if self._version < landlock.MOVES_FILES:
            os.rename = os.replace = _moving(os.replace)
        code = self._filter
        if self._version < landlock.SCOPES_SIGNALS:
            code = seccomp.program(programs=self._policy.programs, only_signal=os.getpid())
        assert code
        seccomp.install(code)


def _moving(rename: Callable[..., None]) -> Callable[..., None]:
    """The first Landlock lets nothing be renamed into another folder, so it is copied there."""

    def move(src: Any, dst: Any, **folders: int | None) -> None:
        try:
            rename(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or folders:
                raise
            is_folder = Path(src).is_dir()
            (shutil.copytree if is_folder else shutil.copyfile)(src, dst)
            (shutil.rmtree if is_folder else os.unlink)(src)

    return move


def _spare_user(scratch: Path) -> int | None:
    """An id that owns nothing but the scratch folder. Root itself ignores the process limit."""
    if not _capabilities() >> _READ_ANY_FILE & 1 and not _open_to_all():
        return None
    for user in (0x7000_0000 + os.getpid(), _NOBODY):
        with suppress(OSError):
            for path in (scratch, *scratch.rglob("*")):
                os.chown(path, user, user)
            return user
    return None


def _capabilities() -> int:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["CapEff"], 16)


def _open_to_all() -> bool:
    """Whether any user can reach Python and this package."""
    folders = (Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parent)
    return all(f.stat().st_mode & 1 for folder in folders for f in (folder, *folder.parents))


def _leave_root(user: int | None) -> None:
    """Keep one power, to read, since Python may be under /root. Landlock narrows it."""
    keep = _capabilities() & 1 << _READ_ANY_FILE if user else 0
    with suppress(OSError):
        prctl(_SET_SECUREBITS, 0b1111)  # No powers for being root, and none lost by setuid.
    if user:
        with suppress(OSError):
            os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        keep &= _capabilities()
    call("capset", struct.pack("Ii", 0x20080522, 0), struct.pack("6I", keep, keep, keep, 0, 0, 0))
    if keep:
        prctl(_AMBIENT, 2, _READ_ANY_FILE)


def _tasks_running() -> int:
    """The process limit counts every thread that this user has, so ours go on top of those."""
    count = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if process.stat().st_uid == os.getuid():
                count += len(list((process / "task").iterdir()))
    return count
