"""The JupyterHub service that hands chapters out, takes them in and grades them at once."""
