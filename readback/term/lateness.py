"""A stored nbgrader_config.py may name the late policy by this path, which nbgrader imports."""

from readback.gradebook.lateness import LatePolicy

__all__ = ["LatePolicy"]
