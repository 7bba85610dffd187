import shutil

import pytest

from readback import api


@pytest.fixture
def root(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "course")


@pytest.fixture
def course(root):
    return api.Course(root)
