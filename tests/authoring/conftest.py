import pytest

from readback.authoring.new import new_chapter
from readback.course.folder import Course
from readback.masters.build import write_handout
from tests.support.authoring import TWELVE


@pytest.fixture
def twelve(course):
    """A course with the chapter that `chapter new` makes, and its handout."""
    new_chapter(Course(course), TWELVE)
    write_handout(Course(course), TWELVE)
    return course
