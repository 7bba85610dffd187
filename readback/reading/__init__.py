"""Reading what a learner wrote, without running any of it."""
