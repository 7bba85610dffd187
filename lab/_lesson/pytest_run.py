"""A script that runs pytest for `lab.testing`, and logs each event as soon as it happens."""

import json
import os
import signal
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest


class TooSlow(BaseException):
    """No `except Exception` in the code under test can hide it."""


class Log:
    def __init__(self, path: Path, seconds: float) -> None:
        self._path, self._seconds = path, seconds

    def _note(self, what: str, test: str) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([what, test]) + "\n")

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._note("found", item.nodeid)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._note("unread", report.nodeid.partition("::")[0])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self._note("failed", report.nodeid)
        elif report.when == "teardown":
            self._note("passed", report.nodeid)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        """It counts the time spent computing, which a busy machine cannot add to."""
        if sys.platform == "win32":
            return (yield)
        signal.signal(signal.SIGPROF, self._stop)
        signal.setitimer(signal.ITIMER_PROF, self._seconds)
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _stop(self, *_: object) -> None:
        raise TooSlow(f"This test computed for more than {self._seconds:g} s.")


def main(tests: Path, seconds: float, log: Path) -> None:
    """No config file or conftest.py outside the tests' own folder is read."""
    sys.path.insert(0, str(Path.cwd()))
    folder = tests if tests.is_dir() else tests.parent
    options = ["-q", "--tb=short", "--color=no", "--continue-on-collection-errors"]
    options += ["-c", os.devnull, "--rootdir=.", f"--confcutdir={folder}", "-p", "no:cacheprovider"]
    pytest.main([*options, "--", str(tests)], [Log(log, seconds)])


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3]))
