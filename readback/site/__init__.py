"""`readback site`: the browser edition, a static site made with JupyterLite and Pyodide."""
