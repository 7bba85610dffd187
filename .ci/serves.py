"""`python .ci/serves.py run.py start` fails unless that serves chapter 1, and then ends it."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress

SECONDS = 900
"""The first start installs everything."""
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(address: str, server: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(address, timeout=30):
            return
        time.sleep(1)
    sys.exit(f"{address} was never served.")


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, root = secrets.token_hex(), f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        command = [sys.executable, *sys.argv[1:], work, "--no-browser", f"--port={port}"]
        server = subprocess.Popen(command, env=os.environ | {"JUPYTER_TOKEN": token})
        try:
            for page in ("api/contents/01-no-memory.ipynb", "lab"):
                wait_for(f"{root}/{page}?token={token}", server)
            direct.open(f"{root}/api/shutdown?token={token}", b"", timeout=30).close()
            sys.exit(server.wait(120))
        finally:
            server.kill()


main()
