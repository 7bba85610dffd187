"""Starting JupyterLab in this environment, in this process's place."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path


def become_jupyter(
    folder: Path, arguments: list[str], settings: Path | None, *, browser: bool, port: int | None
) -> None:
    """`settings` is one more folder of Jupyter's config."""
    command = [
        *(sys.executable, "-m", "jupyterlab", *arguments),
        f"--ServerApp.root_dir={folder}",
        *([] if browser else ["--no-browser"]),
        *([f"--port={port}"] if port else []),
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    if os.name != "nt":  # A login shell would reset PATH, and lose the `readback` command.
        shell = {"shell_command": [os.environ.get("SHELL") or "/bin/sh"]}
        command.append(f"--ServerApp.terminado_settings={shell!r}")
    config = [str(settings or ""), os.environ.get("JUPYTER_CONFIG_PATH")]
    environment = {
        **os.environ,
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
        "JUPYTER_PREFER_ENV_PATH": "1",  # The user's own python3 kernel would not have `lab`.
        "JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, config)),
    }
    os.chdir(folder)
    if os.name == "nt":
        raise SystemExit(subprocess.call(command, env=environment))
    sys.stdout.flush()
    os.execve(sys.executable, command, environment)
