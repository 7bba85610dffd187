"""`readback hub start`: become JupyterHub, if nothing is open that should not be."""

import os
import sys

from readback.errors import Problem
from readback.hub import machine
from readback.hub.layout import Hub
from readback.hub.probing import broken_promises


def require_sound(hub: Hub) -> None:
    """An upgrade, for one, puts the solutions back where all can read them."""
    machine.require_software()
    if problems := [each for some in broken_promises(hub).values() for each in some]:
        raise Problem(f"Not started: {problems[0]} `readback doctor` lists all that is wrong.")


def start(hub: Hub) -> None:
    sys.stdout.flush()
    os.chdir(hub.private)
    os.umask(0o022)
    command = [sys.executable, "-m", "jupyterhub", "-f", str(hub.config)]
    os.execve(sys.executable, command, {**os.environ, "PATH": machine.search_path()})
