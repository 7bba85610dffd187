"""`readback chat`: a terminal chat through the learner's own harness."""
