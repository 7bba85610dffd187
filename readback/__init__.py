"""The `readback` command and the teaching side of the course. Programs start at `readback.api`."""
