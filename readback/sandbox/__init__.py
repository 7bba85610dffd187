"""Running a learner's code in confinement: under Landlock, or else in the `box`.

`template`, `child` and what they import run on the far side. They import no nbgrader and never
read a master.
"""
