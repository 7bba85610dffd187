"""Files to and from an LMS. `canvas`, `moodle` and `folder` each know one system's formats."""
