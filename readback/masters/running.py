"""Run All on a master or its handout, in a confined kernel with the files that are handed out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode

from readback.course.folder import Course
from readback.masters.cells import cell_name, grade_id
from readback.masters.master import Master
from readback.masters.replaying import BY_HAND
from readback.reading.statements import parse_cell
from readback.sandbox.allowance import for_masters
from readback.sandbox.kernels import confined_kernel
from readback.sandbox.outputs import CellResult
from readback.sandbox.sessions import TOO_SLOW, Doubts, Stopped

MAY_RAISE = "raises-exception"


@dataclass
class RunAll:
    """Each code cell that was reached. `written` has the new files in the notebook's folder."""

    cells: list[tuple[NotebookNode, CellResult]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    stopped: str = ""


def run_all(course: Course, cells: Sequence[NotebookNode], files: Mapping[str, bytes]) -> RunAll:
    policy, doubts = for_masters(course), Doubts()
    while True:
        run = RunAll()
        with confined_kernel(policy, files) as kernel:
            try:
                for cell in (cell for cell in cells if cell.cell_type == "code"):
                    run.cells.append((cell, kernel.run(cell.source, policy.seconds)))
            except Stopped as stop:
                if not doubts.confirmed(len(run.cells), sure=stop.sure):
                    continue
                slow = f"does not finish in {policy.seconds:g} s (c.Readback.kernel_seconds)"
                why = slow if stop.args[0] == TOO_SLOW else "ends its kernel"
                run.stopped = f"{cell_name(cell, cells)} {why}"
                return run
            there = (path for path in kernel.folder.rglob("*") if path.is_file())
            names = {path.relative_to(kernel.folder).as_posix() for path in there}
            run.written = sorted(names - files.keys())
            return run


def errors_in(run: RunAll, master: Master, *, solved: bool) -> Iterator[str]:
    """What went wrong, less what follows from a blank answer or a cell that is run by hand."""
    blank = set() if solved else master.code_stubs - {each.name for each in master.exercises}
    may_fail = blank | {test.name for test in master.tests if test.own and not solved}
    undefined = {name for cell in blank for name in master.defines[cell]}
    for cell, ran in run.cells:
        tags, missing = cell.metadata.get("tags", []), ran.error.startswith("NameError")
        if missing:
            excused = any(repr(name) in ran.error for name in undefined)
        else:
            excused = BY_HAND in tags or grade_id(cell) in may_fail
            excused |= bool(blank) and ran.error.startswith("NotImplementedError")
        if ran.error and (excused or MAY_RAISE in tags):
            undefined |= {name for s in parse_cell(cell.source).statements for name in s.binds}
        elif ran.error:
            yield f"{cell_name(cell, master.original.cells)} raises {ran.error.rstrip('.: ')}"
    if run.stopped:
        yield run.stopped
