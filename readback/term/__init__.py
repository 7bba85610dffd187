"""A term's acts: roster, release, grade, return, report and export. See `readback.api`."""
