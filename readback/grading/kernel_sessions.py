"""Our own checks in a real kernel. The verdicts are still reached outside it."""

import ast
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from readback.reading.statements import parse
from readback.sandbox.kernels import Kernel, confined_kernel
from readback.sandbox.policy import Policy
from readback.sandbox.sessions import CRASHED, ChildReply, Stopped

TRACE = "application/vnd.readback.trace+json"
_ADOPT = "import lab._lesson.own; _own_chapter = lab._lesson.own.adopt({chapter!r}, {files!r})[0]"
_OBSERVE = """\
from IPython.display import display as _display
from lab import chapters as _chapters
from lab.checking import observe as _observe

_chapter = globals().get("_own_chapter") or _chapters.load({chapter!r})
_check, _name = _chapter.check_by_id[{check!r}], _chapter.exercise_of({check!r}).name
_seen = {{"undefined": True}}
if _name in globals():
    _seen = _observe(_check, globals()[_name], {values!r})
_display({{{mime!r}: _seen}}, raw=True)
"""


class KernelSession:
    lacks = ()

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self._before = kernel, kernel.spent

    @property
    def spent(self) -> float:
        return self._kernel.spent - self._before

    def ask(
        self, request: dict[str, Any], seconds: float, known: Container[bytes] = ()
    ) -> ChildReply:
        return ChildReply(self._answer(request, seconds))

    def _answer(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        if request["do"] == "load":
            statement = ast.unparse(parse(request["code"]).body[request["index"]])
            kind, _, message = self._kernel.run(statement, seconds).error.partition(": ")
            return {"error": {"type": kind, "message": message, "where": ""} if kind else None}
        if request["do"] == "adopt":
            return {"error": self._kernel.run(_ADOPT.format(**request), seconds).error}
        self._kernel.announce(is_students=False, is_test=True)
        ran = self._kernel.run(_OBSERVE.format(mime=TRACE, **request), seconds)
        for seen in ran.payloads(TRACE):
            return dict(seen)
        raise Stopped(CRASHED)


class Kernels:
    """Like `Workers`, but each session is a new kernel."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    @contextmanager
    def session(self) -> Iterator[KernelSession]:
        with confined_kernel(self.policy, {}) as kernel:
            kernel.run("import lab.chapters, lab.checking", 60)
            yield KernelSession(kernel)
