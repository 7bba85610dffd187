"""A fresh, confined session for each piece of a learner's code: under Landlock, or in the box."""

import queue
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Self

from readback.errors import CannotConfine, Trouble
from readback.monitor import Monitor
from readback.sandbox.box.building import built
from readback.sandbox.box.sessions import BoxHost
from readback.sandbox.confinement import is_native
from readback.sandbox.health import killed, was_killed
from readback.sandbox.policy import Policy, python_running
from readback.sandbox.processes import kill_group, remove_scratch, start
from readback.sandbox.sessions import ForkedSession, ProcessTree, Session, SpawnedSession, Stopped

_TEMPLATE, _SHELL = "readback.sandbox.template", "readback.sandbox.shell"


class Template:
    """The grader's end of a `readback.sandbox.template` process."""

    def __init__(self, module: str, policy: Policy) -> None:
        self._scratch = tempfile.mkdtemp(prefix="readback-")
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = start(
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
    """Hands out one fresh session at a time to each thread that asks."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self.is_native = policy, is_native()
        self._idle = {m: queue.SimpleQueue[Template | BoxHost]() for m in (_TEMPLATE, _SHELL)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for idle in self._idle.values():
            while not idle.empty():
                idle.get().close()

    def session(self) -> AbstractContextManager[Session]:
        return self._lent(_TEMPLATE)

    def shell(self) -> AbstractContextManager[Session]:
        """A session that runs whole cells. It has IPython, so is slower to start and to fork."""
        return self._lent(_SHELL)

    def prepare(self, monitor: Monitor) -> None:
        """Build the box, if it is needed. Otherwise the first session does, with nothing to see."""
        with suppress(CannotConfine):
            if not self.is_native:
                built(monitor)

    def verify(self) -> None:
        """Raises Trouble unless a forbidden file and a socket are out of a session's reach."""
        for _ in range(2):
            try:
                with self.session() as session:
                    blocked = session.ask({"do": "probe"}, 60)
                if all(blocked.values()):
                    return
                reached = " and ".join(name for name, holds in blocked.items() if not holds)
                reason = f"confinement does not hold here for {reached}"
            except Stopped:
                reason = "a confined process could not run"
            except CannotConfine:
                return  # No session can start, so nothing is within reach.
            except Trouble as trouble:
                reason = trouble.reason
        raise Trouble(reason)

    @contextmanager
    def _lent(self, module: str) -> Iterator[Session]:
        try:
            parent = self._idle[module].get_nowait()
        except queue.Empty:
            if self.is_native:
                parent = Template(module, self.policy)
            else:
                parent = BoxHost(self.policy, shell=module == _SHELL)
        try:
            with parent.child() as session:
                yield session
        finally:
            if parent.sound:
                self._idle[module].put(parent)
            else:
                parent.close()


class Unconfined:
    """Like `Workers`, for trusted code that the box cannot run. It has only limits."""

    def __init__(self, policy: Policy) -> None:
        assert policy.trusted
        self.policy = policy

    def session(self) -> AbstractContextManager[Session]:
        return self._spawned("readback.sandbox.child")

    def shell(self) -> AbstractContextManager[Session]:
        return self._spawned(_SHELL)

    @contextmanager
    def _spawned(self, module: str) -> Iterator[Session]:
        scratch = tempfile.mkdtemp(prefix="readback-")
        command = python_running(module, self.policy.as_json())
        process = start(command, scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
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
