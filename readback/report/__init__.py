"""`readback report`: what a class believes, got wrong and still needs, on one page."""
