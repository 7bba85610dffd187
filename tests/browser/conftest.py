import pytest

from tests.support.browser import chromium, started_course
from tests.support.pages import Chapter, end_kernels


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One JupyterLab, with its default settings, for a file's tests."""
    folder = tmp_path_factory.mktemp("server")
    with started_course(folder) as address:
        yield address, folder / "work"


@pytest.fixture
def chapter(server, tmp_path):
    """A new browser, and a folder of the test's own."""
    address, root = server
    with chromium() as page:
        yield Chapter(page, address, root, tmp_path.name)
    end_kernels(address)
