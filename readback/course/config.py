"""Reading nbgrader_config.py as nbgrader itself does."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets import TraitError
from traitlets.config.loader import Config, PyFileConfigLoader

from readback.errors import Problem
from readback.remedies import advice

CONFIG = "nbgrader_config.py"
_OUTDATED = ("NbGrader", "NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp")
_reading_machines = ContextVar("reading the machine's config", default=False)


def load_config(root: Path) -> Config:
    """nbgrader's settings for the course in `root`: the machine's, then the folder's own."""
    if not (root / CONFIG).is_file():
        where = "here" if root == Path.cwd() else f"in {root}"
        raise Problem(advice(f"There is no {CONFIG} {where}.", "init"))
    config = Config({"CourseDirectory": {"root": str(root)}})
    config.merge(machine_config())
    with importing_from(root):
        config.merge(_read(root))
    return config


def machine_config() -> Config:
    """What is set for every course. While it is being read, it is empty to whoever asks again."""
    config = Config()
    if not _reading_machines.get():
        before = _reading_machines.set(True)
        try:
            for folder in map(Path, reversed(jupyter_config_path())):
                if (folder / CONFIG).is_file():
                    config.merge(_read(folder))
        finally:
            _reading_machines.reset(before)
    return config


def _read(folder: Path) -> Config:
    try:
        config: Config = PyFileConfigLoader(CONFIG, path=str(folder)).load_config()
    except Exception as error:
        raise Problem(f"{folder / CONFIG} failed: {error}. Mend that file.") from None
    if {*_OUTDATED, "TransferApp"} & set(config) or "course_id" in config.get("Exchange", ()):
        from nbgrader.apps.baseapp import NbGrader

        NbGrader(config=config, log_level="ERROR")  # It renames the settings of older nbgraders.
    return config


@contextmanager
def importing_from(root: Path) -> Iterator[None]:
    """A plugin may be a module in the course's folder. It never hides an installed one."""
    was_there = str(root) in sys.path
    sys.path.append(entry := f"{root}{os.sep}")  # Spelt so, it is nobody else's entry to remove.
    try:
        yield
    except (ImportError, TraitError) as error:
        raise Problem(f"{CONFIG} names a plugin that cannot be used: {error}") from None
    finally:
        # A config may have tidied the path, as `site.removeduppaths()` does.
        spellings = {entry} if was_there else {entry, str(root)}
        sys.path[:] = [each for each in sys.path if each not in spellings]
