"""A check's pass is remembered for the class, by the reply that earned it."""

from readback.grading import scenarios
from tests.support import notebooks
from tests.support.notebooks import ONE, handout


def test_a_pass_is_judged_once_and_never_stands_for_another_reply(bench, monkeypatch):
    right = {f"{ONE}.ipynb": handout(ONE, **notebooks.solutions(ONE))}
    wrong = {f"{ONE}.ipynb": handout(ONE, chat="def chat(*given, **named):\n    return 'Hello'")}
    first = bench.grade(right)
    judged, judge = [], scenarios.judge
    monkeypatch.setattr(scenarios, "judge", lambda *given: judged.append(1) or judge(*given))
    assert bench.grade(right).scores == first.scores
    assert not judged
    assert bench.grade(wrong).automatic == 0 < first.automatic
    assert judged
