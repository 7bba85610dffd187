"""`readback canvas`: the roster and the work from Canvas, and marks and feedback back to it."""
