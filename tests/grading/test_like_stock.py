"""An instructor's own tests give what stock nbgrader gives, but for the listed differences."""

import shutil
from random import Random

import pytest
from nbformat.v4 import new_code_cell

from readback import api
from readback.course.folder import Course
from tests.support.assignments import DOUBLE, hand_in, kinds, own_test, put, solution, write
from tests.support.courses import configure, marks, nbgrader

CHECK = "assert {f}(2) == 4"
RIGHT, WRONG = "def {f}(x):\n    return 2 * x", "def {f}(x):\n    return x"
TESTS = [
    CHECK,
    "%run -i check_{f}.py",
    f"%%capture\n{CHECK}",
    f"%%time\n{CHECK}",
    f"try:\n    {CHECK}\nexcept AssertionError:\n    get_ipython().showtraceback()",
    "import sys\nif {f}(2) != 4:\n    print('wrong', file=sys.stderr)",
    "import logging\nif {f}(2) != 4:\n    logging.error('wrong')",
    "1.5 * ({f}(2) == 4) + 0.5 * ({f}(0) == 0)",
    "2 * ({f}(2) == 4)",
    f"{CHECK}\n'well done'",
    f"{CHECK}\nTrue",
    f"for n in range(3000):\n    print(n)\n{CHECK}",
    "said = !echo 4\nassert {f}(2) == int(said[0])",
]
ANSWERS = [
    RIGHT,
    WRONG,
    "raise NotImplementedError()",
    f"%%time\n{RIGHT}",
    f"%config InlineBackend.figure_format = 'svg'\n!echo hello\n{WRONG}",
    f"{RIGHT}\nraise NotImplementedError()",
    f"{RIGHT}\n1 / 0",
    f"{RIGHT}\nx = (",
    "def {f}(x):\n    for n in range(300):\n        print(n, flush=True)\n    return x + 1",
    "def {f}(x):\n    print('x' * 300_000)\n    display(x)\n    return 2 * x",
    "def {f}(x):\n    raise ValueError(x)",
]


def stock_marks(root, tmp_path):
    """Of a copy of the course, which must not have been graded yet."""
    other = shutil.copytree(root, tmp_path / "stock")
    nbgrader(other, "generate_assignment", "hw", "--force")
    nbgrader(other, "autograde", "hw")
    return marks(other, "hw")


@pytest.mark.slow
def test_stock_nbgrader_agrees_on_a_generated_assignment(plain, tmp_path):
    """Each kind of test meets each kind of answer."""
    random, cells, files = Random(0), [], {}
    names = {f"f{n}": test for n, test in enumerate(random.sample(TESTS * 2, len(TESTS) * 2))}
    for name, test in names.items():
        cells += [solution(RIGHT.format(f=name), name)]
        cells += [own_test(f"test-{name}", "", points=2)]
        cells[-1].source = test.format(f=name)
        files[f"check_{name}.py"] = CHECK.format(f=name)
    write(plain, *cells, files=files)
    api.release(Course(plain), "hw")
    turns = {test: random.sample(ANSWERS, len(ANSWERS)) * 2 for test in TESTS}
    for student in "abcdef":
        hand_in(plain, student, **{n: turns[t].pop().format(f=n) for n, t in names.items()})
    wanted = stock_marks(plain, tmp_path)
    assert {score for some in wanted.values() for score in some.values()} == {0, 0.5, 2}
    api.grade(Course(plain), "hw")
    assert marks(plain, "hw") == wanted


POOL = """from multiprocessing import Pool
def double(x):
    with Pool(2) as pool:
        return sum(pool.map(abs, [x, x]))"""
BOX = "class Box:\n    pass\nbox = Box()"


@pytest.mark.slow
def test_stock_nbgrader_agrees_on_right_answers_in_odd_surroundings(plain, tmp_path):
    configure(plain, "import site; site.removeduppaths()", "c.Execute.timeout = 6")
    write(
        plain,
        new_code_cell("import lab\nRUNS = []"),
        *(solution(), own_test("two", "assert double(2) == 4")),
        *(solution(BOX, "box"), own_test("is-box", "assert isinstance(box, Box)")),
        *(solution("RUNS.append(1)", "count"), own_test("once", "assert RUNS == [1]")),
        own_test("beside", "assert lab.THEIRS == double(4)"),
        files={"lab.py": "THEIRS = 8"},
    )
    assert not api.release(Course(plain), "hw").flags
    rest = {"box": f"{BOX}\nraise NotImplementedError()", "count": "RUNS.append(1)\n1 / 0"}
    hand_in(plain, "loop", double=f"{DOUBLE}\nwhile True:\n    pass", **rest)
    hand_in(plain, "pool", double=POOL, **rest)
    wanted = stock_marks(plain, tmp_path)
    assert {score for some in wanted.values() for score in some.values()} == {1}
    api.grade(Course(plain), "hw")
    assert marks(plain, "hw") == wanted


@pytest.mark.slow
def test_a_master_may_run_another_master(plain):
    write(plain, solution(), own_test("two", "assert double(2) == 4"), name="a")
    write(plain, new_code_cell("%run a.ipynb"), own_test("six", "assert double(3) == 6"), name="b")
    assert not api.release(Course(plain), "hw").flags
    for student, source in {"right": DOUBLE, "wrong": "def double(x): return 4"}.items():
        hand_in(plain, student, name="a", double=source)
        hand_in(plain, student, name="b")
    assert api.grade(Course(plain), "hw").totals == {"right": 2, "wrong": 1}


@pytest.mark.slow
def test_the_intended_differences_give_marks_to_right_code_alone(plain, tmp_path):
    write(plain)
    api.release(Course(plain), "hw")
    ways = {
        "stderr": "import sys\ndef double(x):\n    print(x, file=sys.stderr)\n    return {}",
        "input": "input()\ndef double(x):\n    return {}",
    }
    for way, source in ways.items():
        hand_in(plain, f"{way}-right", double=source.format("2 * x"))
        hand_in(plain, f"{way}-wrong", double=source.format("x"))
    assert not any(some["two"] for some in stock_marks(plain, tmp_path).values())
    totals = api.grade(Course(plain), "hw").totals
    assert totals == {"stderr-right": 1, "stderr-wrong": 0, "input-right": 1, "input-wrong": 0}


@pytest.mark.slow
def test_a_result_over_the_points_waits_for_a_marker(plain):
    write(plain, solution(), own_test("two", "double(1) / 2"))
    api.release(Course(plain), "hw")
    hand_in(plain, "ada", double="def double(x): return 100")
    assert kinds(api.grade(Course(plain), "hw")) == {"ada": ["over-points-test"]}
    assert api.statuses(Course(plain), "hw")["ada"].state == "to mark"


@pytest.mark.slow
def test_what_was_handed_out_and_an_environment_count_against_no_limit(plain):
    data = {"data.bin": Random(0).randbytes(60_000_000)}
    write(plain, files=data)
    api.release(Course(plain), "hw")
    hand_in(plain, "ada", double=DOUBLE, files=data)
    clutter = {f"{top}/{n}.py": "" for top in (".git", ".venv", "env/lib") for n in range(1100)}
    put(plain / "submitted" / "ada" / "hw", clutter | {"env/pyvenv.cfg": ""})
    summary = api.grade(Course(plain), "hw")
    assert (summary.totals, summary.flags) == ({"ada": 1}, {})
