import sys

import pytest

from lab.checking import attempt, bounded, was_stopped


def function(body):
    names = {}
    exec(compile(f"def learners():\n    {body}", "<cell>", "exec"), names)
    return names["learners"]


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        pass",
        "while True: pass",
        "while True: continue",
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "def helper():\n        while 1: ...\n    helper()",
    ],
)
def test_an_endless_loop_is_stopped_however_it_is_laid_out(body):
    assert was_stopped(attempt(bounded(function(body), 1_000))["error"])


def test_other_code_is_charged_by_the_line():
    body = "total = 0\n    for n in range(400):\n        total += n * n + n\n    return total"
    assert bounded(function(body), 1_000)() == function(body)()


def test_tracing_is_put_back_after_a_stop():
    tracer = sys.gettrace()
    attempt(bounded(function("while True: pass"), 10))
    assert sys.gettrace() is tracer
