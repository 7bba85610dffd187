"""Canvas through its API. Only `client` and `line` import `canvasapi`, which is slow to load."""
