"""Messages and the stand-in model. `lab` offers what notebooks need of them."""
