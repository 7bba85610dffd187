"""A real Jupyter kernel, driven by nbclient, in the same confinement as any graded code."""

import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager, NoSuchKernel
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError

from lab._lesson.records import payloads
from readback.errors import Problem, Trouble
from readback.files import is_about_name
from readback.limits import MB
from readback.sandbox.health import check_room, killed, was_killed
from readback.sandbox.policy import Policy, environment, python_running
from readback.sandbox.sessions import CRASHED, TOO_MUCH, TOO_SLOW, ProcessTree, Stopped
from readback.sandbox.timing import Clock
from readback.sandbox.workers import kill_group, remove_scratch

MAX_TEXT = 20_000
MAX_OUTPUTS = 200
OWN_PYTHON = "python3"
# HTML, SVG and JavaScript from a student's code would run in the instructor's browser.
_KEPT = ("text/plain", "image/png", "image/jpeg")
_OURS = "application/vnd.readback."
# A confined kernel has no terminal device for `!` to use, and installs nothing.
_PREPARE = """
exit = quit = __import__("sys").exit
get_ipython().colors = "nocolor"
get_ipython().system = lambda line: print(*get_ipython().getoutput(line), sep="\\n")
for _ in ("pip", "conda", "mamba", "uv"):
    get_ipython().register_magic_function(lambda line: None, "line", _)
"""
# An expression, because a cell would first go through the very transformers that it removes.
_FORGET_TRANSFORMERS = (
    "(lambda shell: (shell.input_transformers_post.clear(), shell.ast_transformers.clear(), "
    "setattr(shell, 'input_transformer_manager', type(shell.input_transformer_manager)())))"
    "(__import__('IPython').get_ipython())"
)


@dataclass
class CellResult:
    """`error` comes from the kernel's reply, which no output can mask."""

    outputs: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""
    room: int = MAX_TEXT
    cut: bool = False
    warned: str = ""
    """The start of what went to stderr."""

    def keep(self, kind: str, content: dict[str, Any]) -> None:
        """Keep what is safe to show of an output, until the cell has had its share."""
        output: dict[str, Any]
        if kind == "error":
            text = "\n".join(map(str, content["traceback"]))[-MAX_TEXT:]
            output = {"ename": str(content["ename"])[:100], "evalue": "", "traceback": [text]}
        elif kind == "stream":
            output = {"name": "stdout", "text": self._share(str(content["text"]))}
            self.warned += output["text"] if content.get("name") == "stderr" else ""
            if not output["text"]:
                return
        else:
            data = {k: v for k, v in content["data"].items() if k in _KEPT or k.startswith(_OURS)}
            data = {k: v for k, v in data.items() if len(str(v)) < 4 * MB and _is_sound(k, v)}
            data["text/plain"] = str(data.get("text/plain", ""))[:MAX_TEXT]
            output = {"data": data, "metadata": {}}
            output |= {"execution_count": None} if kind == "execute_result" else {}
        if len(self.outputs) < MAX_OUTPUTS and sum(len(str(o)) for o in self.outputs) < 4 * MB:
            self.outputs.append({"output_type": kind, **output})

    def payloads(self, mime: str) -> list[Any]:
        return list(payloads([{"outputs": self.outputs}], mime))

    def _share(self, text: str) -> str:
        kept, self.room = text[: self.room], max(self.room - len(text), 0)
        if len(kept) < len(text) and not self.cut:
            self.cut = True
            return kept + "\n… [cut]\n"
        return kept


def _is_sound(mime: str, value: Any) -> bool:
    """An image is pasted into a page's HTML, so it must be nothing but base64."""
    if not mime.startswith("image/"):
        return True
    return isinstance(value, str) and not set(value) & set("<>\"'&")


class Kernel(NotebookClient):
    """Runs one cell at a time. A timeout or a death raises Stopped, and ends the kernel's use."""

    ran: CellResult
    watched: ProcessTree
    folder: Path
    spent = 0.0
    clock: Clock | None = None
    ended: Stopped | Trouble | None = None
    """Why the watcher killed this kernel."""

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> None:
        if msg["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            with suppress(KeyError, TypeError, AttributeError):
                self.ran.keep(msg["msg_type"], msg["content"])

    def handle_comm_msg(self, outs: Any, msg: Any, cell_index: int) -> None:
        """Widgets have nobody to talk to here."""

    def _note_reply(self, *, execute_reply: dict[str, Any], **_: Any) -> None:
        content = execute_reply["content"]
        if content["status"] != "ok":
            self.ran.error = f"{content.get('ename')}: {content.get('evalue')}"[:500]

    def run(self, source: str, seconds: float, *, as_written: bool = False) -> CellResult:
        """With `as_written`, first undo anything that would rewrite the cell."""
        assert self.kc
        if as_written:
            self.kc.execute("", silent=True, user_expressions={"_": _FORGET_TRANSFORMERS})
        self.ran = CellResult()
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
            self.clock, self.spent = None, self.spent + clock.spent
        if self.ended:
            raise self.ended
        return self.ran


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
    return python_running("readback.sandbox.launch", policy.as_json(), str(connection), *other)


@contextmanager
def confined_kernel(
    policy: Policy, files: Mapping[str, bytes], name: str = OWN_PYTHON
) -> Iterator[Kernel]:
    """A kernel in a scratch folder that holds `files`. Nothing of it outlives the block."""
    scratch = Path(tempfile.mkdtemp(prefix="readback-"))
    done = threading.Event()
    manager = _Manager(connection_file=str(scratch / "kernel.json"))
    if sys.platform != "win32":
        manager.transport, manager.ip = "ipc", str(scratch / "k")
    kernel = Kernel(nbformat.v4.new_notebook(), manager, allow_errors=True, startup_timeout=120)
    kernel.timeout, kernel.iopub_timeout = None, 10**6  # `_watch` keeps the time.
    watched = None
    try:
        check_room(scratch)
        kernel.folder = scratch / "work"
        kernel.folder.mkdir()
        for path, content in files.items():
            try:
                (kernel.folder / path).parent.mkdir(parents=True, exist_ok=True)
                (kernel.folder / path).write_bytes(content)
            except OSError as error:
                if not is_about_name(error):
                    raise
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
        threading.Thread(target=_watch, args=(kernel, done), daemon=True).start()
        if name == OWN_PYTHON:
            kernel.run(_PREPARE, 60)
        yield kernel
    finally:
        done.set()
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


def _watch(kernel: Kernel, done: threading.Event) -> None:
    while not done.wait(0.2):
        try:
            if kernel.watched.over_limit():
                raise Stopped(TOO_MUCH, sure=True)
            if (clock := kernel.clock) and clock.is_up():
                raise Stopped(TOO_SLOW, clock.sure)
        except (Stopped, Trouble) as why:
            kernel.ended = kernel.ended or why
            kernel.watched.kill()
