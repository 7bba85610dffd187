import json

import pytest

from readback import api
from readback.files import zipped
from tests.service.calls import Served
from tests.support import notebooks
from tests.support.notebooks import ONE


def work(chat=None, explain="It is all sent again.", **more):
    """A zip of chapter 1, by default with full marks for its code."""
    notebook = notebooks.handout(chat=chat or notebooks.solution(), explain=explain)
    return zipped({f"{ONE}.ipynb": json.dumps(notebook).encode(), **more})


@pytest.fixture
def released(course):
    api.release(opened := api.Course(course), 1, "2099-03-01 12:00 UTC")
    return opened


@pytest.fixture
def served(released, tmp_path):
    """With three made-up students."""
    (roster := tmp_path / "class.csv").write_text("id\nada\nbo\ncy\n")
    api.roster(released, roster)
    return Served(released.root)
