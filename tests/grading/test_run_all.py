"""Notebooks made of what learners do. If a real kernel's cards all pass, the marks are full."""

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient

from tests.grading.faults import FILE, NOTHING, PARTLY, RIGHT, TESTS, raw
from tests.support import notebooks

FILES = {
    "words.py": "ROLE = 'user'\nTABLE = {}\ndef role(): return ROLE",
    "pack/inner.py": "ROLE = 'user'",
    "role.txt": "user",
    "script.py": "R = 'user'",
}
# Each is some cells, and an expression that is 'user' once they have run.
WAYS_TO_A_ROLE = [
    (["R = 'user'"], "R"),
    (["R = 'me'", "R = 'user'"], "R"),
    (["R = 'us'", "R += 'er'"], "R"),
    (["def role(): return 'user'"], "role()"),
    (["def role(): return later()", "def later(): return 'user'"], "role()"),
    (["T = {}", "T['me'] = 'user'"], "T['me']"),
    (["T = {}", "alias = T", "alias['me'] = 'user'"], "T['me']"),
    (["T = {}", "both = [T, {}]", "for each in both: each.update(me='user')"], "T['me']"),
    (["T = {}", "def fill(t): t['me'] = 'user'; return t", "done = fill(T)"], "T['me']"),
    (["T = {}", "def a(): T['me'] = 'user'", "def b(): a()", "b()"], "T['me']"),
    (["T = {}", "kept = T.setdefault('me', 'user')"], "T['me']"),
    (["L = ['user', 'me']", "print(L.pop())"], "L[-1]"),
    (["L = ['me', 'user']", "del L[0]"], "L[0]"),
    (["def go():\n    global R\n    R = 'user'", "print(go())"], "R"),
    (["globals()['R'] = 'user'"], "R"),
    (["exec(\"R = 'user'\")"], "R"),
    (["class Box: pass", "box = Box", "box.role = 'user'"], "Box.role"),
    (["class B: pass", "on = lambda f: setattr(B, 'f', f)", "@on\ndef f(): 0"], "B.f and 'user'"),
    (["class Box:\n    def set(self): self.r = 'user'", "b = Box()", "ok = b.set()"], "b.r"),
    (["say = None"], "(say or 'user')"),
    (["def R(): pass", "R = 'user'"], "R"),
    (["input = 'user'"], "input"),
    (["import os", "os.environ.update(ROLE='user')"], "os.environ['ROLE']"),
    (["import os", "%env ROLE=user"], "os.environ['ROLE']"),
    (["import lab as kit", "lab.ROLE = 'user'"], "kit.ROLE"),
    (["import words"], "words.role()"),
    (["from words import *"], "role()"),
    (["import words", "from words import TABLE", "TABLE[0] = 'user'"], "words.TABLE[0]"),
    (["from pack.inner import ROLE as R"], "R"),
    (["import sys", "sys.path.append('pack')", "import inner"], "inner.ROLE"),
    (["try: from words import ROLE\nexcept ImportError: ROLE = 'me'"], "ROLE"),
    (["%%writefile made.py\nR = 'user'", "from made import R"], "R"),
    (["%run script.py"], "R"),
    (["%cd pack", "from inner import ROLE"], "ROLE"),
    ([], "open('role.txt').read()"),
    (["with open('new.txt', 'w') as f: f.write('user')"], "open('new.txt').read()"),
    (["from pathlib import Path", "Path('user').mkdir()"], "next(Path().glob('use*')).name"),
    (["!mkdir -p a/b", "!cp role.txt a/b"], "open('a/b/role.txt').read()"),
    (["!echo user > said"], "open('said').read().strip()"),
    (["%%time\nR = 'user'"], "R"),
    (["%%capture out\nprint('user', end='')"], "out.stdout"),
    (["async def role(): return 'user'", "R = await role()"], "R"),
    (["R = 'user'", "1 / 0\nR = 'me'"], "R"),
    (["R = 'user'", "if False: R = 'me'"], "R"),
]  # fmt: skip
ASIDES = [
    "1 / 0",
    "undefined_name",
    "print('oops",
    "import not_installed",
    "raise SystemExit",
    "%nonsense",
    "%load_ext autoreload\n%autoreload 2",
    "%timeit -n1 -r1 1 + 1",
    "!ls",
    "print(chat(ScriptedModel([forgetful()]), [], 'Hello'))",
    "model, messages, text = None, [], 'x'",
    "R = T = L = role = None",
    "chat = []",
    "del chat",
    "text_of = 3",
    "def user_message(text): return text",
    "SYSTEM = 'Talk like a pirate.'",
    NOTHING,
    PARTLY,
]
DEFINING = [
    "{0}",
    "if True:\n{1}",
    "try:\n{1}\nexcept ValueError: pass",
    "def make():\n{1}\n    return chat\nchat = make()",
    "{0}\nfirst = chat\ndef chat(*args): return first(*args)",
    "{0}\nimport functools\nchat = functools.partial(chat)",
    "%%capture\n{0}",
]
# Between two examples, the one kernel is made as good as new.
AFRESH = """
import os, sys
if "IPython.extensions.autoreload" in sys.modules:
    %autoreload 0
os.chdir({folder!r})
os.environ.pop("ROLE", None)
vars(sys.modules.get("lab", os)).pop("ROLE", None)
sys.path[:] = [each for each in sys.path if each != "pack"]
sys.path_importer_cache.clear()
for name in ("words", "pack", "pack.inner", "inner", "made"):
    sys.modules.pop(name, None)
get_ipython().reset(new_session=False)
"""


@st.composite
def learners_notebooks(draw):
    needs, role = draw(st.sampled_from(WAYS_TO_A_ROLE))
    right = RIGHT.replace("user_message(text)", f"dict(role={role}, content=text)")
    indented = "\n".join(f"    {line}" for line in right.split("\n"))
    own = [*needs]
    own.insert(
        draw(st.integers(0, len(own))), draw(st.sampled_from(DEFINING)).format(right, indented)
    )
    if len(own) > 1 and draw(st.booleans()):
        at = draw(st.integers(0, len(own) - 2))
        own[at : at + 2] = ["\n".join(own[at : at + 2])]
    notebook = notebooks.handout()
    kept = ["setup", "given", *["chat"] * draw(st.booleans())]
    head, tests = ([notebooks.cell(notebook, name) for name in some] for some in (kept, TESTS))
    cells = [*map(nbformat.v4.new_code_cell, own), *tests]
    for aside in draw(st.lists(st.sampled_from(ASIDES), max_size=4)):
        cells.insert(draw(st.integers(0, len(cells))), nbformat.v4.new_code_cell(aside))
    notebook.cells = [*head, *cells]
    return notebook


@pytest.fixture(scope="module")
def run_all(tmp_path_factory):
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True, timeout=120)

    def run(notebook):
        folder = tmp_path_factory.mktemp("work")
        for name, text in FILES.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        client.nb.cells = [nbformat.v4.new_code_cell(AFRESH.format(folder=str(folder)))]
        client.nb.cells += notebook.cells
        client.reset_execution_trackers()
        for index, cell in enumerate(client.nb.cells):
            client.execute_cell(cell, index)
        assert not client.nb.cells[0].outputs
        return [state for _, state in notebooks.check_states(notebook)]

    with client.setup_kernel():
        yield run


@pytest.mark.slow
@pytest.mark.parametrize("examples", [15, pytest.param(1500, marks=pytest.mark.on_request)])
def test_cards_that_pass_under_run_all_earn_full_marks(bench, run_all, examples):
    passed = []

    @settings(max_examples=examples, suppress_health_check=[HealthCheck.too_slow])
    @given(learners_notebooks())
    def holds(notebook):
        files = {FILE: raw(notebook), **{name: text.encode() for name, text in FILES.items()}}
        if run_all(notebook) == ["passed"] * len(TESTS):
            outcome = bench.grade(files)
            assert outcome.automatic == 7, [cell.source for cell in notebook.cells[2:]]
            passed.append(any("from the top" in note for note in outcome.notes))

    holds()
    print(f"{len(passed)} of {examples} passed their cards; {sum(passed)} needed a run in order")
    assert len(passed) > examples / 4 and any(passed)
