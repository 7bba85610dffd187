"""The grader's end of a `host` process, and of the sessions in it."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from readback.errors import Trouble
from readback.sandbox.box.building import UNLOADABLE, built
from readback.sandbox.box.lacking import is_ours
from readback.sandbox.health import check_room, killed, was_killed
from readback.sandbox.policy import Policy, python_running
from readback.sandbox.processes import remove_scratch, start
from readback.sandbox.sessions import ChildReply, ProcessTree, Session, SpawnedSession

SLOWNESS = 3
"""Python is slower in the box, so a second of a limit lasts this long there."""
HOSTS_OWN_MB = 512
MAX_LACKS = 50


class BoxSession(SpawnedSession):
    is_sound = True
    """Whether every request has had its reply, so that the host can be used again."""
    readable: Collection[str] = ()

    def ask(
        self, request: dict[str, Any], seconds: float, known: Container[bytes] = ()
    ) -> ChildReply:
        before, self.is_sound = self.spent, False
        try:
            reply = super().ask(request, seconds * SLOWNESS, known)
        finally:
            self.spent = before + (self.spent - before) / SLOWNESS
        self.is_sound = True
        if isinstance(lacks := reply.pop("lacks", None), list):
            self.lacks = {*self.lacks, *filter(is_ours, map(str, lacks[:MAX_LACKS]))}
        if self.readable and "FileNotFoundError" in (said := repr(reply)):
            self.lacks = {*self.lacks, *(name for name in self.readable if name in said)}
        return reply

    def _let_end(self) -> None:
        """An instance can crash while its host lives on."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.05)


class BoxHost:
    """Like a `Template`, with a new instance of the box where that has a fork."""

    def __init__(self, policy: Policy, *, shell: bool) -> None:
        self._box, self._begin = built(), json.dumps({"do": "begin", "shell": shell}).encode()
        self._readable = [Path(each).name for each in policy.readable]
        self._scratch = tempfile.mkdtemp(prefix="readback-")
        command = python_running("readback.sandbox.box.host", policy.as_json(), str(self._box))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = start(command, self._scratch, **pipes)
        roomier = replace(policy, memory_mb=policy.memory_mb + HOSTS_OWN_MB)
        self._watched, self.sound = ProcessTree(self._process.pid, roomier), True

    @contextmanager
    def child(self) -> Iterator[Session]:
        self.sound = False
        check_room(self._scratch)
        session = BoxSession(self._process, self._watched)
        session.readable = self._readable
        try:
            session.wait_until_ready(self._begin + b"\n")
        except Trouble:
            with suppress(subprocess.TimeoutExpired):
                if self._process.wait(1) == UNLOADABLE:  # The next try builds it again.
                    shutil.rmtree(self._box, ignore_errors=True)
            remedy = f"if that happens again, delete {self._box}"
            raise Trouble(f"the box did not start; {remedy}") from None
        yield session
        if was_killed(self._process.poll()):
            raise killed()
        self.sound = session.is_sound

    def close(self) -> None:
        self._watched.kill()
        with suppress(OSError, ValueError, subprocess.TimeoutExpired):
            self._process.communicate(timeout=5)
        remove_scratch(self._scratch)
