import pytest

from tests.released.fixtures import unpack


@pytest.fixture
def old_course(tmp_path):
    unpack("inputs", tmp_path)
    return unpack("course", tmp_path)


@pytest.fixture
def old_work(tmp_path):
    return unpack("work", tmp_path)
