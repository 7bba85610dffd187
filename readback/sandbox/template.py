"""A clean process that forks one confined child at a time.

The grader talks to each child over a socket of its own, so this process never holds a master,
a hidden value or anyone's work for the next child to find.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import lab.draw  # Set-up cells import it, so every child would.
from lab import chapters
from readback.sandbox.child import Learner, serve
from readback.sandbox.confinement import Confinement
from readback.sandbox.health import was_killed
from readback.sandbox.policy import Policy


def main(kind: type[Learner] = Learner) -> NoReturn:
    control, scratch = socket.socket(fileno=int(sys.argv[2])), Path.cwd()
    confinement = Confinement(Policy(**json.loads(sys.argv[1])), scratch)
    for chapter in chapters.ids():
        chapters.load(chapter)
    greeting = lab.user("My name is Ada. What is my name?")
    lab.ScriptedModel([lab.forgetful()]).complete("", [greeting])  # This compiles its patterns.
    del sys.argv[1:]
    learner = kind()
    _empty(scratch)
    gc.freeze()
    gc.set_threshold(20_000)  # A trace is many small objects, none of them garbage.
    try:
        control.sendall(b"R")
        while channels := socket.recv_fds(control, 1, 1)[1]:
            child = os.fork()
            if child == 0:
                control.close()
                _be_child(confinement, channels[0], learner)
            os.close(channels[0])
            with suppress(OSError):
                control.recv(1)  # The grader has finished with this child, or has died.
            control.sendall(b"X" if was_killed(_end(child)) else b"E")
            _empty(scratch)
            control.sendall(b"R")
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)  # The grader is waiting, and nothing is left to tidy.


def _end(child: int) -> int | None:
    """The child's exit code, if it had ended already."""
    ended = os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    for kill in (os.kill, os.killpg):
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return code if ended else None


def _be_child(confinement: Confinement, channel: int, learner: Learner) -> NoReturn:
    try:
        os.setsid()
        os.dup2(1, 2)
        confinement.enter()
        serve(os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb"), learner)
    finally:
        os._exit(0)


def _empty(scratch: Path) -> None:
    """If this fails the template ends, and the next child gets a new one with a new folder."""
    for entry in scratch.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
