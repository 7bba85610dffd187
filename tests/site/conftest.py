import os
import sys

import pytest
from filelock import FileLock

from tests.commands.test_installing import install
from tests.support.courses import run
from tests.support.notebooks import ROOT
from tests.support.site import hosting


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The self-study site, built once for all workers, by a wheel far from the checkout."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "site"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            aside = tmp_path_factory.mktemp("installed")
            run([sys.executable, "-m", "build", "-wn", "-o", aside, ROOT], aside)
            python = install(aside / "env", *aside.glob("*.whl"))
            no_node = {**os.environ, "PATH": str(python.parent)}
            run([python, "-m", "readback", "site", "public"], aside, env=no_node)
            (aside / "public").rename(folder)
    return folder


@pytest.fixture
def host(built):
    with hosting(built) as server:
        yield server
