"""What one desk keeps in memory. None of it is a mark, so a restart loses nothing that matters."""

import gc
import secrets
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, Thread

from readback import api
from readback.course.config import CONFIG
from readback.desk.uploads import JOBS_KEPT, Uploads
from readback.errors import in_words
from readback.gradebook.database import keep_copy

CLAIM_SECONDS = 600
COPY_SECONDS = 60


@dataclass(frozen=True)
class Output:
    """What a job has to show. `students` link to their pages, and `confirm` is a form to repeat."""

    lines: list[str]
    files: list[Path] = field(default_factory=list)
    students: list[str] = field(default_factory=list)
    confirm: dict[str, str] = field(default_factory=dict)
    unfinished: bool = False
    preview: api.Push | None = None


@dataclass
class Job:
    title: str
    chapter: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    progress: api.Progress = field(default_factory=lambda: api.Progress("starting"))
    cancel: Event = field(default_factory=Event)
    result: Output | None = None
    error: str = ""

    @property
    def running(self) -> bool:
        return not (self.result or self.error)


@dataclass(frozen=True)
class Claim:
    """The answers that one tab has open, which no other is dealt for a while."""

    who: str
    question: tuple[str, str]
    keys: frozenset[str]
    until: float


class Desk:
    def __init__(self, root: Path) -> None:
        self.root, self.uploads, self.lock = root, Uploads(root), Lock()
        self.arranging = Lock()
        self.jobs: dict[str, Job] = {}
        self._claims: dict[str, Claim] = {}
        self._course: tuple[object, api.Course] | None = None
        Thread(target=self._look_after, daemon=True).start()

    @property
    def course(self) -> api.Course:
        """With the settings as they are now."""
        changed = (self.root / CONFIG).stat().st_mtime_ns
        if not self._course or self._course[0] != changed:
            self._course = changed, api.Course(self.root)
        return self._course[1]

    def start(self, job: Job, work: Callable[[api.Monitor], Output]) -> None:
        def run() -> None:
            try:
                job.result = work(
                    api.Monitor(lambda now: setattr(job, "progress", now), job.cancel)
                )
            except api.Problem as problem:
                job.error = problem.message
            except OSError as error:
                job.error = in_words(error)
            except Exception as error:
                traceback.print_exc()
                job.error = f"Readback failed with {error!r}. The server's log has the details."

        with self.lock:
            for other in (each for each in self.jobs.values() if each.running):
                raise api.Problem(f"“{other.title}” is still running. Wait for it, or cancel it.")
            self.jobs = dict([*self.jobs.items(), (job.id, job)][-JOBS_KEPT:])
        Thread(target=run, daemon=True).start()

    def claim(self, tab: str, who: str, question: tuple[str, str], keys: Iterable[str]) -> None:
        """Call it with `lock` held, along with the choice of answers."""
        now = time.monotonic()
        claims = {**self._claims, tab: Claim(who, question, frozenset(keys), now + CLAIM_SECONDS)}
        self._claims = {
            name: each for name, each in claims.items() if each.keys and each.until > now
        }

    def claimed(self, question: tuple[str, str], but: str = "") -> dict[str, str]:
        """Who has each answer open, in any tab but one."""
        return {
            key: claim.who
            for tab, claim in self._claims.items()
            if tab != but and claim.question == question and claim.until > time.monotonic()
            for key in claim.keys
        }

    def _look_after(self) -> None:
        """Read the masters before the first page needs them, and then keep the gradebook copied."""
        with suppress(api.Problem, OSError):  # The page that needs it will say what is wrong.
            api.overview(self.course)
        gc.freeze()  # Otherwise every large page has Python search all that is loaded by now.
        while True:
            time.sleep(COPY_SECONDS)
            with suppress(api.Problem, OSError):
                keep_copy(self.course)
