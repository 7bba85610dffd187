"""Real kernels: by setting for our chapters, and by themselves for an instructor's own tests."""

import json
import sys

import nbformat
import pytest

from readback.masters.build import rebuild
from tests.grading.faults import (
    CHEATS,
    ENDLESS,
    FILE,
    PARTLY,
    RIGHT,
    Fault,
    inside,
    paste,
    strip_metadata,
)
from tests.support import notebooks
from tests.support.assignments import DOUBLE, nbgrader_cell, own_test
from tests.support.courses import configure, feedback, grade, marks, submit, totals
from tests.support.notebooks import ONE, add_code, handout


@pytest.mark.slow
def test_a_setting_sends_our_checks_through_a_kernel(course):
    configure(course, "c.Readback.use_kernel = True")
    in_a_kernel = inside("assert type(get_ipython()).__name__ == 'ZMQInteractiveShell'")
    submit(course, "right", in_a_kernel(RIGHT))
    submit(course, "partly", in_a_kernel(PARTLY))
    submit(course, "loop", inside(*ENDLESS)(RIGHT))
    for file, content in Fault(CHEATS["own lab package"]).files("").items():
        submit(course, "cheat", content, name=file)
    grade(course)
    assert totals(course) == {"right": 7, "partly": 4, "loop": 0, "cheat": 0}


@pytest.mark.slow
def test_an_instructors_own_test_in_our_chapter(course):
    master = notebooks.master()
    master.cells.append(
        own_test(
            "ours", "from ours import WORD", "assert chat(ScriptedModel([WORD]), [], 'Hi') == WORD"
        )
    )
    notebooks.save(master, course / "source" / ONE / FILE)
    (course / "source" / ONE / "ours.py").write_text("WORD = 'Xylophone'")
    submit(course, "right", handout(chat=RIGHT))
    submit(course, "partly", handout(chat=PARTLY))
    submit(course, "partly", b"WORD = None", name="ours.py")
    grade(course)
    assert totals(course) == {"right": 8, "partly": 4}
    assert "Xylophone" not in feedback(course, "partly")


@pytest.fixture
def homework(course):
    """An assignment that has nothing to do with `lab`. Returns a maker of students' copies."""
    cells = [
        nbformat.v4.new_code_cell("import yaml\nTEN = yaml.safe_load(open('data.yml'))['ten']"),
        nbgrader_cell("double", f"### BEGIN SOLUTION\n{DOUBLE}\n### END SOLUTION", solution=True),
        own_test(
            "numbers", "assert double(TEN) == 20, 'ten is wrong'", "assert double(31337) == 62674"
        ),
        own_test("share", "float(double(1) == 2) + float(double('a') == 'aa')", points=2),
    ]
    kernelspec = {"name": "python3", "language": "python", "display_name": "Python 3"}
    master = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec})
    notebooks.save(master, course / "source" / "hw" / "hw.ipynb")
    (course / "source" / "hw" / "data.yml").write_text("ten: 10")
    rebuild(course)

    def copy(source):
        notebook = notebooks.load(course / "release" / "hw" / "hw.ipynb")
        notebooks.cell(notebook, "double").source = source
        return notebook

    return copy


@pytest.mark.slow
def test_an_instructors_own_assignment(course, homework):
    configure(course, "c.Readback.kernel_seconds = 4")
    stripped, wrong = homework(DOUBLE), "def double(x): return 0"
    strip_metadata(stripped)
    pasted = homework("double = twice")
    paste(pasted, "double", "twice = lambda x: 2 * x")
    blank = "get_ipython().input_transformers_post.append(lambda lines: [])"
    work = {
        "right": (3, homework(DOUBLE)),
        "stripped": (3, stripped),
        "helper": (
            3,
            add_code(homework("double = twice"), "twice = lambda x: 2 * x", before="double"),
        ),
        "noisy": (
            3,
            homework("import logging\ndef double(x):\n logging.error('x' * 10**7); return 2 * x"),
        ),
        "scratch-loop": (3, add_code(homework(DOUBLE), "while True: pass", before="double")),
        "shell": (3, homework(f"!ls\n%pip install nothing-real\n{DOUBLE}")),
        "input": (3, homework(f"n = input()\n{DOUBLE}")),
        "pasted": (3, pasted),
        "exit": (3, homework(DOUBLE + "\nexit()")),
        "half": (2, homework("def double(x): return 0 if x == 'a' else 2 * x")),
        "spy": (2, homework("def double(x):\n print(x); assert x != 31336 + 1, x; return 2 * x")),
        "dies": (
            2,
            homework("def double(x): return __import__('os')._exit(0) if x == 10 else 2 * x"),
        ),
        "blanker": (0, homework(f"{wrong}\n{blank}")),
        "shadow": (0, homework(wrong)),
        "markup": (
            3,
            homework(f"{DOUBLE}\ndisplay({{'text/html': '<b id=' + 'evil>'}}, raw=True)"),
        ),
    }
    for student, (_, notebook) in work.items():
        submit(course, student, notebook, "hw")
    submit(course, "shadow", b"raise SystemExit", "hw", "yaml.py")
    assert set(grade(course, "hw").flags) == {"scratch-loop", "dies"}
    assert totals(course, "hw") == {student: score for student, (score, _) in work.items()}
    assert "31337" not in feedback(course, "spy", "hw")
    assert "ten is wrong" in feedback(course, "shadow", "hw")
    noisy, markup = (
        (course / "autograded" / s / "hw" / "hw.ipynb").read_text() for s in ("noisy", "markup")
    )
    assert len(noisy) < 200_000 and "[cut]" in noisy
    assert "id=evil" not in markup
    nbformat.validate(json.loads(noisy))


@pytest.mark.slow
def test_an_assignment_with_another_kernelspec(course, homework, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    notebooks.save(
        {"argv": argv, "language": "python"}, tmp_path / "kernels" / "other" / "kernel.json"
    )
    master = notebooks.load(path := course / "source" / "hw" / "hw.ipynb")
    master.metadata.kernelspec.name = "other"
    notebooks.save(master, path)
    submit(course, "a", homework(DOUBLE), "hw")
    grade(course, "hw")
    assert marks(course, "hw") == {"a": {"numbers": 1, "share": 2}}
