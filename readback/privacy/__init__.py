"""All that a course holds on one student: finding it, exporting it and erasing it."""
