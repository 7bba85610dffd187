"""The grader's end of a conversation with a child. Nothing that comes back is trusted."""

import hashlib
import json
import queue
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Container, Hashable
from contextlib import suppress
from typing import Any

import psutil

from readback.errors import Trouble
from readback.limits import MB
from readback.sandbox.policy import Policy
from readback.sandbox.timing import TICK, Clock

MAX_REPLY = 4 * MB
TOO_SLOW, CRASHED, TOO_MUCH = "too-slow", "crashed", "too-much"


class Stopped(Exception):
    """The child is of no more use. The argument is TOO_SLOW, CRASHED or TOO_MUCH.

    Unless it is `sure`, the machine may have been the cause.
    """

    def __init__(self, why: str, sure: bool = False) -> None:
        super().__init__(why)
        self.sure = sure


class Doubts:
    """What may have been the machine's doing counts only when it happens again in a new process."""

    def __init__(self) -> None:
        self._seen: set[Hashable] = set()

    def confirmed(self, where: Hashable, *, sure: bool = False) -> bool:
        again = where in self._seen
        self._seen.add(where)
        return sure or again


class ChildReply(dict[str, Any]):
    def __init__(self, content: dict[str, Any], digest: bytes = b"") -> None:
        super().__init__(content)
        self.digest = digest


class Session(ABC):
    spent = 0.0
    """The learner's time in all requests so far."""
    lacks: Collection[str] = ()
    """What the code asked for in vain only because it is in the box."""
    _pid: int | None = None

    def ask(
        self, request: dict[str, Any], seconds: float, known: Container[bytes] = ()
    ) -> ChildReply:
        """A reply whose digest is `known` is not even parsed, and comes back empty."""
        clock = Clock(self._processes, seconds)
        try:
            line = self._exchange(json.dumps(request).encode() + b"\n", clock)
            digest = hashlib.sha256(line).digest()
            reply = {} if digest in known else json.loads(line)
        except TimeoutError:
            raise Stopped(TOO_SLOW, clock.sure) from None
        except (OSError, ValueError, RecursionError):
            self._let_end()
            raise Stopped(CRASHED) from None
        finally:
            self.spent += clock.spent
        if not isinstance(reply, dict):
            raise Stopped(CRASHED)
        return ChildReply(reply, digest)

    def wait_until_ready(self, prompt: bytes = b"") -> None:
        """The child speaks first, before it has run anything of a learner's."""
        try:
            greeting = json.loads(self._exchange(prompt, Clock(self._processes, 60)))
        except (OSError, ValueError, Stopped):
            raise Trouble("a confined process could not start") from None
        if greeting["trouble"]:
            raise Trouble(greeting["trouble"])
        self._pid = greeting["pid"]

    def _processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [psutil.Process(self._pid)] if self._pid else []
        return []

    def _let_end(self) -> None:
        """A process closes its files a moment before anyone can learn how it ended."""
        with suppress(psutil.Error):
            for _ in range(200):
                if all(each.status() == psutil.STATUS_ZOMBIE for each in self._processes()):
                    return
                time.sleep(0.005)

    @abstractmethod
    def _exchange(self, line: bytes, clock: Clock) -> bytes: ...


class ForkedSession(Session):
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        channel.settimeout(TICK)

    def _exchange(self, line: bytes, clock: Clock) -> bytes:
        reply = bytearray()
        while not reply.endswith(b"\n"):
            if clock.is_up():
                raise TimeoutError
            with suppress(TimeoutError):
                if line:
                    line = line[self._channel.send(line) :]
                elif chunk := self._channel.recv(1 << 16):
                    reply += chunk
                else:
                    raise ConnectionResetError
            if len(reply) > MAX_REPLY:
                raise Stopped(TOO_MUCH, sure=True)
        return bytes(reply)


class ProcessTree:
    """A process and its descendants, for limits that the system does not keep by itself."""

    def __init__(self, pid: int, policy: Policy) -> None:
        self._policy = policy
        self._top = psutil.Process(pid)
        self._seen = {self._top}

    def family(self) -> list[psutil.Process]:
        """As it was at the last look."""
        return list(self._seen)

    def _alive(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            self._seen.update(self._top.children(recursive=True))
        self._seen = {process for process in self._seen if process.is_running()}
        return list(self._seen)

    def over_limit(self) -> bool:
        processes, memory = self._alive(), 0
        for process in processes:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
        return len(processes) > self._policy.processes or memory > self._policy.memory_mb * MB

    def kill(self) -> None:
        for process in self._alive():
            with suppress(psutil.Error):
                process.kill()


class SpawnedSession(Session):
    """Pipes have no timeout on Windows, so a thread does the waiting."""

    def __init__(self, process: "subprocess.Popen[bytes]", watched: ProcessTree) -> None:
        self._process, self._watched = process, watched

    def _talk(self, line: bytes, replies: "queue.Queue[bytes]") -> None:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(line)
            self._process.stdin.flush()
            replies.put(self._process.stdout.readline(MAX_REPLY))
        except (OSError, ValueError):
            replies.put(b"")

    def _processes(self) -> list[psutil.Process]:
        return self._watched.family()

    def _exchange(self, line: bytes, clock: Clock) -> bytes:
        replies: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._talk, args=(line, replies), daemon=True).start()
        while not clock.is_up():
            with suppress(queue.Empty):
                return replies.get(timeout=0.02)
            if self._watched.over_limit():
                raise Stopped(TOO_MUCH, sure=True)
        raise TimeoutError
