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


def wait_for(address: str, server: "subprocess.Popen[bytes]") -> bytes:
    deadline = time.monotonic() + SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(address, timeout=30) as reply:
            return bytes(reply.read())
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
            wait_for(f"{root}/api/contents/01-no-memory.ipynb?token={token}", server)
            page = wait_for(f"{root}/lab?token={token}", server)
            direct.open(f"{root}/api/shutdown?token={token}", b"", timeout=30).close()
            ended = server.wait(120)
            sys.exit(ended if b"readback-unroll" in page else "JupyterLab lacks our extension.")
        finally:
            server.kill()


main()
