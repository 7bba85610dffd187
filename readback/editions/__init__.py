"""Copies of a master for other readers: the handout and the self-study edition."""
