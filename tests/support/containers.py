"""Images and containers with no container engine: a folder with a new venv, and plain processes."""

import os
import re
import shlex
import shutil
import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.browser import wait_for
from tests.support.courses import run
from tests.support.hub import SYSTEM_PYTHON

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def running(command, log, **options):
    """The process and all that it started end with the block. A failure shows its log's end."""
    with log.open("ab") as output:
        process = psutil.Popen(
            [str(part) for part in command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **options,
        )
    try:
        yield process
    finally:
        with suppress(psutil.Error):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    each.kill()
        process.wait()
        print(f"== {log.name}", *log.read_text(errors="replace").splitlines()[-40:], sep="\n")


def wait_until_up(address):
    def answers():
        with suppress(OSError), direct.open(address, timeout=10):
            return True

    wait_for(answers)


class Image:
    """What a Dockerfile would put at /opt, /etc and /home is under `root`."""

    def __init__(self, context, root):
        self.context, self.root, self.bin = context, root, root / "usr" / "local" / "bin"
        lines = (context / "Dockerfile").read_text().splitlines()
        self.steps = [line.split(" ", 1) for line in lines if line and not line.startswith("#")]

    def step(self, word):
        return dict(self.steps)[word]

    def inside(self, text):
        return re.sub(
            r"/(opt/readback|etc/jupyter|home/(jovyan|grader))", rf"{self.root}\g<0>", text
        )

    def build(self):
        """Its COPY and RUN steps, on the system's Python and Debian's first accounts and groups."""
        for name in ("etc", "home"):
            (self.root / name).mkdir(parents=True)
        for name in ("passwd", "group"):
            shutil.copy(f"/usr/share/base-passwd/{name}.master", self.root / "etc" / name)
        run([SYSTEM_PYTHON, "-m", "venv", self.bin.parent], self.root)
        env = os.environ | {"PATH": f"{self.bin}:/usr/sbin:/usr/bin:/bin"}
        for word, rest in self.steps:
            if word == "COPY":
                *sources, target = self.inside(rest).split()
                Path(target).mkdir(parents=True, exist_ok=True)
                sources = " ".join(f"{each}." if each.endswith("/") else each for each in sources)
                run(["sh", "-c", f"cp -r {sources} {target}"], self.context)
            elif word == "RUN":
                script = self.inside(rest).replace("useradd", f"useradd --prefix {self.root}")
                run(["sh", "-c", script], self.root, env=env)
        return self

    def options(self, env=(), cwd=None):
        """For a process that runs as `nobody`, with the image's environment and no other."""
        own = dict(each.split("=") for each in shlex.split(self.inside(self.step("ENV"))))
        base = {"PATH": f"{self.bin}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        os.chown(own["HOME"], NOBODY["user"], NOBODY["group"])
        cwd = self.inside(cwd or self.step("WORKDIR"))
        return {"env": base | own | dict(env), "cwd": cwd, **NOBODY}
