"""Fresh processes for learners' code: forked and confined on Linux, only limited elsewhere."""

import os
import queue
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from readback.errors import Trouble
from readback.sandbox.health import killed, was_killed
from readback.sandbox.policy import Policy, environment, python_running
from readback.sandbox.sessions import ForkedSession, ProcessTree, Session, SpawnedSession, Stopped

CAN_CONFINE = sys.platform == "linux"
_TEMPLATE, _SHELL = "readback.sandbox.template", "readback.sandbox.shell"


def _start(command: list[str], scratch: str, **streams: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command, cwd=scratch, env=environment(scratch), start_new_session=True, **streams
    )


class Template:
    """The grader's end of a `readback.sandbox.template` process."""

    def __init__(self, module: str, policy: Policy) -> None:
        self._scratch = tempfile.mkdtemp(prefix="readback-")
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = _start(
                python_running(module, policy.as_json(), str(theirs.fileno())),
                self._scratch,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        if self._word() != b"R":
            said = self.close().decode(errors="replace").strip().rpartition("\n")[2]
            raise Trouble(f"a worker could not start ({said or 'it was killed'})")
        self.sound = True

    def _word(self) -> bytes:
        """R: ready. E: the child has ended. X: it was killed. Nothing: so was the template."""
        try:
            return self._control.recv(1)
        except OSError:
            return b""

    @contextmanager
    def child(self) -> Iterator[Session]:
        """Raises Trouble, also on leaving the block, if what the child said cannot count."""
        ours, theirs = socket.socketpair()
        self.sound = started = False
        with ours:
            with theirs, suppress(ConnectionError):
                socket.send_fds(self._control, [b"F"], [theirs.fileno()])
            try:
                (session := ForkedSession(ours)).wait_until_ready()
                started = True
                yield session
            finally:
                with suppress(OSError):
                    self._control.sendall(b"K")
                ending = self._word()
                self.sound = self._word() == b"R" and started
        if ending != b"E":
            raise killed() if ending else Trouble("a worker was killed")

    def close(self) -> bytes:
        """Returns what the process wrote to stderr."""
        self._control.close()
        said = self._process.communicate()[1]
        remove_scratch(self._scratch)
        return said


class Workers:
    """Hands out one fresh process at a time to each thread that asks."""

    def __init__(self, policy: Policy, *, fork: bool = CAN_CONFINE) -> None:
        self.policy = policy
        self._fork = fork
        self._idle = {module: queue.SimpleQueue[Template]() for module in (_TEMPLATE, _SHELL)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for idle in self._idle.values():
            while not idle.empty():
                idle.get().close()

    def session(self) -> AbstractContextManager[Session]:
        return self._forked(_TEMPLATE) if self._fork else self._spawned("readback.sandbox.child")

    def shell(self) -> AbstractContextManager[Session]:
        """A session that runs whole cells. It has IPython, so is slower to start and to fork."""
        return self._forked(_SHELL) if self._fork else self._spawned(_SHELL)

    @cached_property
    def unguarded(self) -> list[str]:
        """Of `files` and `network`, those that code in a session can still reach."""
        for _ in range(2):
            try:
                with self.session() as session:
                    blocked = session.ask({"do": "probe"}, 60)
                return [name for name, holds in blocked.items() if not holds]
            except Stopped:
                reason = "a confined process could not run"
            except Trouble as trouble:
                reason = trouble.reason
        raise Trouble(reason)

    @contextmanager
    def _forked(self, module: str) -> Iterator[Session]:
        try:
            template = self._idle[module].get_nowait()
        except queue.Empty:
            template = Template(module, self.policy)
        try:
            with template.child() as session:
                yield session
        finally:
            if template.sound:
                self._idle[module].put(template)
            else:
                template.close()

    @contextmanager
    def _spawned(self, module: str) -> Iterator[Session]:
        scratch = tempfile.mkdtemp(prefix="readback-")
        command = python_running(module, self.policy.as_json())
        process = _start(command, scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        watched = ProcessTree(process.pid, self.policy)
        try:
            session = SpawnedSession(process, watched)
            session.wait_until_ready()
            yield session
            if was_killed(process.poll()):
                raise killed()
        finally:
            watched.kill()
            kill_group(process.pid)
            with suppress(OSError, ValueError, subprocess.TimeoutExpired):
                process.communicate(timeout=1)
            remove_scratch(scratch)


def remove_scratch(scratch: Path | str) -> None:
    with suppress(RecursionError):  # A learner's code can nest folders deeper than Python goes.
        shutil.rmtree(scratch, ignore_errors=True)


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
