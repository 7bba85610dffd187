"""The `readback` command and the teaching side of the course: building, checking and grading."""
