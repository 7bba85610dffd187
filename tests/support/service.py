"""A course's service beside a real JupyterHub, both on loopback. Nobody's server is started."""

import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest
import requests

from tests.support.browser import free_port, serving, wait_for
from tests.support.no_landlock import without_landlock
from tests.support.notebooks import ONE

needs_proxy = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("configurable-http-proxy"),
    reason="needs Linux, and configurable-http-proxy",
)
CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.services = [{{"name": "tests", "api_token": "{token}"}}]
c.JupyterHub.load_roles = [
    {{"name": "tests", "services": ["tests"], "scopes": ["admin:users", "admin:groups", "tokens"]}},
    {{"name": "user", "scopes": ["self", "access:services"]}},
]
"""


def direct(method, address, token="", **options):
    with requests.Session() as web:
        web.trust_env = False
        headers = {"Authorization": f"token {token}"} if token else {}
        headers |= options.pop("headers", {})
        return web.request(method, address, headers=headers, timeout=120, **options)


class Hub:
    def __init__(self, api, token):
        self.api, self.token = api, token

    def _post(self, path, **body):
        return direct("POST", f"{self.api}/{path}", self.token, json=body)

    def enrol(self, group, *names):
        self._post("users", usernames=names)
        self._post(f"groups/{group}")
        self._post(f"groups/{group}/users", users=names).raise_for_status()

    def token_of(self, name, *courses):
        """With what a server's token would have."""
        scopes = [f"access:services!service=readback-{each}" for each in courses]
        reply = self._post(f"users/{name}/tokens", scopes=[*scopes, "users:activity!user"])
        return reply.json()["token"]


@contextmanager
def jupyterhub(folder):
    ports, token = [free_port() for _ in range(3)], secrets.token_hex(16)
    folder.mkdir(exist_ok=True)
    (folder / "jupyterhub_config.py").write_text(CONFIG.format(*ports, token=token))
    with serving([sys.executable, "-m", "jupyterhub"], ports[0], folder, "/hub/health"):
        yield Hub(f"http://127.0.0.1:{ports[1]}/hub/api", token)


class Service:
    """`kill` and `start` may be used at any time, and the address stays."""

    SECRET = "made-up-token-of-the-service"

    def __init__(self, hub, root, *, has_landlock=True):
        self.has_landlock = has_landlock
        self.hub, self.root, self.port = hub, root, free_port()
        self.address, self.log = f"http://127.0.0.1:{self.port}", root.parent / f"{root.name}.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        known = {
            "JUPYTERHUB_API_URL": self.hub.api,
            "JUPYTERHUB_API_TOKEN": self.SECRET,
            "JUPYTERHUB_SERVICE_NAME": f"readback-{self.root.name}",
        }
        command = [sys.executable, "-m", "readback", "hub", "serve", f"--port={self.port}"]
        with self.log.open("ab") as log:
            self.process = psutil.Popen(
                command if self.has_landlock else without_landlock(command),
                cwd=self.root,
                env=os.environ | known,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_for(self.health)

    def kill(self):
        with suppress(psutil.Error):
            for process in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
        self.process.wait()

    def health(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(requests.ConnectionError):
            return direct("GET", f"{self.address}/health").json()

    def call(self, token, route, body=None, chapter=ONE, **options):
        method, address = "GET" if body is None else "POST", f"{self.address}/{route}"
        params = {"chapter": chapter, **options.pop("params", {})}
        return direct(method, address, token, params=params, data=body, **options)

    def result(self, token):
        wait_for(lambda: self.health()["waiting"] == 0)
        return self.call(token, "status").json()
