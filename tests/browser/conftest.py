import pytest

from tests.support.browser import chromium, started_course
from tests.support.pages import Chapter


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One JupyterLab, with its default settings, for a file's tests."""
    folder = tmp_path_factory.mktemp("server")
    with started_course(folder) as address:
        yield address, folder / "work"


@pytest.fixture(scope="module")
def page():
    with chromium() as opened:
        yield opened


@pytest.fixture
def chapter(server, page, tmp_path):
    """A folder of the test's own. The browser is shared, as JupyterLab is slow to load."""
    page.set_viewport_size({"width": 1280, "height": 900})
    opened = Chapter(page, *server, tmp_path.name)
    yield opened
    opened.close()
