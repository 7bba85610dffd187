"""`readback hub`: a classroom on one Linux machine, with a Unix account for each person."""
