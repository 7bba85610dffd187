"""The box: CPython for WASI under wasmtime, which confines code where Landlock cannot.

`building` makes a snapshot of `guest`, once. A `host` process gives each session a new instance.
"""
