"""Running a learner's code under limits, and on Linux in confinement.

`template`, `child` and what they import run on the far side. They import no nbgrader and never
read a master.
"""
