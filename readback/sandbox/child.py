"""The process that runs a learner's code. It answers one line of JSON with another.

It reaches no verdict on that code, and learns a check's values only when it is asked to run them.
"""

import __future__

import ast
import json
import linecache
import os
import re
import socket
import sys
import time
import types
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from lab import chapters
from lab._lesson import own
from lab.chapter import Chapter
from lab.checking import CheckFault, attempt, judge, observe, plain
from lab.checking.observing import capture
from readback.errors import Trouble
from readback.sandbox.health import check_room

SHORT_PAUSE = 10
_parsed = lru_cache(maxsize=1)(ast.parse)  # A cell comes again with each of its statements.


class NoShell:
    """What `get_ipython()` gives: magics and shell commands do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def no_input(prompt: object = "") -> str:
    raise EOFError("input() has nobody to ask while code is being checked")


def skip_short_pauses() -> None:
    """A typing effect, or a wait before a retry, passes in a notebook. So it costs no time here."""
    sleep = time.sleep

    def pause(seconds: float, /) -> None:
        sleep(0 if 0 <= seconds <= SHORT_PAUSE else seconds)

    time.sleep = pause  # type: ignore[assignment]


class Learner:
    """The learner's names, built up one statement at a time."""

    def __init__(self) -> None:
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        self.names = vars(module)
        self.names.update(get_ipython=NoShell, input=no_input, display=print)
        skip_short_pauses()
        self._flags = 0
        self._own: Chapter | None = None

    def adopt(self, chapter: str, files: dict[str, str]) -> dict[str, Any]:
        """Take a course's own chapter, before any of the learner's code."""
        try:
            with capture():
                self._own, calls = own.adopt(chapter, files)
        except (own.Unloadable, LookupError, OSError) as error:
            return {"error": re.sub(r"\S*\.chapter-\w+.", "", str(error))}
        return {"calls": calls}

    def describe(self) -> dict[str, Any]:
        assert self._own
        exercises = [
            (each.name, each.stub, [(check.id, check.sentence) for check in each.checks])
            for each in self._own.exercises
        ]
        return {"version": self._own.version, "exercises": exercises}

    def judge(self, check: str, trace: Any) -> dict[str, Any]:
        """For `readback check`, in a process that is given no code of the learner's."""
        assert self._own
        chosen, seen = self._own.check_by_id[check], {"trace": trace, "error": None, "printed": ""}
        try:
            return asdict(judge(chosen, seen, chosen.values))
        except CheckFault as fault:
            return {"error": str(fault)}

    def load(self, code: str, index: int, cell: int) -> dict[str, Any]:
        """Run one statement. It cannot turn a function into data, as `user = "Bo"` would."""
        file = f"<cell {cell}>"
        linecache.cache[file] = (len(code), None, code.splitlines(True), file)
        node = _parsed(code).body[index]
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            self._flags |= __future__.annotations.compiler_flag
        functions = {name: value for name, value in self.names.items() if callable(value)}
        statement = ast.Module([node], [])
        with capture():
            ran = attempt(lambda: exec(compile(statement, file, "exec", self._flags), self.names))
        self.names.update({k: v for k, v in functions.items() if not callable(self.names.get(k))})
        return {"error": plain(ran["error"])}

    def check(self, chapter: str, check: str, values: dict[str, Any]) -> dict[str, Any]:
        loaded = self._own or chapters.load(chapter)
        name = loaded.exercise_of(check).name
        if name not in self.names:
            return {"undefined": True}
        chosen = loaded.check_by_id[check]
        return observe(chosen, self.names[name], chosen.values_with(values))

    def probe(self) -> dict[str, Any]:
        """Find out what this process is kept from, by trying."""
        return {
            "files": bool(attempt(Path(__file__).read_bytes)["error"]),
            "network": bool(
                attempt(lambda: socket.socket(type=socket.SOCK_DGRAM).close())["error"]
            ),
        }


def serve(requests: IO[bytes], replies: IO[bytes], learner: Learner) -> None:
    trouble = ""
    try:
        check_room(Path.cwd())
    except Trouble as error:
        trouble = error.reason
    replies.write(json.dumps({"pid": os.getpid(), "trouble": trouble}).encode() + b"\n")
    replies.flush()
    for line in requests:
        request = json.loads(line)
        reply = getattr(learner, request.pop("do"))(**request)
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


def main(kind: type[Learner] = Learner) -> None:
    """Where there is no template to fork from: serve on standard input and output."""
    from readback.sandbox.confinement import limit  # The box has no ctypes for these.
    from readback.sandbox.policy import Policy

    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    for chapter in chapters.ids():
        chapters.load(chapter)
    learner = kind()
    limit(Policy(**json.loads(sys.argv[1])))
    serve(requests, replies, learner)
