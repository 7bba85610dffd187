"""The class report: what a class believes, got wrong and still needs."""
