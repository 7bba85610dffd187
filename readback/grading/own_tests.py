"""An instructor's own test cells: which runs a hand-in needs, and among which files."""

import importlib.util
import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from readback.course.folder import HIDDEN, Course
from readback.errors import Trouble
from readback.files import notebook_bytes
from readback.flags import Flag, flag
from readback.grading.grader import Graded
from readback.grading.own_results import report
from readback.grading.own_runs import Folder, NotebookRun
from readback.grading.own_steps import RunCell, in_handouts_order, steps_of
from readback.masters.master import Master
from readback.naming import some_of
from readback.reading.notebook import Notebook
from readback.sandbox.allowance import for_kernels, for_masters
from readback.sandbox.kernels import OWN_PYTHON
from readback.sandbox.policy import Policy
from readback.submissions.answers import Answers, answers_in
from readback.submissions.finding import FoundWork, find_work

_NOT_THERE = re.compile(r"(FileNotFound|ModuleNotFound)Error:")
_OUT_OF_REACH = re.compile(
    rf"{_NOT_THERE.pattern}|(Import|Memory|URL|OS|Connection|gai)[Ee]rror:"
    r"|.*(Permission denied|Operation not permitted)"
)
"""Errors that say more about where a notebook runs than about its code."""


class OwnTests:
    """For one master, and a whole class."""

    def __init__(self, course: Course, master: Master) -> None:
        self._course, self._master, self._policy = course, master, for_kernels(course)
        self._for_master = for_masters(course)
        others = () if master.chapter else course.masters(master.assignment)
        self._masters = [master if p == master.path else Master(course, p) for p in others]
        self._earlier = [each for each in self._masters if each.path < master.path]
        self._control: tuple[NotebookRun, bool] | None = None
        self._controlling = threading.Lock()

    def run(
        self, handed: dict[str, bytes], work: FoundWork, stopped: Collection[str], graded: Graded
    ) -> None:
        """Marks come from a full run, and feedback from a run without the hidden parts."""
        master, folder = self._master, self._students_folder(work)
        full = self._full(steps := steps_of(master, work.answers, stopped), folder, self._policy)
        if self._earlier and (full.erring(_NOT_THERE) or (full.short and self._tried()[1])):
            before = [find_work(handed, each).answers for each in self._earlier]
            full = self._full(
                steps, self._after_earlier(before, folder, self._policy), self._policy
            )
        if full.short and (ordered := in_handouts_order(steps)):
            again = self._full(ordered, full.folder, self._policy)
            full = again if again.total > full.total else full
            graded.outcome.flags += [flag("reordered")] if full.short else []
        if full.short and (full.stopped or full.erring(_OUT_OF_REACH)) and (why := self.obstacle()):
            raise Trouble(why)
        report(full, self._without_hidden(full), graded, whole=not master.chapter)
        graded.outcome.flags += self._doubts(work, full) if full.short else ()

    def obstacle(self) -> str:
        """What keeps the master's own solutions from full marks here, if that is not their code."""
        run, _ = self._tried()
        stops = [(step, why.title) for step, why in run.stopped.items()]
        errors = [(step, run.ran[step].error) for step in run.erring(_OUT_OF_REACH)]
        for step, why in (errors + stops) if run.short else ():
            return (
                f"the master {self._master.file} cannot pass its own tests in the grader, as cell "
                f"{step.rank[0] + 1} ends with: {why.rstrip('.'):.200}"
            )
        return ""

    def failed_by_master(self) -> Iterator[str]:
        """Each test that does not give the master's own solutions full marks, with the reason."""
        run, _ = self._tried()
        for step, ran in run.ran.items() if run.short else ():
            if ran.error and not step.test and step.rank < run.short[0].rank:
                yield f"Cell {step.rank[0] + 1} ends with {ran.error.rstrip(': '):.200}"
                break
        for step in run.short:
            ran = run.ran[step]
            if ran.error or ran.failed_check:
                why = f"ends with {ran.error.rstrip(': ') or 'a failed check':.200}"
            elif ran.used_stderr:
                why = f"fails by writing to stderr: {ran.warned.strip()!r:.200}"
            else:
                why = f"gives {ran.result:.40} of {self._master.points[step.place]:g}"
            yield f"Test {step.place} {why}"

    def passed_by_handout(self) -> list[str]:
        """The tests that give points for nothing."""
        master = self._master
        untouched = FoundWork(master.file, answers_in(Notebook(master.cells), master))
        steps, folder = steps_of(master, untouched.answers), self._students_folder(untouched)
        run = self._full(steps, folder, self._for_master)
        return [step.place for step in run.steps if step.test and run.score(step)]

    def _tried(self) -> tuple[NotebookRun, bool]:
        """A run of the master's own solutions, and whether it needed the earlier notebooks."""
        with self._controlling:
            if self._control is None:
                files, notebooks, policy = self._master.files, self._masters, self._for_master
                written = {m.file: m.path.read_bytes() for m in notebooks} | files.starter
                written |= files.solution
                folder = Folder(files.support | written, [*written])
                run = self._full(steps_of(self._master, _solved(self._master)), folder, policy)
                self._control = run, False
                if run.short and self._earlier:
                    left = self._after_earlier([*map(_solved, self._earlier)], folder, policy)
                    after = self._full(run.steps, left, policy)
                    self._control = after, len(after.short) < len(run.short)
            return self._control

    def _after_earlier(self, answers: Sequence[Answers], folder: Folder, policy: Policy) -> Folder:
        """What the earlier notebooks leave in the folder, as nbgrader runs them all in one."""
        for master, theirs in zip(self._earlier, answers, strict=True):
            run = NotebookRun(steps_of(master, theirs), folder)
            run.execute(policy, self._kernel_of(master), keep_files=True)
            folder = replace(folder, files=run.left or folder.files)
        return folder

    def _full(self, steps: Sequence[RunCell], folder: Folder, policy: Policy) -> NotebookRun:
        run = NotebookRun(steps, folder, self._master.files.hidden)
        run.execute(policy, self._kernel_of(self._master))
        return run

    def _without_hidden(self, full: NotebookRun) -> NotebookRun:
        """What a student may see. Any output after a hidden test could hold one of its values."""
        steps = full.steps
        first = next((at for at, step in enumerate(steps) if step.source != step.visible), None)
        if first is None:
            return full
        clean = NotebookRun(steps, full.folder, fatal=dict(full.fatal), slow=set(full.slow))
        later = [full.ran[step] for step in steps[first:] if step in full.ran and not step.test]
        if full.short or (not self._master.chapter and any(ran.outputs for ran in later)):
            clean.execute(self._policy, self._kernel_of(self._master))
        else:
            clean.ran = {step: full.ran[step] for step in steps[:first] if step in full.ran}
        return clean

    def _kernel_of(self, master: Master) -> str:
        named = master.blank.metadata.get("kernelspec", {}).get("name", "python")
        name: str = self._course.settings.of_execute("kernel_name", "") or named
        return OWN_PYTHON if name == "python" else name

    def _students_folder(self, work: FoundWork) -> Folder:
        """The student's files over the starter and under the master's, as nbgrader has them."""
        files, handed = self._master.files, work.project.files
        words = {
            word for cell in self._master.blank.cells for word in re.findall(r"\w+", cell.source)
        }
        theirs = {
            name: content
            for name, content in handed.items()
            if name in files.starter
            or not (self._master.chapter or _shadows(name, words) or _is_hidden(name, files.hidden))
        }
        theirs = {n: c for n, c in theirs.items() if n not in files.support or n in self._kept}
        handouts = {each.file: notebook_bytes(each.handout) for each in self._masters}
        return Folder(handouts | files.handed_out | theirs, [*theirs])

    @property
    def _kept(self) -> Collection[str]:
        """The master's files that nbgrader has been told to leave as the student has them."""
        kept = self._course.config.Autograde.get("exclude_overwriting", {})
        return [*kept.get(self._master.assignment, [])]

    def _doubts(self, work: FoundWork, full: NotebookRun) -> Iterator[Flag]:
        """What else than the student's code may have kept a test from passing."""
        master = self._master
        yield from (each for each in work.project.doubts if each not in work.flags)
        for name, given in master.files.support.items():
            theirs = work.project.files.get(name, given)
            is_changed = (
                theirs.splitlines() != given.splitlines() if name.endswith(".py") else False
            )
            if is_changed and name not in self._kept:
                yield flag("file-replaced", file=name)
        astray = [n for n in work.answers.placed.astray if n not in work.answers.picks]
        if astray := [name for name in astray if name not in master.points]:
            yield flag("astray", cells=some_of(astray))
        unrun = [p for p in work.answers.placed.pieces if p.written and p.answers is None]
        if any(piece.cell.cut_from == "locked" for piece in unrun):
            yield flag("not-run", where="in a locked cell")
        unsure = (some for name, some in work.answers.unsure.items() if name in master.code_stubs)
        if any(piece.cell.kind != "code" and piece in unrun for some in unsure for piece in some):
            yield flag("not-run", where="in a text cell")
        for step in full.short if self._kernel_of(master) != OWN_PYTHON else ():
            if (ran := full.ran.get(step)) and ran.used_stderr and not ran.error:
                yield flag("stderr", cell=step.place)


def _solved(master: Master) -> Answers:
    solutions = {at: master.solutions.get(name) for at, name in master.answer_cells.items()}
    cells = [replace(c, source=solutions.get(at) or c.source) for at, c in enumerate(master.cells)]
    return answers_in(Notebook(cells), master)


def _is_hidden(path: str, hidden: Mapping[str, bytes]) -> bool:
    return bool(hidden) and path.partition("/")[0] == HIDDEN


def _shadows(path: str, words: Collection[str]) -> bool:
    """Whether a student's file would take the place of a library that the master names."""
    top = re.split(r"[./]", path)[0]
    if not path.endswith((".py", ".pyc", ".so", ".pyd")) or top not in words:
        return False
    return top.isidentifier() and top != "__main__" and importlib.util.find_spec(top) is not None
