"""The kit's scenario: making each case's call, and recording what it did."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lab._model.messages import Message
from lab._model.scripted import ScriptedModel
from lab.checking.bounding import StillRunning, bounded, was_stopped
from lab.checking.cases import PROPS, Case, File, Kept, Live, Script, Shared
from lab.checking.declarations import Trace
from lab.checking.observing import AlreadyPlain, attempt, plain

MAX_FILE = 50_000


def play(code: Any, cases: Sequence[Case], steps: int) -> Trace:
    """A record for each case, up to the first that had to be stopped."""
    trace = AlreadyPlain()
    with ExitStack() as stack:
        stage = Stage(code, steps, stack)
        for case in cases:
            trace.append(record := stage.record(case))
            if was_stopped(record["error"]) or was_stopped(record["look_error"]):
                break
    return trace


def fresh(value: Any) -> Any:
    """A copy that shares no list or dict with `value`, nor one part with another."""
    if isinstance(value, dict):
        made = dict(value)
        for key, item in value.items():
            if type(item) is not str:
                made[key] = fresh(item)
        return made
    if isinstance(value, list):
        return [*map(fresh, value)]
    return tuple(map(fresh, value)) if isinstance(value, tuple) else value


class Stage:
    """The objects that a check's cases have made so far, and the current case's requests."""

    def __init__(self, code: Any, steps: int, stack: ExitStack) -> None:
        self.code, self.steps, self.stack = code, steps, stack
        self.kept: dict[str, Any] = {}
        self.named: dict[tuple[type, str], Any] = {}
        self.calls: list[Trace] = []
        self.refused: list[Trace] = []

    @cached_property
    def folder(self) -> Path:
        return Path(self.stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))

    def record(self, case: Case) -> Trace:
        self.calls, self.refused = [], []
        given = [(value, self.make(value)) for value in case.values]
        before = [self.look(*each) if isinstance(each[0], PROPS) else None for each in given]
        done = attempt(bounded(self.do, self.steps), case, [live for _, live in given])
        result = done["result"]
        if case.keep:
            self.kept[case.keep] = result
        stopped = was_stopped(done["error"])  # It may have left more than a trace can hold.
        looked = {"result": None, "error": None}
        if case.look and not stopped:
            subject = self.kept.get(case.on or case.keep, result)
            looked = attempt(bounded(case.look, self.steps), subject)
        same = [at for at, (_, live) in enumerate(given) if live is result]
        return {
            "result": plain(result),
            "error": plain(done["error"]),
            "before": before,
            "after": None if stopped else [self.look(*each) for each in given],
            "same": same[0] if same and isinstance(result, list | dict) else None,
            "calls": plain(self.calls),
            "refused": self.refused,
            "state": plain(looked["result"]),
            "look_error": plain(looked["error"]),
        }

    def do(self, case: Case, values: list[Any]) -> Any:
        args, named = values[: len(case.args)], values[len(case.args) :]
        kwargs = dict(zip(case.kwargs, named, strict=True))
        target = self.kept[case.on] if case.on else self.code
        if case.call:
            return case.call(target, *args, **kwargs)
        return (getattr(target, case.method) if case.method else target)(*args, **kwargs)

    def make(self, value: Any) -> Any:
        match value:
            case Script():
                return self.once(value, lambda: WatchedModel(value, self))
            case Shared():
                return self.once(value, lambda: fresh(value.start))
            case Live():
                return self.once(value, value.make)
            case Kept(name):
                return self.kept[name]
            case File(name, text, as_str):
                if text is not None:
                    (self.folder / name).unlink(missing_ok=True)  # Overwriting waits for the disk.
                    (self.folder / name).write_text(text, "utf-8")
                return str(self.folder / name) if as_str else self.folder / name
        return fresh(value)

    def once(self, prop: Script | Shared | Live, make: Callable[[], Any]) -> Any:
        key = type(prop), prop.name
        if not prop.name or key not in self.named:
            self.named[key] = make()
        return self.named[key]

    def look(self, value: Any, live: Any) -> Trace:
        match value:
            case Script():
                return None
            case Live():
                return plain(value.look(live))
            case File():
                return _text_in(Path(live))
        now = plain(live)
        return None if now == value else now  # The verdict knows what plain data was.


def _text_in(path: Path) -> str | None:
    """Bytes that are not UTF-8 become U+FFFD."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read(MAX_FILE).decode("utf-8-sig", errors="replace")


class WatchedModel(ScriptedModel):
    """Tells the stage of every request, even one that it refuses."""

    def __init__(self, script: Script, stage: Stage) -> None:
        super().__init__(script.steps)
        self._script, self._stage = script, stage

    def complete(
        self, system: str, messages: Sequence[Message], tools: Sequence[dict[str, Any]] = ()
    ) -> Message:
        stage, earlier, counter = self._stage, len(self.calls), sys.gettrace()
        if (count := len(stage.calls) + len(stage.refused)) >= self._script.most:
            raise StillRunning(f"stopped after {count} calls to the model")
        sys.settrace(None)  # The model's own steps do not count against the learner's.
        try:
            return super().complete(system, messages, tools)
        finally:
            try:
                if len(self.calls) > earlier:
                    stage.calls.append({**vars(self.calls[-1]), "model": self._script.name})
                else:
                    sent = {"system": system, "messages": messages, "tools": tools}
                    stage.refused.append(plain(sent))
            finally:
                sys.settrace(counter)
