"""Readback's own settings, set in nbgrader_config.py as `c.Readback.<name>`."""

import os
from pathlib import Path
from typing import Any

from traitlets import Bool, Dict, Float, Integer, List, Unicode, Union, default
from traitlets.config.configurable import Configurable

from readback import limits

LONGEST_CELL = 3600
"""The seconds that stand in for no time limit at all."""
LIMITS = (
    *("use_kernel", "seconds", "memory_mb", "kernel_seconds", "kernel_memory_mb"),
    *("processes", "submission_mb", "readable"),
)
"""A result depends on these. A change of any other setting runs nobody's code again."""
CONTAINERS_MEMORY = Path("/sys/fs/cgroup/memory.max")
GRADERS_OWN_MB = 1536


class Readback(Configurable):
    use_kernel = Bool(False, help="Run Readback's own checks in a real kernel too.").tag(
        config=True
    )
    trust_student_code = Bool(False, help="Run code where it cannot be confined.").tag(config=True)
    require_confinement = Bool(False, help="Overrules trust_student_code.").tag(config=True)
    seconds = Float(limits.SECONDS, min=0.1, help="Time for one check or statement.").tag(
        config=True
    )
    memory_mb = Integer(limits.MEMORY_MB, min=128, help="Memory for one exercise.").tag(config=True)
    kernel_seconds = Integer(min=1, help="Time for one cell in a kernel.").tag(config=True)
    kernel_memory_mb = Integer(2048, min=512, help="Memory for one kernel.").tag(config=True)
    processes = Integer(
        limits.PROCESSES, min=32, help="Processes and threads for one student."
    ).tag(config=True)
    submission_mb = Integer(
        limits.SUBMISSION_MB, min=1, help="Size of one submission, unpacked."
    ).tag(config=True)
    readable = List(Unicode(), help="More paths that graded code may read.").tag(config=True)
    workers = Integer(min=1, help="Submissions graded at once.").tag(config=True)
    lock_seconds = Float(600, min=0, help="Time to wait for another run to end.").tag(config=True)
    timezone = Unicode(help="For deadlines typed without one, and to show them.").tag(config=True)
    late_percent_per_day = Float(0, min=0, max=100, help="Off the score.").tag(config=True)
    late_percent_most = Float(100, min=0, max=100, help="The largest penalty.").tag(config=True)
    late_grace_minutes = Float(0, min=0, help="Lateness that is forgiven.").tag(config=True)
    late_days = Integer(0, min=0, help="Days of lateness that each student may spend.").tag(
        config=True
    )
    late_policies = Dict(help="By chapter, late settings of its own.").tag(config=True)
    drop_lowest = Union(
        [Integer(min=0), Dict(Integer(min=0), key_trait=Unicode())],
        default_value=0,
        help="How many chapters are left out of each total, or how many of which.",
    ).tag(config=True)
    extensions = Dict(help="By chapter, and then by student.").tag(config=True)
    canvas_course = Unicode(help="The address of the course in Canvas.").tag(config=True)
    canvas_assignments = Dict(help="Canvas's number for a chapter's assignment.").tag(config=True)

    @default("workers")
    def _as_many_as_fit(self) -> int:
        """Kubernetes kills everything in a container that runs out of memory."""
        most = min(os.cpu_count() or 1, 4)
        try:
            room = int(CONTAINERS_MEMORY.read_text()) // limits.MB - GRADERS_OWN_MB
        except (OSError, ValueError):  # There is no container, or it has no limit.
            return most
        return max(1, min(most, room // max(self.kernel_memory_mb, self.memory_mb)))

    @default("kernel_seconds")
    def _nbgraders_timeout(self) -> int:
        seconds = self.of_execute("timeout", 30)
        return int(seconds) if seconds and seconds > 0 else LONGEST_CELL

    def of_execute(self, name: str, otherwise: Any) -> Any:
        """A setting of the step in which nbgrader runs a notebook."""
        sections = (self.config.get(each, {}) for each in ("Execute", "ExecutePreprocessor"))
        return next((section[name] for section in sections if name in section), otherwise)
