"""Trouble of ours leaves work waiting, and never costs marks. Every process harmed is our own."""

import errno
import json
import os
import shutil
import signal
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from lab import chapters
from readback import api
from readback.grading.grader import Grader
from readback.sandbox import timing
from readback.sandbox.policy import Policy
from readback.sandbox.workers import Template, Unconfined
from tests.grading.faults import FILE, PARTLY, RIGHT, inside, raw
from tests.grading.test_runs import hand_in, mark_by_hand
from tests.support import notebooks
from tests.support.courses import (
    configure,
    feedback,
    nbgrader,
    needs_exchange,
    new_course,
    readback,
    submit,
    totals,
)
from tests.support.notebooks import ONE, handout

FOUR = "04-memory-is-a-file"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="harms processes as Linux allows")
SIGNALS_ITSELF = "import os; os.kill(os.getpid(), {})"


def grade(course, chapter=ONE, **options):
    return api.grade(api.Course(course), chapter, **options)


def waits(course, summary, student, chapter=ONE):
    """The reason, once every place has been seen to say that this work is not graded yet."""
    assert student not in summary.totals.keys() | summary.graded | {*summary.missing}
    exported = api.export(api.Course(course), chapter, zeros=True)
    assert exported.ungraded[student] == [chapter]
    assert exported.scores.get(student, {}).get(chapter) is None
    (facts,) = api.report(api.Course(course), chapter).chapters
    assert student in facts.ungraded and student not in facts.marks
    return summary.ungraded[student]


def once(*lines):
    """A right answer that runs these lines the first time that it is called."""
    return inside(
        "if not globals().get('done'):",
        "    globals()['done'] = True",
        *(f"    {line}" for line in lines),
    )(RIGHT)


@contextmanager
def harming(harm):
    """Do something to the first worker whose code asks for it, by making the file `now`."""
    done, harmed = threading.Event(), []

    def watch():
        while not done.wait(0.01) and not harmed:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if any(file.path.endswith("/now") for file in process.open_files()):
                        harmed.append(harm(process))

    (thread := threading.Thread(target=watch)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    assert harmed


def pause(process):
    process.suspend()
    time.sleep(3)
    process.resume()


HARMS = {
    "paused": pause,
    "killed": lambda process: process.kill(),
    "terminated": lambda process: process.terminate(),
    "segfault": lambda process: process.send_signal(signal.SIGABRT),
    "template killed": lambda process: process.parent().kill(),
}


@on_linux
@pytest.mark.parametrize(
    ("harm", "kernel"),
    [
        *((harm, False) for harm in HARMS),
        *(pytest.param(harm, True, marks=pytest.mark.slow) for harm in ("paused", "killed")),
    ],
)
@pytest.mark.slow
def test_harm_to_a_worker_costs_nothing(course, harm, kernel):
    configure(course, f"c.Readback.seconds = 1 + {kernel}", f"c.Readback.use_kernel = {kernel}")
    submit(course, "a", once("with open('now', 'w'): __import__('threading').Event().wait(0.5)"))
    with harming(HARMS[harm]):
        summary = grade(course)
    assert (summary.totals, summary.flags) == ({"a": 7}, {})


@on_linux
@pytest.mark.slow
def test_a_wait_is_timed_out_only_when_it_happens_twice(course, tmp_path):
    configure(
        course, "c.Readback.seconds = 0.3", f"c.Readback.readable = [{str(tmp_path / 'r')!r}]"
    )
    (tmp_path / "r").mkdir()
    sign = tmp_path / "r" / "quick"
    slow_once = f"if not os.path.exists({str(sign)!r}): f = open('now', 'w'); time.sleep(99)"
    submit(course, "once", once("import os, time", slow_once))
    submit(course, "always", once("__import__('time').sleep(99)"))
    with harming(lambda _: sign.touch()):
        summary = grade(course)
    assert summary.totals == {"once": 7, "always": 0}
    assert {s: [f.kind for f in flags] for s, flags in summary.flags.items()} == {
        "always": ["stopped"]
    }


@on_linux
@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP"])
@pytest.mark.slow
def test_code_that_halts_itself_waits_and_the_flag_says_that_it_can(course, monkeypatch, name):
    monkeypatch.setattr(timing, "PATIENCE", 0)
    configure(course, "c.Readback.seconds = 0.2")
    submit(course, "a", once(SIGNALS_ITSELF.format(int(getattr(signal, name)))))
    assert "to itself on purpose" in waits(course, grade(course), "a")


def test_code_cannot_get_to_wait_by_feigning_a_full_disk(bench):
    feigned = inside("raise OSError(28, 'No space left on device')")(RIGHT)
    outcome = bench.grade({FILE: raw(feigned)})
    assert (outcome.automatic, outcome.flags) == (0, [])


@on_linux
@pytest.mark.parametrize("when", ["from the start", "midway"])
@pytest.mark.slow
def test_writes_that_fail_in_the_scratch_folder(tmp_path, monkeypatch, when):
    course = new_course(tmp_path / "course", FOUR)
    solved = notebooks.solutions(FOUR)
    wait = "\nwith open('now', 'w'): Conversation.pause = __import__('threading').Event().wait(0.5)"
    submit(course, "a", handout(FOUR, Conversation=solved["Conversation"] + wait), FOUR)
    full, start = when == "from the start", Template.__init__

    def fill(process):
        nonlocal full
        full = True
        shutil.rmtree(process.parent().cwd())

    def start_without_room(template, module, policy):
        start(template, module, replace(policy, file_mb=0) if full else policy)

    with monkeypatch.context() as patch:
        patch.setattr(Template, "__init__", start_without_room)
        if full:
            with pytest.raises(api.Problem, match="temporary folder cannot be written"):
                grade(course, FOUR)
            assert api.export(api.Course(course), FOUR, zeros=True).ungraded == {"a": [FOUR]}
        else:
            with harming(fill):
                assert "cannot be written" in waits(course, grade(course, FOUR), "a", FOUR)
            assert "Not graded yet" in feedback(course, "a", FOUR)
    summary = grade(course, FOUR)
    assert (summary.graded, summary.flags) == ({"a"}, {})
    assert (
        summary.totals["a"] > 0 and "raised" not in feedback(course, "a", FOUR).split("</style>")[1]
    )


@pytest.mark.parametrize("half", ["verdict", "scenario"])
@pytest.mark.parametrize("fault", ["nmae", "{}['key']"])
@pytest.mark.slow
def test_a_fault_in_a_check_is_ours(course, monkeypatch, half, fault):
    check = chapters.load(ONE).exercises[0].checks[0]
    submit(course, "a", handout(chat=RIGHT))
    with monkeypatch.context() as patch:
        if half == "verdict":
            patch.setitem(vars(check), half, lambda *_, **__: eval(fault))
        else:  # It runs in the worker, where it would raise this.
            from readback.sandbox.sessions import ChildReply, Session

            error = {"type": "KeyError", "kinds": [], "message": fault, "where": ""}
            ask, seen = Session.ask, {"trace": None, "error": error, "printed": ""}
            patch.setattr(
                Session,
                "ask",
                lambda s, r, *more: ChildReply(seen) if "check" in r else ask(s, r, *more),
            )
        assert waits(course, grade(course), "a")
    assert grade(course).totals == {"a": 7}


@contextmanager
def failing(method, part):
    """A Path method fails as on a full disk, for the paths that `part` picks."""
    works = getattr(Path, method)

    def fails(path, *arguments, **options):
        if part(path.as_posix(), *arguments):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return works(path, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, method, fails)
        yield


@needs_exchange
@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("least", [0, 1000], ids=["no room", "room for a note"])
@pytest.mark.slow
def test_a_failed_copy_is_collected_again(course, earlier, least):
    if earlier:
        hand_in(course, "2027-01-09 10:00:00 UTC", handout(chat=PARTLY))
        grade(course)
    for student in "ab":
        hand_in(course, "2027-01-10 10:00:00 UTC", handout(chat=RIGHT), student)
    with failing("write_bytes", lambda path, data: "submitted/a/" in path and len(data) >= least):
        summary = grade(course)
    assert summary.totals == {"b": 7}
    assert "No space left" in waits(course, summary, "a")
    summary = grade(course)
    assert (summary.totals, summary.flags) == ({"a": 7, "b": 7}, {})
    assert len([*course.glob("submitted/a/.earlier/*/*")]) == earlier


@pytest.mark.slow
def test_a_failed_copy_from_a_download_waits_until_it_is_imported_again(course, tmp_path):
    notebooks.save(handout(chat=RIGHT), tmp_path / "download" / "a" / FILE)
    with failing("write_bytes", lambda path, data: "submitted/" in path and len(data) > 1000):
        grade(course, download=tmp_path / "download")
    assert waits(course, grade(course), "a").kind == "not-copied"
    assert grade(course, download=tmp_path / "download").totals == {"a": 7}


@needs_exchange
def test_a_copy_that_failed_under_the_first_release_is_collected_again(course):
    hand_in(course, "2027-01-10 10:00:00 UTC", handout(chat=RIGHT))
    said = "Not graded: it could not be copied (No space left on device)."
    note = {"format": 1, "flags": [said], "refused": True, "added": [FILE]}
    (submit(course, "a", b"") / ".collected.json").write_text(json.dumps(note))
    assert grade(course).totals == {"a": 7}


@pytest.mark.parametrize("kind", ["not-copied", "trouble"])
def test_a_note_of_trouble_that_came_with_the_work_is_ignored(bench, kind):
    forged = {"kind": kind, "facts": {}, "text": "Not graded yet."}
    note = {"format": 2, "flags": [forged], "refused": False}
    outcome = bench.grade({FILE: raw(handout(chat=PARTLY)), ".collected.json": raw(note)})
    assert (outcome.automatic, outcome.trouble) == (4, "")


@pytest.mark.slow
def test_a_result_that_cannot_be_written_waits_and_a_page_is_written_next_time(course):
    for student in "ab":
        submit(course, student, handout(chat=RIGHT))
    with failing("write_bytes", lambda path, _: "autograded/a/" in path or "feedback/b/" in path):
        summary = grade(course)
    assert summary.totals == {"b": 7} and "No space left" in waits(course, summary, "a")
    assert [each.kind for each in summary.flags["b"]] == ["no-page"]
    assert grade(course).graded == {"a"} and "7 of 12" in feedback(course, "b")


def test_a_file_that_the_disk_cannot_read_waits(course, monkeypatch):
    submit(course, "a", handout(chat=RIGHT))
    works = os.open

    def fails(path, *arguments, **options):
        if os.path.basename(path) == FILE:  # noqa: PTH119
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return works(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", fails)
        summary = grade(course)
    assert waits(course, summary, "a").kind == "trouble"
    assert grade(course).totals == {"a": 7}


@pytest.mark.slow
def test_trouble_between_two_hand_ins_loses_no_hand_mark_and_no_flag(course, monkeypatch):
    submit(course, "a", handout(chat=RIGHT, explain="It resends."))
    grade(course)
    mark_by_hand(course, "a")
    submit(course, "a", handout(chat=PARTLY, explain="It remembers."))
    with monkeypatch.context() as patch:
        patch.setattr(Grader, "_run_checks", lambda *_: 1 / 0)
        assert waits(course, grade(course), "a").kind == "grader-failed"
    assert totals(course) == {"a": 9.5} and "of 12" not in feedback(course, "a")
    summary = grade(course)
    assert summary.totals == {"a": 6.5}
    assert {each.kind for each in summary.flags["a"]} == {"worse", "stale-mark"}


@on_linux
@pytest.mark.slow
def test_the_exit_status_and_nbgraders_own_route(course):
    submit(course, "a", once(SIGNALS_ITSELF.format(9)))
    submit(course, "b", handout(chat=RIGHT))
    done = nbgrader(course, "autograde", ONE, ok=False)
    assert done.returncode == 1 and "a: Not graded yet" in done.stderr
    exported = api.export(api.Course(course), zeros=True)
    assert exported.scores == {"a": {ONE: None}, "b": {ONE: 7}}
    nbgrader(course, "export")
    assert "0.0" not in (course / "grades.csv").read_text("utf-8").splitlines()[1].split(",")

    done = readback(course, "grade", "1", ok=False)
    assert done.returncode == 3 and "Not graded yet: 1" in done.stdout
    submit(course, "a", handout(chat=RIGHT))  # With the same timestamp, which nbgrader goes by.
    for step in ("autograde", "generate_feedback"):
        nbgrader(course, step, ONE)
    assert totals(course) == {"a": 7, "b": 7} and "7 of 12" in feedback(course, "a")


@needs_exchange
@pytest.mark.parametrize("where", ["release/", "outbound/"])
@pytest.mark.slow
def test_a_release_that_fails_leaves_the_old_handout_whole(course, monkeypatch, where):
    def handouts():
        files = [*course.glob(f"release/{ONE}/*"), *course.glob("exchange/*/outbound/*/*")]
        return {path: path.read_bytes() for path in files if where in path.as_posix()}

    def cut_short(source, target, **_):
        Path(target).write_bytes(b"{")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    api.release(api.Course(course), 1)
    before = handouts()
    (course / "source" / ONE / "data.txt").write_text("new")
    with (
        monkeypatch.context() as patch,
        failing("write_bytes", lambda p, _: "release/" in p and where in p and "data" in p),
    ):
        patch.setattr("shutil.copyfile", cut_short)
        with pytest.raises((api.Problem, OSError), match="No space left"):
            api.release(api.Course(course), 1)
    assert handouts() == before != {}
    api.release(api.Course(course), 1)
    assert sorted(path.name for path in handouts()) == [FILE, "data.txt"]


@on_linux
def test_at_every_step_of_a_release_a_whole_handout_is_live(course):
    """So it is also whole wherever the release is killed."""
    api.release(api.Course(course), 1)
    live = [course / "release" / ONE / FILE, *course.glob(f"exchange/*/outbound/{ONE}/{FILE}")]
    size, seen = live[0].stat().st_size, set()

    def look(frame, event, _):
        if event == "c_return" and any(
            part in frame.f_code.co_filename for part in ("shutil", "pathlib")
        ):
            seen.update(path.exists() and path.stat().st_size for path in live)

    opened = api.Course(course)
    sys.setprofile(look)
    try:
        api.release(opened, 1)
    finally:
        sys.setprofile(None)
    assert (len(live), seen) == (2, {size})


@on_linux
@pytest.mark.slow
def test_a_release_with_no_room_says_so_in_one_line(course):
    import resource

    api.release(api.Course(course), 1)
    no_room = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))  # noqa: E731
    done = readback(course, "release", "1", ok=False, preexec_fn=no_room)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr


GOOD_LINES = notebooks.answers_file(notebooks.records()).encode()
ANSWERS = f"{ONE}.answers.jsonl"


def with_damaged_record():
    notebook = notebooks.with_records(handout(), notebooks.records())
    return {FILE: raw(notebook).replace(b'"at": "2027', b'"at": "x', 1)}


LIMITS = {
    "memory": lambda: {FILE: raw(inside("hog = bytearray(600 * 2**20)")(RIGHT))},
    "limit on memory": lambda: {
        FILE: raw(handout(chat=f"SYSTEM = bytearray(600 * 2**20)\n{PARTLY}"))
    },
    "limit on time": lambda: {FILE: raw(handout(chat=f"SYSTEM = sum(iter(int, 1))\n{PARTLY}"))},
    "a file's size": lambda: {FILE: raw(inside("open('f', 'wb').write(bytes(2**25))")(RIGHT))},
    "answer chat ran into the limit on length": lambda: {
        FILE: raw(handout(chat=RIGHT + "#" * 100_000))
    },
    "explain ran into the limit on length": lambda: {FILE: raw(handout(explain="x" * 100_001))},
    "notebooks": lambda: {f"{n}.ipynb": raw(handout()) for n in range(21)},
    "answers file's size": lambda: {FILE: raw(handout()), ANSWERS: b"\n" * 10**6 + GOOD_LINES},
    "jsonl holds a prediction": lambda: {FILE: raw(handout()), ANSWERS: GOOD_LINES[:-20]},
    "ipynb holds a prediction": with_damaged_record,
}


@on_linux
@pytest.mark.parametrize("said", LIMITS)
@pytest.mark.slow
def test_a_limit_that_costs_marks_is_flagged(bench, said):
    assert said in " ".join(bench.grade(LIMITS[said]()).flags)


def test_a_damaged_record_that_costs_nothing_is_not_flagged(bench):
    outcome = bench.grade({FILE: raw(handout()), ANSWERS: b"{oops\n" + GOOD_LINES})
    assert (outcome.scores["predictions"], outcome.flags) == (2, [])


@pytest.mark.slow
def test_folders_too_deep_to_remove_are_no_trouble_where_nothing_confines(monkeypatch):
    def too_deep(path, **options):
        remove(path, **options)
        raise RecursionError

    remove = shutil.rmtree
    monkeypatch.setattr(shutil, "rmtree", too_deep)
    with Unconfined(Policy(trusted=True)).session() as session:
        reply = session.ask({"do": "load", "code": "x = 1", "index": 0, "cell": 1}, 60)
    assert reply == {"error": None}
