"""nbgrader's command, in a process that is forked with its two seconds of imports already done."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload(["nbgrader.apps.nbgraderapp"])


def _be_nbgrader(command, cwd, environment, outputs):
    from nbgrader.apps.nbgraderapp import main

    sys.argv = command
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    main()


def run_nbgrader(cwd, arguments, timeout):
    command = ["nbgrader", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = PROCESSES.Process(
            target=_be_nbgrader, args=(command, cwd, dict(os.environ), outputs)
        )
        process.start()
        try:
            process.join(timeout)
        finally:
            process.kill()
            process.join()
        said = [path.read_text("utf-8", "replace") for path in outputs]
    return CompletedProcess(command, process.exitcode, *said)
