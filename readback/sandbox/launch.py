"""Becomes a confined kernel: this Python's ipykernel, or the command of another kernelspec."""

import json
import os
import sys
from pathlib import Path

from readback.sandbox import in_kernel  # noqa: F401  (The kernel may not read it later.)
from readback.sandbox.confinement import Confinement, limit
from readback.sandbox.policy import Policy


def main() -> None:
    policy, connection, command = Policy(**json.loads(sys.argv[1])), sys.argv[2], sys.argv[4:]
    if sys.argv[3] == "confined":
        Confinement(policy, Path.cwd().parent).enter()
    else:
        limit(policy)
    if command:
        os.execvp(command[0], command)

    from ipykernel.kernelapp import IPKernelApp

    sys.argv = ["ipykernel", "-f", connection, "--HistoryManager.enabled=False"]
    IPKernelApp.launch_instance()
