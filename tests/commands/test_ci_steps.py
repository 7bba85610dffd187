"""The steps that `.ci/run` is made of, with made-up commands."""

import re
import sys

import pytest

from tests.support.courses import run
from tests.support.notebooks import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="CI's scripts are for Linux")
PRELUDE = 'source "$0"; broken() { echo the reason; false; echo went on; }'


def script(folder, lines):
    """Whether it passed, what it printed, and each step's result in the table."""
    done = run(["bash", "-c", f"{PRELUDE}\n{lines}", ROOT / ".ci" / "steps.sh"], folder, ok=False)
    table = dict(re.findall(r"(?m)^(\S+) +\d+ +\d+  (\w+)$", done.stdout))
    return done.returncode == 0, done.stdout, table


def test_a_side_step_runs_while_another_does_and_is_quiet(tmp_path):
    passed, said, table = script(
        tmp_path,
        "mkfifo pipe; beside reader timeout 20 cat pipe\n"
        "step writer timeout 20 sh -c 'echo chatter > pipe'",
    )
    assert (passed, table) == (True, {"reader": "ok", "writer": "ok", "total": "ok"})
    assert "chatter" not in said


@pytest.mark.parametrize(
    ("lines", "others"),
    [
        ("beside bad broken; step next true", {"next": "ok"}),
        ("beside bad broken; await bad; step next true", {}),
        ("beside bad broken; beside good true; await bad good; step next true", {"good": "ok"}),
        ("beside late sleep 0.2; step bad broken; step next true", {"late": "ok"}),
    ],
)
def test_a_failure_anywhere_fails_the_run_and_shows_its_log(tmp_path, lines, others):
    passed, said, table = script(tmp_path, lines)
    assert (passed, table) == (False, {"bad": "FAILED", "total": "FAILED", **others})
    assert said.count("the reason") == 1 and "went on" not in said
