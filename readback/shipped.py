"""Where the masters, the self-study edition and the known answers are. All hold solutions."""

import os
from pathlib import Path

from readback.errors import Problem

PACKAGE = Path(__file__).resolve().parent
INSTALLED = PACKAGE / "solutions"
REFERENCE_PAGES = ("glossary.ipynb", "python-refresher.ipynb", "review.ipynb")


def folder(name: str) -> Path:
    """A folder such as `source`: inside the installed package, or beside it in a checkout."""
    found = (INSTALLED if INSTALLED.exists() else PACKAGE.parent) / name
    if not os.access(found, os.R_OK | os.X_OK):
        raise Problem(
            "The course's solutions are withheld on this machine. "
            "In a class, fetch your chapters from Nbgrader → Assignment List in JupyterLab."
        )
    return found


def reference_pages() -> dict[str, bytes]:
    """The notebooks that every learner gets, in a class too."""
    return {name: (folder("notebooks") / name).read_bytes() for name in REFERENCE_PAGES}


def constraints() -> Path:
    """The versions that this Readback was tested with."""
    return folder("source").parent / "constraints.txt"
