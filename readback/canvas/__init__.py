"""Canvas's API: the roster and the work from it, and marks and feedback back to it."""
