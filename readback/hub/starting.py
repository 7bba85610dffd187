"""`readback hub start`: become JupyterHub, if nothing is open that should not be."""

import errno
import os
import socket
import sys

from readback.errors import Problem
from readback.hub import machine
from readback.hub.layout import LOOPBACK, Hub
from readback.hub.probing import HOMES, SET_UP, broken_promises


def require_sound(hub: Hub) -> list[str]:
    """An upgrade, for one, puts the solutions back where all can read them.

    Returns warnings. An open home folder is one, or any student could keep the Hub from starting.
    """
    machine.require_software()
    if not (hub.start_file.exists() and b"readback.hub.running" in hub.start_file.read_bytes()):
        raise Problem(f"Not started: this Hub is from an earlier Readback. {SET_UP}")
    broken = broken_promises(hub)
    warnings = broken.pop(HOMES, [])
    if problems := [each for some in broken.values() for each in some]:
        raise Problem(f"Not started: {problems[0]} `readback doctor` lists all that is wrong.")
    for port in range(hub.port, hub.port + 5):
        ip = hub.ip if port == hub.port else "127.0.0.1"
        try:
            family = socket.AF_INET6 if ":" in ip else socket.AF_INET
            socket.create_server((ip, port), family=family).close()
        except (OSError, OverflowError) as error:
            reason = getattr(error, "strerror", error)
            raise Problem(
                f"Not started: port {port} on {ip} cannot be used ({reason}). If the Hub is not "
                "running already, give `readback hub setup` another --port or --ip."
            ) from None
    return warnings


def _hold_other_loopback(hub: Hub) -> None:
    """A browser tries both for a .localhost name, so no student may listen on the one we leave."""
    if hub.ip not in LOOPBACK or hub.url:
        return
    (other,) = set(LOOPBACK) - {hub.ip}
    try:
        held = socket.socket(socket.AF_INET6 if ":" in other else socket.AF_INET)
        held.bind((other, hub.port))
        os.set_inheritable(held.detach(), True)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Problem(f"Not started: port {hub.port} on {other} is in use.") from None


def start(hub: Hub) -> None:
    _hold_other_loopback(hub)
    sys.stdout.flush()
    os.chdir(hub.private)
    os.umask(0o022)
    command = [sys.executable, "-m", "jupyterhub", "-f", str(hub.start_file)]
    os.execve(sys.executable, command, {**os.environ, "PATH": machine.search_path()})
