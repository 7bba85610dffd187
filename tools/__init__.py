"""Scripts for those who write chapters."""
