"""What runs in the box. Importing it makes the snapshot, so it imports all that code may need."""

import gc
import json
import os
import pkgutil
import sys
import tempfile
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from lab.checking import observing
from readback.sandbox.box import lacking
from readback.sandbox.child import Learner
from readback.sandbox.shell import ShellLearner, the_shell

_PACKAGES = (
    *("lab", "IPython.core", "IPython.utils", "IPython.lib", "traitlets", "ipywidgets", "jinja2"),
    *("pygments.lexers.python", "pygments.formatters.html", "pygments.styles.default"),
)
_NOT_WANTED = {
    *("antigravity", "this", "idlelib", "turtledemo", "test", "tests", "__main__"),
    *("pytest_run", "_anthropic", "_ollama", "_openai"),
}


class WitWorld:
    """Has the one function that the box exports, which answers a line of JSON with another."""

    def answer(self, line: str) -> str:
        global _learner
        request = json.loads(line)
        if (do := request.pop("do")) == "begin":
            os.environ.update(request["environment"])
            os.chdir(os.environ["HOME"])
            tempfile.tempdir = None
            _learner = ShellLearner() if request["shell"] else Learner()
            lacking.watch()
            return json.dumps({"pid": request["pid"], "trouble": ""})
        reply = getattr(_learner, do)(**request)
        return json.dumps(reply | ({"lacks": sorted(lacking.MET)} if lacking.MET else {}))


def _import_all(names: Iterable[str]) -> None:
    for name in (name for name in names if name.rpartition(".")[2] not in _NOT_WANTED):
        with suppress(Exception), warnings.catch_warnings(action="ignore"), observing.capture():
            path = getattr(import_module(name), "__path__", [])
            _import_all(each.name for each in pkgutil.iter_modules(path, f"{name}."))


_learner: Learner
_import_all([*sorted(sys.stdlib_module_names), *_PACKAGES])
os.environ["IPYTHONDIR"] = "/1/ipython"
# IPython reads files of its own, which are there only now.
the_shell().run_cell("pass")  # type: ignore[no-untyped-call]
observing.LIBRARIES.append("/1/")
gc.freeze()
gc.set_threshold(20_000)  # A trace is many small objects, none of them garbage.
