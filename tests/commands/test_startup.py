"""What `readback grade` does not import at first is still there for whoever needs it."""

import sys

import pytest

from tests.support.courses import run

SCRIPT = """
import pkgutil, sys, types, zipfile
from readback.cli.startup import PUT_OFF, quick_imports
with quick_imports():
    from readback import api, words
slow = {"jupyter_server", "setuptools", "urllib3", "bs4", "IPython.core.interactiveshell"}
assert not slow & sys.modules.keys(), slow & sys.modules.keys()

from IPython import InteractiveShell
from nbconvert import HTMLExporter
from nbgrader import __version__, utils
from requests import __version__ as version
assert isinstance(version, str)
with zipfile.ZipFile("some.zip", "w") as archive:
    archive.writestr("inside.txt", "unpacked")
utils.unzip("some.zip", ".")

for name in PUT_OFF:
    package = sys.modules[name]
    assert not hasattr(package, "nonsense")
    for module in pkgutil.iter_modules(package.__path__):  # No other thing has a module's name.
        if not module.name.startswith("__"):
            assert isinstance(vars(package).get(module.name, sys), types.ModuleType), module.name
"""


@pytest.mark.slow
def test_slow_imports_wait_until_they_are_needed(tmp_path):
    run([sys.executable, "-c", SCRIPT], tmp_path)
    assert (tmp_path / "inside.txt").read_text() == "unpacked"
