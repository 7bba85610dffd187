"""A real Hub on loopback, installed as its guide says, with real Unix accounts that are removed."""

import csv
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from tests.support.browser import free_port
from tests.support.courses import run
from tests.support.notebooks import ROOT

SYSTEM_PYTHON = Path("/usr/bin/python3")
SHARED_GROUP = "readback-solutions"


def why_not():
    """What keeps a Hub from being tried here, if anything does."""
    if not os.environ.get("READBACK_MAKE_ACCOUNTS"):
        return "makes Unix accounts, and removes them: set READBACK_MAKE_ACCOUNTS=1 to allow that"
    if sys.platform != "linux" or os.geteuid() != 0:
        return "needs root on Linux"
    if not (SYSTEM_PYTHON.exists() and shutil.which("configurable-http-proxy")):
        return f"needs {SYSTEM_PYTHON} and configurable-http-proxy"
    return ""


def five_free_ports():
    while True:
        port = free_port() % 10_000 + 20_000  # Below those that the system hands out by itself.
        with suppress(OSError), ExitStack() as sockets:
            for each in range(port, port + 5):
                sockets.enter_context(socket.socket()).bind(("127.0.0.1", each))
            return port


@contextmanager
def open_folder():
    with tempfile.TemporaryDirectory(prefix="rb", dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def install(checkout, env):
    """Also over an earlier one, as an upgrade does."""
    (wheels := env.with_name("private")).mkdir(0o700, exist_ok=True)
    for earlier in wheels.glob("*.whl"):
        earlier.unlink()
    run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", wheels, checkout], wheels
    )
    (wheel,) = wheels.glob("*.whl")
    uv, python = [sys.executable, "-m", "uv", "--quiet"], ["--python", env / "bin" / "python"]
    if not env.exists():
        run([*uv, "venv", "--python", SYSTEM_PYTHON, env], wheels, umask=0o022)
    options = [
        "--compile-bytecode",
        "--link-mode",
        "copy",
        "--reinstall-package",
        "readback-course",
    ]
    pinned = ["-c", checkout / "constraints.txt", f"{wheel}[hub]"]
    run([*uv, "pip", "install", *python, *options, *pinned], wheels, umask=0o022)
    # As run.py does, since it slows the start of every server and command.
    run([*uv, "pip", "uninstall", *python, "rfc3987-syntax"], wheels)


@contextmanager
def installation(checkout=ROOT):
    """An environment with Readback in it, which several Hubs can share."""
    import grp

    with open_folder() as folder:
        install(checkout, env := folder / "env")
        try:
            yield env
        finally:
            with suppress(KeyError):
                if not grp.getgrnam(SHARED_GROUP).gr_mem:
                    run(["groupdel", SHARED_GROUP], "/")


def localhost_names():
    """Within this, Python finds each name under .localhost on loopback, as a browser does."""
    look_up = socket.getaddrinfo

    def as_a_browser(host, *more, **options):
        return look_up("127.0.0.1" if str(host).endswith(".localhost") else host, *more, **options)

    return patch("socket.getaddrinfo", as_a_browser)


class Classroom:
    def __init__(self, folder, env):
        self.folder, self.root, self.env, self.bin = folder, folder / "hub", env, env / "bin"
        self.name, self.port = f"t{secrets.token_hex(2)}", five_free_ports()
        self.address = f"http://{self.name}.localhost:{self.port}"
        self.grader = f"{self.name}-grader"
        self.course = self.home(self.grader) / self.name
        self.exchange = self.root / "exchange" / self.name
        self.log = folder / "private" / "hub.log"
        self.log.parent.mkdir(0o700)

    def host(self, label):
        return self.address.replace("//", f"//{label}.")

    @property
    def desk(self):
        """The staff's server."""
        return f"{self.host('formgrader--service')}/services/formgrader"

    def server(self, account):
        from jupyterhub.utils import subdomain_hook_idna

        return f"{self.host(subdomain_hook_idna(account, '', 'user')[:-1])}/user/{account}"

    def home(self, account):
        return self.root / "home" / account

    def readback(self, *arguments, **options):
        """As root."""
        return run([self.bin / "readback", *arguments], self.log.parent, env=_bare(), **options)

    def setup(self, rows, *arguments, **options):
        roster = self.log.parent / "class.csv"
        roster.write_text("\n".join(["id,first_name,role", *rows]), encoding="utf-8")
        where = ["--dir", self.root, "--name", self.name, "--port", self.port]
        return self.readback("hub", "setup", roster, *where, *arguments, **options)

    def passwords(self):
        with (self.root / "private" / "passwords.csv").open(encoding="utf-8-sig") as file:
            return {row["login"]: row["password"] for row in csv.DictReader(file)}

    def shell(self, account, script, env=(), **options):
        """What somebody could type in their terminal on the Hub."""
        config = self.root / "config" / ("grader" if account == self.grader else "student")
        return run(
            ["bash", "-c", script],
            self.course if account == self.grader else self.home(account),
            env={
                "PATH": f"{self.bin}:/usr/bin:/bin",
                "HOME": str(self.home(account)),
                "JUPYTER_CONFIG_PATH": str(config),
                "LANG": "C.UTF-8",
                **dict(env),
            },
            user=account,
            group=account,
            extra_groups=[SHARED_GROUP if account == self.grader else f"{self.name}-class"],
            **options,
        )

    @contextmanager
    def running(self):
        with self.log.open("wb") as log:
            hub = psutil.Popen(
                [self.bin / "readback", "hub", "start", "--dir", self.root],
                env=_bare(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        health = f"http://127.0.0.1:{self.port + 1}/hub/health"
        try:
            for _ in range(600):
                assert hub.poll() is None, self.log.read_text()
                if "JupyterHub is now running" in self.log.read_text():
                    with suppress(OSError), direct.open(health, timeout=5):
                        break
                time.sleep(0.2)
            yield hub
        finally:
            with suppress(psutil.Error):
                family = [hub, *hub.children(recursive=True)]
                for process in family:
                    with suppress(psutil.Error):
                        process.kill()
                psutil.wait_procs(family, timeout=2)


def _bare():
    return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}


@contextmanager
def classroom(env=None):
    """A Hub's place, not yet set up. Without an `installation()`, it makes its own."""
    import grp
    import pwd

    with ExitStack() as stack:
        env = env or stack.enter_context(installation())
        room = Classroom(stack.enter_context(open_folder()), env)
        try:
            yield room
        finally:
            for entry in pwd.getpwall():
                if Path(entry.pw_dir).is_relative_to(room.folder):
                    run(["userdel", "--force", entry.pw_name], "/")
            if f"{room.name}-class" in {each.gr_name for each in grp.getgrall()}:
                run(["groupdel", f"{room.name}-class"], "/")
