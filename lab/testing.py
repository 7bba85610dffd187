"""For an instructor's test cell: partial credit from a run of pytest."""

import ast
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

__all__ = ["share_passed"]

_RUNNER = Path(__file__).with_name("_lesson") / "pytest_run.py"


def share_passed(path: str | Path, *, seconds: float = 5) -> float:
    """Run pytest on a file or a folder, and return the share of its tests that pass, from 0 to 1.

    Each test function counts the same, and its parameters divide its share. A test that is skipped,
    or that computes for more than `seconds`, has not passed. Nor have those in a file that cannot
    be imported. pytest runs in a new process, so it sees the files as they are on disk.
    """
    if not Path(path).exists():
        raise FileNotFoundError(f"There are no tests at {path}.")
    with tempfile.TemporaryDirectory() as folder:
        (log := Path(folder, "log.jsonl")).touch()
        command = [sys.executable, "-I", "-B", str(_RUNNER), str(path), str(seconds), str(log)]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        events = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    print(done.stdout.decode("utf-8", "replace"))
    passed = {test for what, test in events if what == "passed"}
    passed -= {test for what, test in events if what == "failed"}
    cases: dict[str, list[bool]] = defaultdict(list)
    for what, test in events:
        if what == "found":
            cases[test.partition("[")[0]].append(test in passed)
    lost = {name for what, file in events if what == "unread" for name in _tests_in(file)}
    shares = [sum(some) / len(some) for some in cases.values()] + [0] * len(lost - cases.keys())
    return sum(shares) / len(shares) if shares else 0.0


def _tests_in(file: str) -> Iterator[str]:
    """By reading it, since it could not be run."""
    files = sorted(Path(file).rglob("test*.py")) if Path(file).is_dir() else [Path(file)]
    for path in files:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name[:4] == "test":
                yield f"{path}:{node.lineno}"
