"""A course folder: its config, settings, deadlines, exchange and lock."""
