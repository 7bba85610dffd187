"""Set up a private environment in .venv, then run the course or its tests.

python run.py start    opens the course in JupyterLab
python run.py test     runs the tests; further arguments go to pytest
python run.py ...      any other `readback` command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
QUICK_TESTS = ["-n", "auto", "--dist", "worksteal", "-m", "not slow and not on_request"]


def install(extra: str) -> None:
    """Install the pinned versions, unless that was done since they last changed."""
    pins = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(b"".join([*pins, os.fsencode(ROOT)])).hexdigest()
    stamp = VENV / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up in .venv. This takes a minute or two, once.", flush=True)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit(
            "This Python cannot make an environment. On Debian or Ubuntu: apt install python3-venv"
        )
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # The pip that comes with Python can be twice as slow, and any pip compiles on one core.
    for packages in (["pip"], ["-e", f".{extra}"]):
        if subprocess.call([*pip, "--no-compile", "-c", "constraints.txt", *packages], cwd=ROOT):
            sys.exit("The install failed; pip's reason is above. Check the network and try again.")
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
