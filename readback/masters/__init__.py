"""A master, and the editions made from it: the handout and the self-study edition."""
