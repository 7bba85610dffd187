"""The default limits on a learner's work, for the grader and for `readback check` alike."""

from typing import NamedTuple

MB = 1024 * 1024
SECONDS = 2.5
MEMORY_MB = 512
PROCESSES = 64
SUBMISSION_MB = 50
FILES = 1_000


class Room(NamedTuple):
    """How large one hand-in may be. Folders count as `files`."""

    mb: int = SUBMISSION_MB
    files: int = FILES
