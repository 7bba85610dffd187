"""`readback harness`: the learner's own solutions, gathered into one module."""
