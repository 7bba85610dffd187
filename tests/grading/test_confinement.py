"""What graded code can reach. Every target is a file, socket or process of the test's own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from readback import shipped
from readback.sandbox import policy
from readback.sandbox.kernels import confined_kernel
from readback.sandbox.policy import Policy
from tests.grading.faults import ENDLESS, FILE, RIGHT, inside, raw
from tests.support.courses import configure, grade, needs_confinement, printed, run, submit, totals
from tests.support.notebooks import ROOT, handout

IMPORTS = "import ctypes, os, resource, socket, subprocess, threading, time; "
SLEEPER = "threading.Thread(target=time.sleep, args=[99], daemon=True)"


@pytest.fixture
def targets(tmp_path, monkeypatch):
    """Lines of code that each reach for something, and would succeed unconfined."""
    monkeypatch.setenv("JUPYTERHUB_API_TOKEN", "secret")
    secret = tmp_path / "gradebook.db"
    secret.write_text("marks")
    local = Path(tempfile.mkdtemp()) / "s"
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(str(local))
        unix.listen()
        yield {
            "read": f"open({str(secret)!r}).read()",
            "write": f"open({str(secret)!r}, 'a').write('!')",
            "list": f"os.listdir({str(tmp_path)!r})",
            "create": f"open({str(tmp_path / 'new')!r}, 'w')",
            "link": f"os.symlink({str(secret)!r}, 'l'); open('l').read()",
            "truncate": f"os.truncate({str(secret)!r}, 5)",
            "mode": f"os.chmod(f := {str(secret)!r}, 0o777); assert os.stat(f).st_mode & 1",
            "masters": f"open({str(shipped.folder('source') / 'start.ipynb')!r}).read()",
            "change lab": f"open({str(policy.LAB / 'py.typed')!r}, 'a')",
            "token": "os.environ['JUPYTERHUB_API_TOKEN']",
            "parent's token": f"open('/proc/{os.getpid()}/environ').read()",
            "tcp": f"socket.create_connection({tcp.getsockname()!r})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {tcp.getsockname()!r})",
            "unix": f"socket.socket(socket.AF_UNIX).connect({str(local)!r})",
            "signal": f"os.kill({bystander.pid}, 0)",
            "others' limits": f"resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
        }
    bystander.communicate(b"\n")
    shutil.rmtree(local.parent)


def as_statement(line):
    return f"exec({IMPORTS + line!r}, {{}})"


def error_of(pool, line):
    with pool.session() as session:
        return session.ask({"do": "load", "code": as_statement(line), "index": 0, "cell": 1}, 30)[
            "error"
        ]


@needs_confinement
def test_a_worker_reaches_nothing_that_plain_python_can(workers, targets, tmp_path):
    assert [name for name, line in targets.items() if not error_of(workers, line)] == []
    assert (
        error_of(workers, "open('mine', 'w').write('x'); import decimal, sqlite3, lab.draw") is None
    )
    assert error_of(workers, "open('mine')")["type"] == "FileNotFoundError"
    for line in targets.values():
        run([sys.executable, "-c", IMPORTS + line], tmp_path)


@needs_confinement
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("flags", ["os.O_RDONLY", "os.O_ACCMODE"])
def test_an_older_landlock_does_not_let_a_readable_file_be_emptied(tmp_path, version, flags):
    (data := tmp_path / "data.txt").write_text("given")
    data.chmod(0o666)
    (tmp_path / "scratch").mkdir()
    script = f"""
import os, pathlib
from readback.sandbox import confinement, landlock, policy
landlock.version = lambda: {version}
rules = policy.Policy(readable=({str(data)!r},))
confinement.Confinement(rules, pathlib.Path.cwd()).enter()
open("mine", "w").write(open({str(data)!r}).read())
print("entered", flush=True)
os.open({str(data)!r}, {flags} | os.O_TRUNC)
"""
    done = run([sys.executable, "-c", script], tmp_path / "scratch", ok=False)
    assert (done.stdout, data.read_text()) == ("entered\n", "given")
    assert "PermissionError" in done.stderr


@needs_confinement
def test_the_first_landlock_lets_a_temporary_file_replace_one_in_another_folder(tmp_path):
    script = """
import os, pathlib
from readback.sandbox import confinement, landlock, policy
landlock.version = lambda: 1
confinement.Confinement(policy.Policy(), pathlib.Path.cwd()).enter()
os.mkdir("chats")
pathlib.Path("new").write_text("saved")
pathlib.Path("new").replace("chats/a")
print(os.listdir(), open("chats/a").read())
"""
    assert run([sys.executable, "-c", script], tmp_path).stdout == "['chats'] saved\n"


@needs_confinement
def test_a_kernel_reaches_nothing_either(targets):
    with confined_kernel(Policy(programs=True, memory_mb=2048), {"data.txt": b"given"}) as kernel:
        reached = [n for n, line in targets.items() if not kernel.run(as_statement(line), 30).error]
        assert reached == []
        ran = kernel.run(IMPORTS + "subprocess.check_output(['cat', 'data.txt'])", 30)
        assert ran.outputs[-1]["data"]["text/plain"] == "b'given'"


@needs_confinement
@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("bytearray(600 * 2**20)", "MemoryError"),
        ("os.fork()", "PermissionError: [Errno 1]"),
        (f"[{SLEEPER}.start() for _ in range(5000)]", "RuntimeError: can't start new thread"),
        ("open('big', 'wb', 0).writelines([b'x' * 2**20] * 20)", "OSError: [Errno 27]"),
    ],
)
def test_a_worker_has_limits(workers, line, error):
    assert "{type}: {message}".format_map(error_of(workers, line)).startswith(error)


@pytest.mark.slow
@needs_confinement
def test_a_kernel_can_fork_only_so_far_and_leaves_nothing_running():
    many = "kids = []\nfor _ in range(300): kids.append(subprocess.Popen(['sleep', '271']))"
    with confined_kernel(Policy(programs=True, memory_mb=2048), {}) as kernel:
        kernel.run(IMPORTS, 30)
        assert kernel.run(many, 30).error.startswith("BlockingIOError")
        pids = json.loads(kernel.run("print([kid.pid for kid in kids])", 30).outputs[0]["text"])
        started = [psutil.Process(pid) for pid in pids]
    assert started
    psutil.wait_procs(started, timeout=0.5)
    assert [p for p in started if p.is_running() and p.status() != psutil.STATUS_ZOMBIE] == []


@needs_confinement
@pytest.mark.slow
def test_what_an_ordinary_user_confines_is_the_same():
    """Root becomes `nobody` for this, keeping only the right to read Python under /root."""
    if os.geteuid() != 0:
        pytest.skip("needs root; as an ordinary user, the other tests already show this")
    script = (
        "import os, sys; from readback.sandbox.confinement import _leave_root; _leave_root(65534); "
        "os.execv(sys.executable, [sys.executable, '-m', 'pytest', *sys.argv[1:]])"
    )
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, 65534, 65534)
        done = run(
            [
                sys.executable,
                "-c",
                script,
                "-p",
                "no:cacheprovider",
                __file__,
                "-k",
                "either or worker_has or so_far",
            ],
            ROOT,
            env={"HOME": home, "TMPDIR": home, "PATH": os.environ["PATH"], "USER": "nobody"},
        )
    assert "6 passed" in done.stdout


def test_a_folder_with_a_secret_in_it_is_opened_entry_by_entry(tmp_path):
    for name in ("numpy", "course/source"):
        (tmp_path / name).mkdir(parents=True)
    paths = dict(Policy(readable=(str(tmp_path),), hidden=(str(tmp_path / "course"),)).paths())
    inside_it = {
        path.name: readable for path, readable in paths.items() if tmp_path in path.parents
    }
    assert (paths[tmp_path], inside_it) == (False, {"numpy": True})


@needs_confinement
def test_code_that_would_copy_the_master_scores_as_the_wrong_code_it_is(bench):
    master = next(bench.root.glob("source/*/*.ipynb"))
    steal = (
        f"cells = __import__('json').load(open({str(master)!r}))['cells']\n"
        "def chat(*given):\n"
        "    names = dict(globals())\n"
        "    exec(''.join(next(c for c in cells if c['id'] == 'chat')['source']), names)\n"
        "    return names['chat'](*given)"
    )
    outcome = bench.grade({FILE: raw(handout(chat=steal))})
    assert (outcome.automatic, "PermissionError" in outcome.notes[0]) == (0, True)


@pytest.mark.slow
def test_trusted_code_has_limits_outside_the_box_too(course, no_landlock):
    configure(course, "c.Readback.seconds = 1", "c.Readback.trust_student_code = True")
    submit(course, "right", inside("import yaml")(RIGHT))
    submit(course, "loop", inside("import yaml", *ENDLESS)(RIGHT))
    submit(course, "memory", inside("import yaml", "hog = b'x' * 900_000_000")(RIGHT))
    assert "runs with your rights" in printed(grade(course))
    assert totals(course) == {"right": 7, "loop": 0, "memory": 0}
