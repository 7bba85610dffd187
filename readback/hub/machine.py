"""What a machine needs before it can hold a Hub. Nothing here changes anything."""

import os
import shutil
import sys
from importlib.util import find_spec

from readback import shipped
from readback.errors import Problem
from readback.hub import accounts

INSTALL = (
    "With the system's Python, in a clone: sudo /usr/bin/python3 -m venv /opt/readback && "
    "sudo /opt/readback/bin/pip install -c constraints.txt '.[hub]'"
)
PROXY = "configurable-http-proxy"


def search_path() -> str:
    return os.pathsep.join([accounts.PATH, *os.get_exec_path()])


def require_software() -> None:
    if not shipped.INSTALLED.exists():
        raise Problem(f"A checkout cannot keep its solutions from students. {INSTALL}")
    for module in ("jupyterhub", "jupyterhub_idle_culler", "ltiauthenticator", "oauthenticator"):
        if not find_spec(module):
            raise Problem(f"{module} is not installed. {INSTALL}")
    if not shutil.which(PROXY, path=search_path()):
        raise Problem(f"JupyterHub's proxy is missing. Install it: sudo npm install -g {PROXY}")
    trial = "from lab import ScriptedModel; from readback.plugins import configure"
    if accounts.attempt(sys.executable, "-I", "-c", trial, account="nobody").returncode:
        raise Problem(
            f"Students could not run {sys.executable} and import lab. It must be outside any home "
            f"folder, and installed under umask 022. {INSTALL}"
        )
