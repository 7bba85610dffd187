from pathlib import Path

from readback.plugins import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).parent)

c.CourseDirectory.course_id = "readback"
