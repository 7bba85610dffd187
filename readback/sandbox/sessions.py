"""The grader's end of a conversation with a child. Nothing that comes back is trusted."""

import json
import queue
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

import psutil

from readback.limits import MB
from readback.sandbox.policy import Policy

MAX_REPLY = 4 * MB
TOO_SLOW, CRASHED, TOO_MUCH = "too-slow", "crashed", "too-much"


class Stopped(Exception):
    """The child is of no more use. The argument is TOO_SLOW, CRASHED or TOO_MUCH."""


class Session(ABC):
    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        try:
            reply = json.loads(self._exchange(json.dumps(request).encode() + b"\n", seconds))
        except TimeoutError:
            raise Stopped(TOO_SLOW) from None
        except (OSError, ValueError, RecursionError):
            raise Stopped(CRASHED) from None
        if not isinstance(reply, dict):
            raise Stopped(CRASHED)
        return reply

    @abstractmethod
    def _exchange(self, line: bytes, seconds: float) -> bytes: ...


class Forked(Session):
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel

    def _exchange(self, line: bytes, seconds: float) -> bytes:
        deadline, reply = time.monotonic() + seconds, bytearray()
        self._channel.settimeout(seconds)
        self._channel.sendall(line)
        while not reply.endswith(b"\n"):
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self._channel.settimeout(left)
            if not (chunk := self._channel.recv(1 << 16)):
                raise Stopped(CRASHED)
            reply += chunk
            if len(reply) > MAX_REPLY:
                raise Stopped(TOO_MUCH)
        return bytes(reply)


class Watched:
    """A process and its descendants, for limits that the system does not keep by itself."""

    def __init__(self, pid: int, policy: Policy) -> None:
        self._policy = policy
        self._top = psutil.Process(pid)
        self._seen = {self._top}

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


class Spawned(Session):
    """Pipes have no timeout on Windows, so a thread does the waiting."""

    def __init__(self, process: "subprocess.Popen[bytes]", watched: Watched) -> None:
        self._process, self._watched = process, watched

    def _talk(self, line: bytes, replies: "queue.Queue[bytes]") -> None:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(line)
            self._process.stdin.flush()
            replies.put(self._process.stdout.readline(MAX_REPLY))
        except (OSError, ValueError):
            replies.put(b"")

    def wait_until_ready(self) -> None:
        self._exchange(b"", 60)

    def _exchange(self, line: bytes, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        replies: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._talk, args=(line, replies), daemon=True).start()
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                return replies.get(timeout=0.02)
            if self._watched.over_limit():
                raise Stopped(TOO_MUCH)
        raise TimeoutError
