import socket
import threading

import pytest

import lab
from lab.real.access import PROVIDERS
from tests.real.provider import KINDS, Provider, address


@pytest.fixture(scope="session")
def closed_port():
    """Ours, and never listened on."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch, closed_port):
    """No test may find the keys or the servers of whoever runs it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for kind, each in PROVIDERS.items():
        monkeypatch.setenv(each.url_variable, address(kind, closed_port))
        monkeypatch.delenv(each.key_variable, raising=False)


@pytest.fixture
def provider():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.002,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def connect(provider):
    def connect(kind, *script, **options):
        provider.script += script
        return lab.connect(f"{kind}:tiny:1b", **{"base_url": provider.url(kind), **options})

    return connect
