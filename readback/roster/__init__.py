"""Class lists: from a file, to people, to the gradebook."""
