import shutil

import pytest

from readback.authoring.new import new_chapter
from readback.course.folder import Course
from readback.masters.build import write_handout
from tests.support.authoring import TWELVE
from tests.support.courses import new_course


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("twelve") / "course")
    new_chapter(Course(root), TWELVE)
    write_handout(Course(root), TWELVE)
    return root


@pytest.fixture
def twelve(made_once, tmp_path):
    """A course with the chapter that `chapter new` makes, and its handout."""
    return shutil.copytree(made_once, tmp_path / "course")
