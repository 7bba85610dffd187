"""A real Kubernetes API server on loopback, and the chart's own Hub config run against it."""

import base64
import json
import os
import secrets
import shutil
import sys
from pathlib import Path

import yaml

from tests.support.browser import free_port, wait_for
from tests.support.containers import running, wait_until_up
from tests.support.courses import run

# What the chart's Hub image has.
HUB_IMAGE = (
    *("jupyterhub==5.5.0", "jupyterhub-kubespawner==7.0.0", "jupyterhub-ltiauthenticator==1.6.3"),
    *("jupyterhub-idle-culler==1.4.0", "pycurl"),
)
TOOLS = ("etcd", "kube-apiserver", "kubectl", "helm", "openssl", "configurable-http-proxy")


class Cluster:
    """It has no nodes and no controllers. `stack` ends its processes."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.port = folder, stack, free_port()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
        token, store, peer = secrets.token_hex(), *(f"http://127.0.0.1:{free_port()}" for _ in "ab")
        (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        run(["openssl", "genrsa", "-out", "accounts.key", "2048"], folder)
        etcd = [f"--{name}-client-urls={store}" for name in ("listen", "advertise")]
        self.start("etcd", ["etcd", "--data-dir=etcd", f"--listen-peer-urls={peer}", *etcd])
        server = {
            "etcd-servers": store,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",
            "secure-port": self.port,
            "cert-dir": "certificates",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "readback-tests",
            "service-account-key-file": "accounts.key",
            "service-account-signing-key-file": "accounts.key",
            "service-cluster-ip-range": "10.0.0.0/24",
        }
        self.start("api", ["kube-apiserver", *(f"--{k}={v}" for k, v in server.items())])
        self.env["KUBECONFIG"] = self.kubeconfig("admin", token)
        wait_for(lambda: self.run("kubectl", "get", "--raw", "/readyz", ok=False).stdout == "ok")

    def start(self, name, command, **options):
        options = {"cwd": self.folder, "env": self.env} | options
        return self.stack.enter_context(running(command, self.folder / f"{name}.log", **options))

    def kubeconfig(self, user, token):
        certificate = str(self.folder / "certificates" / "apiserver.crt")
        server = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": certificate}
        context = {"cluster": "here", "user": user, "namespace": "readback"}
        config = {
            "clusters": [{"name": "here", "cluster": server}],
            "users": [{"name": user, "user": {"token": token}}],
            "contexts": [{"name": "here", "context": context}],
            "current-context": "here",
        }
        (path := self.folder / f"{user}.kubeconfig").write_text(json.dumps(config))
        return str(path)

    def run(self, *command, **options):
        return run(command, self.folder, env=self.env, **options)

    def get(self, *what):
        return json.loads(self.run("kubectl", "get", *what, "--output=json").stdout)

    def secret(self, name):
        held = self.get("secret", name)["data"]
        return {key: base64.b64decode(value).decode() for key, value in held.items()}


def with_schema(chart, copy):
    """A pulled chart has the schema that Helm checks. In a clone it is still YAML."""
    shutil.copytree(chart, copy)
    if not (schema := copy / "values.schema.json").exists():
        schema.write_text(json.dumps(yaml.safe_load(schema.with_suffix(".yaml").read_bytes())))
    return copy


def hub_python(folder):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    run([*uv, "venv", "--python", sys.executable, folder], folder.parent)
    run([*uv, "pip", "install", "--python", folder / "bin" / "python", *HUB_IMAGE], folder)
    return folder / "bin" / "python"


def start_hub(cluster, python, local, port, student_port):
    """From the installed chart's ConfigMap and Secret, with its service account's rights.

    `local` moves the cluster's addresses to loopback.
    """
    mounted = cluster.folder / "hub"
    held = {"config": cluster.get("configmap", "hub")["data"], "secret": cluster.secret("hub")}
    for kind, files in held.items():
        (mounted / kind).mkdir(parents=True)
        for name, text in files.items():
            text = local(text).replace("/usr/local/etc/jupyterhub", str(mounted))
            (mounted / kind / name).write_text(text)
    config = mounted / "config" / "jupyterhub_config.py"
    inner = local("http://hub:8081")
    moved = {
        "JupyterHub.bind_url": f"http://127.0.0.1:{port}",
        "JupyterHub.hub_bind_url": inner,
        "JupyterHub.hub_connect_url": inner,
        "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{free_port()}",
        "ConfigurableHTTPProxy.should_start": True,
        "KubeSpawner.ip": "127.0.0.1",
        "KubeSpawner.port": student_port,
    }
    config.write_text(config.read_text() + "".join(f"c.{k} = {v!r}\n" for k, v in moved.items()))
    token = cluster.run("kubectl", "create", "token", "hub").stdout.strip()
    env = cluster.env | {
        "PATH": f"{python.parent}:{os.environ['PATH']}",
        "KUBECONFIG": cluster.kubeconfig("hub", token),
        "POD_NAMESPACE": "readback",
        "HUB_SERVICE_PORT": "",
        "PROXY_API_SERVICE_PORT": "",
    }
    cluster.start("hub", [python, "-m", "jupyterhub", "--config", config], env=env, cwd=mounted)
    wait_until_up(f"{inner}/hub/health")


def start_lms(cluster, python, port):
    cluster.start("lms", [python, Path(__file__).with_name("lms_login.py"), port])
    wait_until_up(f"http://127.0.0.1:{port}/keys")
