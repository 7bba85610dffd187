"""A term around the grader: deadlines, releases, downloads, returns and exports."""
