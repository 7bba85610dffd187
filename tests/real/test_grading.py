"""Work that is being checked never reaches a real model, however little confines it."""

import sys

import pytest

import lab
from lab import chapters
from readback.learner.check import check_cells
from readback.reading.notebook import Cell
from readback.sandbox import kernels
from readback.sandbox.policy import Policy
from readback.sandbox.workers import Unconfined
from tests.support.notebooks import ONE, ROOT

REFUSAL = "lab.connect is switched off"


@pytest.fixture
def calling(provider):
    """A chat() that calls the local server. Run here, it gets through."""
    code = (
        "import lab\n"
        "def chat(model, messages, text):\n"
        f"    real = lab.connect('ollama:tiny', base_url={provider.url('ollama')!r})\n"
        "    return lab.text_of(real.complete('', [lab.user(text)]))\n"
    )
    exec(code + "chat(None, [], 'Hi')", {})
    assert provider.requests == 1
    yield code
    assert provider.requests == 1


def test_on_the_fast_route(calling, workers):
    report = check_cells([Cell("code", calling)], chapters.load(ONE), workers)
    assert REFUSAL in report.as_text()


@pytest.mark.slow
def test_in_the_box_and_outside_confinement(calling, box):
    for workers in (box, Unconfined(Policy(trusted=True))):
        report = check_cells([Cell("code", calling)], chapters.load(ONE), workers)
        assert REFUSAL in report.as_text()


@pytest.mark.parametrize("confined", [pytest.param(True, marks=pytest.mark.slow), False])
def test_in_a_real_kernel(calling, confined, monkeypatch):
    def unconfined(policy, name, connection):
        start = "from ipykernel import kernelapp; kernelapp.launch_new_instance()"
        start = f"import readback.sandbox.in_kernel; {start}"
        return [sys.executable, "-c", start, "-f", str(connection)]

    if not confined:
        monkeypatch.setattr(kernels, "_command", unconfined)
    home = str(ROOT)
    with kernels.confined_kernel(Policy(programs=True, memory_mb=2048), {}) as kernel:
        ran = kernel.run(
            f"import sys; sys.path.insert(0, {home!r})\n{calling}chat(0, [], 'Hi')", 60
        )
    assert REFUSAL in str(ran)


def test_under_nbgraders_own_validate(calling, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    with pytest.raises(lab.ModelError, match=REFUSAL):
        exec(calling + "chat(None, [], 'Hi')", {})
