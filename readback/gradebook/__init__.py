"""People, marks and lateness, in nbgrader's own gradebook."""
