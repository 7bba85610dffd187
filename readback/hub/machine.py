"""What a machine needs before it can hold a Hub. Nothing here changes anything."""

import os
import shutil
import sys
from importlib.util import find_spec

from readback import shipped
from readback.errors import Problem

INSTALL = (
    "With the system's Python, in a clone: sudo /usr/bin/python3 -m venv /opt/readback && "
    "sudo /opt/readback/bin/pip install -c constraints.txt '.[hub]'"
)
PROXY = "configurable-http-proxy"


def require_root() -> None:
    if sys.platform != "linux":
        raise Problem("A Hub needs Linux. Here, hand chapters out through an LMS.")
    if os.geteuid() != 0:
        raise Problem("A Hub makes and uses Unix accounts. Run this again with sudo.")


def search_path() -> str:
    from readback.hub.accounts import PATH

    return os.pathsep.join([PATH, *os.get_exec_path()])


def require_software() -> None:
    from readback.hub import accounts

    if not shipped.INSTALLED.exists():
        raise Problem(f"A checkout cannot keep its solutions from students. {INSTALL}")
    if not (find_spec("jupyterhub") and find_spec("jupyterhub_idle_culler")):
        raise Problem(f"JupyterHub or its idle culler is not installed. {INSTALL}")
    if not shutil.which(PROXY, path=search_path()):
        raise Problem(f"JupyterHub's proxy is missing. Install it: sudo npm install -g {PROXY}")
    trial = "from lab import ScriptedModel; from readback.plugins import configure"
    if accounts.attempt(sys.executable, "-I", "-c", trial, account="nobody").returncode:
        raise Problem(
            f"Students could not run {sys.executable} and import lab. It must be outside any home "
            f"folder, and installed under umask 022. {INSTALL}"
        )
