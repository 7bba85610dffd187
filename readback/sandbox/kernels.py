"""A real Jupyter kernel, driven by nbclient, in the same confinement as any graded code."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager, NoSuchKernel
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError

from readback.errors import CannotConfine, Problem, Trouble, is_about_name
from readback.sandbox.confinement import allows_kernel, is_native
from readback.sandbox.health import check_room, killed, was_killed
from readback.sandbox.outputs import CellResult, error_in
from readback.sandbox.policy import Policy, environment, python_running
from readback.sandbox.processes import kill_group, remove_scratch
from readback.sandbox.sessions import CRASHED, TOO_MUCH, TOO_SLOW, ProcessTree, Stopped
from readback.sandbox.timing import Clock

# On Windows, pyzmq says that it has started a thread, which is nothing to act on.
warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)

OWN_PYTHON = "python3"
SECONDS_TO_STOP = 5
"""For a cell that is interrupted. After that, its kernel is killed."""
_CALL = (
    "__import__('sys').modules['readback.sandbox.in_kernel']"
    ".{}(__import__('IPython').get_ipython(), {})"
)


class Kernel(NotebookClient):
    """Runs one cell at a time. A timeout or a death raises Stopped, and ends the kernel's use."""

    ran: CellResult
    watched: ProcessTree
    folder: Path
    is_ours = True
    """Whether it is the grader's own Python."""
    spent = 0.0
    clock: Clock | None = None
    ended: Stopped | Trouble | None = None
    """Why the watcher killed this kernel."""
    held_open: int | None = None
    """Its folder. The path would not do, as graded code can put a link in its place."""

    def __init__(self, manager: AsyncKernelManager) -> None:
        super().__init__(
            nbformat.v4.new_notebook(), manager, allow_errors=True, startup_timeout=120
        )
        self.timeout, self.iopub_timeout = None, 10**6  # `watch` keeps the time.
        self._may_interrupt, self._signalling = False, threading.Lock()

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> None:
        if msg["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            with suppress(KeyError, TypeError, AttributeError):
                self.ran.keep(msg["msg_type"], msg["content"])

    def handle_comm_msg(self, outs: Any, msg: Any, cell_index: int) -> None:
        """Widgets have nobody to talk to here."""

    def _note_reply(self, *, execute_reply: dict[str, Any], **_: Any) -> None:
        content = execute_reply["content"]
        if content["status"] != "ok":
            self.ran.error = error_in(content)

    def announce(self, *, is_students: bool, is_test: bool) -> None:
        """Tell our own Python whose the next cell is. No transformer can rewrite an expression."""
        if self.is_ours and self.kc:
            call = _CALL.format("next_cell", f"is_students={is_students}, is_test={is_test}")
            self.kc.execute("", silent=True, user_expressions={"_": call})

    def run(self, source: str, seconds: float, *, interrupt: bool = False) -> CellResult:
        """With `interrupt`, a cell that takes too long is stopped as by Ctrl+C, if it lets that."""
        self.ran, self._may_interrupt = CellResult(), interrupt and sys.platform != "win32"
        self.on_cell_executed = self._note_reply
        self.nb.cells = [nbformat.v4.new_code_cell(source)]
        clock = self.clock = Clock(self.watched.family, max(seconds, 1))
        try:
            self.execute_cell(self.nb.cells[0], 0)
        except (DeadKernelError, ValueError, KeyError):
            process = getattr(self.km and self.km.provisioner, "process", None)
            from_outside = process and was_killed(process.poll())
            raise self.ended or (killed() if from_outside else Stopped(CRASHED)) from None
        finally:
            with self._signalling:
                self.clock, self.spent = None, self.spent + clock.spent
        if self.ended:
            raise self.ended
        return self.ran

    @contextmanager
    def lent(self, name: str, files: Mapping[str, bytes] | None) -> Iterator[None]:
        """A folder of this name has these files during the block. It is only ever moved."""
        if not files:
            yield
            return
        place = name if self.held_open is not None else self.folder / name
        aside = Path(tempfile.mkdtemp(prefix="readback-"))
        try:
            _write(files, aside / "lent")
            with suppress(FileNotFoundError):
                os.rename(place, aside / "theirs", src_dir_fd=self.held_open)
            os.rename(aside / "lent", place, dst_dir_fd=self.held_open)
            yield
            with suppress(FileNotFoundError):
                os.rename(place, aside / "lent", src_dir_fd=self.held_open)
        finally:
            remove_scratch(aside)

    def watch(self, pid: int, done: threading.Event) -> None:
        while not done.wait(0.2):
            try:
                if self.watched.over_limit():
                    raise Stopped(TOO_MUCH, sure=True)
                if (clock := self.clock) and clock.is_up():
                    self._interrupt(pid, clock)
            except (Stopped, Trouble) as why:
                self.ended = self.ended or why
                self.watched.kill()

    def _interrupt(self, pid: int, clock: Clock) -> None:
        with self._signalling:
            if self.clock is not clock:
                return
            if self.ran.interrupted or not self._may_interrupt:
                raise self.ran.interrupted or Stopped(TOO_SLOW, clock.sure)
            self.ran.interrupted = Stopped(TOO_SLOW, clock.sure)
            self.clock = Clock(self.watched.family, SECONDS_TO_STOP)
            with suppress(OSError):
                os.killpg(pid, signal.SIGINT)


class _Manager(AsyncKernelManager):
    command: list[str]

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=self.command, language="python")

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return self.command


def _command(policy: Policy, name: str, connection: Path) -> list[str]:
    """`python3` always means the grader's own Python, which is the one that has `lab`."""
    other: list[str] = []
    if name != OWN_PYTHON:
        try:
            spec = KernelSpecManager().get_kernel_spec(name)
        except NoSuchKernel:
            raise Problem(
                f"The master needs the kernel {name!r}. Install it, or choose another, as with "
                'c.ExecutePreprocessor.kernel_name = "python3".'
            ) from None
        places = {"{connection_file}": str(connection), "{resource_dir}": spec.resource_dir}
        other = [places.get(part, part) for part in spec.argv]
        program = Path(
            sys.executable if other[0] == "python" else shutil.which(other[0]) or other[0]
        )
        other[0] = str(program)
        homes = {program.parent.parent, program.resolve().parent.parent}
        needs = [
            str(home / part) for home in homes for part in ("bin", "lib", "share", "pyvenv.cfg")
        ]
        policy = replace(policy, readable=(*policy.readable, *needs, spec.resource_dir))
    how = "confined" if is_native() else "limited"
    return python_running("readback.sandbox.launch", policy.as_json(), str(connection), how, *other)


@contextmanager
def confined_kernel(
    policy: Policy,
    files: Mapping[str, bytes],
    name: str = OWN_PYTHON,
    students: Collection[str] = (),
) -> Iterator[Kernel]:
    """A kernel in a scratch folder that holds `files`. Nothing of it outlives the block.

    `students` names those of them that a student wrote.
    """
    if not allows_kernel(policy):
        raise CannotConfine("a real kernel")
    scratch = Path(tempfile.mkdtemp(prefix="readback-"))
    done = threading.Event()
    manager = _Manager(connection_file=str(scratch / "kernel.json"))
    if sys.platform != "win32":
        manager.transport, manager.ip = "ipc", str(scratch / "k")
    kernel = Kernel(manager)
    kernel.is_ours = name == OWN_PYTHON
    watched = None
    try:
        check_room(scratch)
        kernel.folder = scratch / "work"
        kernel.folder.mkdir()
        _write(files, kernel.folder)
        if os.rename in os.supports_dir_fd:
            kernel.held_open = os.open(kernel.folder, os.O_RDONLY)
        manager.command = _command(policy, name, scratch / "kernel.json")
        quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        kernel.start_new_kernel(cwd=str(kernel.folder), env=environment(str(scratch)), **quiet)
        pid = getattr(manager.provisioner, "pid", 0)
        watched = kernel.watched = ProcessTree(pid, policy)
        try:
            kernel.start_new_kernel_client()
        except RuntimeError as error:
            raise Trouble(
                f"the kernel {name!r} did not start in confinement ({error}); "
                "if it needs more files, list them in c.Readback.readable"
            ) from None
        threading.Thread(target=kernel.watch, args=(pid, done), daemon=True).start()
        if kernel.is_ours and (why := kernel.run(_CALL.format("prepare", [*students]), 60).error):
            raise Trouble(f"the kernel could not be prepared ({why})")
        yield kernel
    finally:
        done.set()
        if kernel.held_open is not None:
            os.close(kernel.held_open)
        if watched:
            kill_group(pid)
            watched.kill()
        if kernel.kc:
            kernel.kc.stop_channels()
        if manager.has_kernel:
            run_sync(manager.shutdown_kernel)(now=True)
        else:
            run_sync(manager.cleanup_resources)()
        remove_scratch(scratch)
    check_room(scratch.parent)


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for path, content in files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        except OSError as error:
            if not is_about_name(error):
                raise
