"""Pyodide and the wheels that run in it: fetched once, from where pip and npm would look."""

import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from jupyter_builder.constants import JPBLD_NPM_URL
from platformdirs import user_cache_path

from readback.errors import Problem
from readback.files import replace_file, sha256

PYODIDE = "314.0.8"
"""The version that the kernel in `wheels.txt` was made for."""
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PINS = Path(__file__).with_name("wheels.txt")
# MarkupSafe has no pure wheel, so one platform's is taken, and its optional C part left out.
TARGET = ("--python-version", "3.14", "--platform", "manylinux2014_x86_64")
Say = Callable[[str], object]


@dataclass(frozen=True)
class Fetched:
    pyodide: Path
    wheels: dict[str, Path]


def fetch(say: Say, cache: Path | None = None) -> Fetched:
    """Only what the cache lacks is fetched, and everything is checked against its hash."""
    cache = cache or user_cache_path("readback") / "site"
    cache.mkdir(parents=True, exist_ok=True)
    fetched = Fetched(_pyodide(cache, say), _wheels(cache, say))
    say(f"Using Pyodide {PYODIDE} and {len(fetched.wheels)} wheels from {cache}")
    return fetched


def npm_registry() -> str:
    """In npm's order: the environment, this folder's .npmrc, the user's; then Jupyter's."""
    environment = {name.lower(): value for name, value in os.environ.items()}
    named = [environment.get("npm_config_registry", "")]
    users = Path(environment.get("npm_config_userconfig") or Path.home() / ".npmrc")
    for file in filter(Path.is_file, (Path(".npmrc"), users)):
        text = file.read_text("utf-8-sig", "replace")
        named += re.findall(r"""(?m)^\s*registry\s*=\s*["']?([^\s"']+)""", text)[-1:]
    return os.path.expandvars(next(filter(None, named), JPBLD_NPM_URL)).rstrip("/")


def _pyodide(cache: Path, say: Say) -> Path:
    path = cache / f"pyodide-{PYODIDE}.tgz"
    if path.is_file() and sha256(path.read_bytes()) == PYODIDE_SHA256:
        return path
    address = f"{npm_registry()}/pyodide/-/{path.name}"
    remedy = f"Set npm_config_registry, or run `npm pack pyodide@{PYODIDE}` in {cache}."
    if "@" in address.partition("//")[2].partition("/")[0]:
        raise Problem(f"npm's registry needs a login, which Readback does not send. {remedy}")
    say(f"Fetching Pyodide (6 MB) from {address}")
    try:
        with urllib.request.urlopen(address, timeout=120) as reply:
            content = reply.read(50_000_000)
    except (OSError, ValueError, HTTPException) as error:
        raise Problem(f"{address} could not be fetched ({error}). {remedy}") from None
    if sha256(content) != PYODIDE_SHA256:
        raise Problem(f"{address} is not the file that Readback expects. {remedy}")
    replace_file(path, content)
    return path


def _wheels(cache: Path, say: Say) -> dict[str, Path]:
    pins = list(re.finditer(r"(?m)^([\w-]+)==(\S+) --hash=sha256:(\w+)$", PINS.read_text("ascii")))
    held = {sha256(path.read_bytes()): path for path in cache.glob("*.whl")}
    if missing := [pin for pin in pins if pin[3] not in held]:
        say(f"Fetching with pip: {', '.join(f'{pin[1]} {pin[2]}' for pin in missing)}")
        for name, content in _downloaded([pin[0] for pin in missing]).items():
            replace_file(cache / name, content)
            held[sha256(content)] = cache / name
    return {pin[1]: held[pin[3]] for pin in pins}


def _downloaded(requirements: list[str]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        (listed := Path(folder) / "wheels.txt").write_text("\n".join(requirements))
        options = ["--quiet", "--no-deps", *TARGET, "--only-binary", ":all:", "--require-hashes"]
        command = ["pip", "download", *options, "-r", str(listed), "-d", folder]
        run_module(command, "pip could not fetch the site's wheels")
        return {path.name: path.read_bytes() for path in Path(folder).glob("*.whl")}


def run_module(command: list[str], failure: str, cwd: str | None = None) -> None:
    """As `python -m` does. If it fails, the Problem has `failure` and the end of what it said."""
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=cwd, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        said = "\n".join(done.stderr.strip().splitlines()[-10:])
        raise Problem(f"{failure}. It said:\n{said}")
