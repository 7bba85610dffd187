"""A command, in a process that is forked with nbgrader's two seconds of imports already done."""

import gc
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload(["nbgrader.apps.nbgraderapp"])


def _nbgrader():
    from nbgrader.apps.nbgraderapp import main

    main()


def _readback():
    """As `python -m readback`."""
    sys.path.insert(0, str(Path.cwd()))
    runpy.run_module("readback", run_name="__main__")


def _be(command, cwd, environment, outputs):
    gc.freeze()
    sys.argv = command
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors=stream.errors)
    {"nbgrader": _nbgrader, "readback": _readback}[command[0]]()


def run_warm(command, cwd, timeout):
    command = [str(part) for part in command]
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = PROCESSES.Process(target=_be, args=(command, cwd, dict(os.environ), outputs))
        process.start()
        try:
            process.join(timeout)
        finally:
            process.kill()
            process.join()
        said = [path.read_text("utf-8", "replace") for path in outputs]
    return CompletedProcess(command, process.exitcode, *said)
