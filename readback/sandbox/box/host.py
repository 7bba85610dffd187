"""A process that holds one instance of the box at a time, and passes lines to it and back.

Each `begin` makes a new instance, in a new scratch folder. The grader kills this process to stop
code that takes too long.
"""

import json
import os
import queue
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

from wasmtime import Config, Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

from readback.limits import MB
from readback.sandbox.box.building import COMPILED, LAB_COPY, UNLOADABLE
from readback.sandbox.confinement import limit_files
from readback.sandbox.policy import Policy, environment

STACK = 2 * MB
SCRATCH = "/scratch"


def new_engine() -> Engine:
    config = Config()
    config.max_wasm_stack = STACK
    return Engine(config)


class Instance:
    """It has its scratch folder and the box's own copy of `lab`, and no socket or environment."""

    def __init__(self, box: "Box", scratch: Path, policy: Policy) -> None:
        wasi, self._store = WasiConfig(), Store(box.engine)
        wasi.preopen_dir(str(scratch), SCRATCH)
        wasi.preopen_dir(str(box.folder / LAB_COPY), "/0", fs_mutable=False)
        self._store.set_wasi(wasi)
        self._store.set_limits(memory_size=policy.memory_mb * MB)
        found = box.linker.instantiate(self._store, box.component).get_func(self._store, "answer")
        assert found
        self._function = found

    def answer(self, line: str) -> str:
        """Empty once the instance has crashed."""
        with suppress(WasmtimeError):
            reply: str = self._function(self._store, line)
            self._function.post_return(self._store)
            return reply.replace("\n", " ")
        return ""

    def close(self) -> None:
        self._store.close()


class Box:
    def __init__(self, folder: Path) -> None:
        self.folder, self.engine = folder, new_engine()
        try:
            self.component = Component.deserialize_file(self.engine, str(folder / COMPILED))
        except WasmtimeError:  # Not every system can run code from a mapped file. Wine cannot.
            self.component = Component.deserialize(self.engine, (folder / COMPILED).read_bytes())
        self.linker = Linker(self.engine)
        self.linker.add_wasip2()


def _serve(lines: "queue.SimpleQueue[bytes]", policy: Policy, folder: Path) -> None:
    try:
        box = Box(folder)
    except (WasmtimeError, OSError):
        os._exit(UNLOADABLE)
    instance, scratch = None, Path.cwd() / "scratch"
    limit_files(policy)
    while True:
        line = lines.get().decode()
        if line.startswith('{"do": "begin"'):
            if instance:
                instance.close()
                shutil.rmtree(scratch)
            scratch.mkdir()
            instance = Instance(box, scratch, policy)
            given = environment(SCRATCH)
            given = {name: given[name] for name in ("HOME", "TMPDIR", "NBGRADER_EXECUTION")}
            line = json.dumps(json.loads(line) | {"environment": given, "pid": os.getpid()})
        assert instance
        sys.stdout.buffer.write(instance.answer(line).encode() + b"\n")
        sys.stdout.buffer.flush()


def main() -> None:
    """It ends when its input does, whatever the box is doing, and when serving fails."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.excepthook = lambda _: os._exit(1)
    threading.stack_size(8 * STACK)
    policy, folder = Policy(**json.loads(sys.argv[1])), Path(sys.argv[2])
    threading.Thread(target=_serve, args=(lines, policy, folder), daemon=True).start()
    for line in sys.stdin.buffer:
        lines.put(line)
    os._exit(0)
