"""Writing a course's own chapters, testing any chapter, and taking in a newer release's."""
