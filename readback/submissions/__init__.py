"""What students hand in: taking it in safely, and finding the work in it."""
