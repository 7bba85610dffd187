"""Set up a private environment in .venv, then run the course or its tests.

python run.py start    opens the course in JupyterLab
python run.py test     runs the tests; further arguments go to pytest
python run.py ...      any other `readback` command
"""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LONGEST_ROOT = 90
"""Windows allows 259 characters in a path, and JupyterLab has a file 162 below the checkout."""


def place_for_venv(root: Path, windows: bool) -> Path:
    if windows and len(str(root)) > LONGEST_ROOT:
        name = hashlib.sha256(os.fsencode(root)).hexdigest()[:8]
        return Path.home() / ".readback" / name
    return root / ".venv"


VENV = place_for_venv(ROOT, os.name == "nt")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
IN_PARALLEL = ["-n", "auto", "--maxschedchunk", "1"]  # In order, to whichever core is free.
QUICK_TESTS = [*IN_PARALLEL, "-m", "not slow and not on_request"]


def requirements(extra: str, host: str) -> list[list[str]]:
    """The arguments of each `pip install`, for a Python that was built for `host`."""
    if "musl" not in host:
        return [["-e", f".{extra}"]]
    # componentize-py has no wheel for musl, which no marker can say. Only the box needs it.
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"].values() if extra else []
    wanted = [each for some in (project["dependencies"], *extras) for each in some]
    left_out = ("componentize-py", project["name"])
    return [[each for each in wanted if not each.startswith(left_out)], ["--no-deps", "-e", "."]]


def install(extra: str) -> None:
    """Install the pinned versions, unless that was done since they last changed."""
    # The extension is copied into .venv, and its package.json names the build.
    names = ("pyproject.toml", "constraints.txt", "extension/prebuilt/package.json")
    pins = [(ROOT / name).read_bytes() for name in names]
    wanted = hashlib.sha256(b"".join([*pins, os.fsencode(ROOT)])).hexdigest()
    stamp = VENV / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up in {VENV}. This takes a minute or two, once.", flush=True)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit(
            "This Python cannot make an environment. On Debian or Ubuntu: apt install python3-venv"
        )
    pip = [str(PYTHON), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    pinned = [*pip, "install", "--no-compile", "-c", "constraints.txt"]
    # The pip that comes with Python can be twice as slow, and any pip compiles on one core.
    for packages in (
        ["pip"],
        *requirements(extra, sysconfig.get_config_var("HOST_GNU_TYPE") or ""),
    ):
        if subprocess.call([*pinned, *packages], cwd=ROOT):
            sys.exit("The install failed; pip's reason is above. Check the network and try again.")
    # jsonschema builds this optional parser in every Jupyter process, which takes over a second.
    # It serves only the "iri" formats, and no schema of Jupyter's or nbgrader's has one.
    subprocess.call([*pip, "--quiet", "uninstall", "--yes", "rfc3987-syntax"])
    subprocess.call([str(PYTHON), "-W", "ignore", "-m", "compileall", "-qq", "-j", "0", str(VENV)])
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Readback needs Python 3.11 or newer. Run this with a newer one.")
    if not arguments:
        sys.exit(__doc__)
    testing = arguments[0] == "test"
    install("[dev]" if testing else "")
    if testing:
        # With this set, each process that a test starts would compile Readback again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [str(PYTHON), "-m", "pytest", *QUICK_TESTS, *arguments[1:]]
    else:
        command = [str(PYTHON), "-m", "readback", *arguments]
    process = subprocess.Popen(command, cwd=ROOT if testing else None)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # It reached the child too, which may ask before it stops.
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
