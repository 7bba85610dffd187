"""Hand-ins on a Hub: taking them, their terms, and what a student is told."""
