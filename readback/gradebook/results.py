"""Putting attempts and their results in a chapter's record."""

import hashlib
from typing import Any

from readback.flags import flag, flag_from, stored_flags
from readback.gradebook.record import ChapterRecord, History
from readback.gradebook.tables import AttemptRow, ResultRow
from readback.grading.outcome import Outcome
from readback.masters.master import Master
from readback.submissions.arrival import Arrival


def digest_of(content: Any) -> str:
    return hashlib.sha256(
        content if isinstance(content, bytes) else repr(content).encode("utf-8", "replace")
    ).hexdigest()


def is_attempt(attempt: AttemptRow, work: Arrival) -> bool:
    known = (attempt.digest, attempt.time, attempt.source, attempt.late)
    return known == (work.digest, work.time, work.source, work.late)


def add_attempt(record: ChapterRecord, history: History, work: Arrival) -> AttemptRow:
    row = AttemptRow(
        assignment=record.assignment,
        student=history.student,
        time=work.time,
        digest=work.digest,
        source=work.source,
        late=work.late,
    )
    return record.add(history, row, history.attempts)


def add_result(
    record: ChapterRecord,
    history: History,
    notebook: str,
    work: Arrival,
    outcome: Outcome,
    file: bytes,
    grader: str = "readback",
) -> None:
    """`file` is the graded notebook that holds `outcome`. Trouble of ours leaves none."""
    known = (each for each in reversed(history.attempts) if is_attempt(each, work))
    attempt = next(known, None) or add_attempt(record, history, work)
    pictures = {name: digest_of(each) for name, each in outcome.pictures.items() if each}
    master = record.masters.get(notebook)
    row = ResultRow(
        attempt=attempt.id,
        notebook=notebook,
        basis=outcome.basis,
        work=work.digest,
        file=digest_of(file) if file else "",
        grader=grader,
        found=bool(outcome.file),
        scores=outcome.scores,
        answers=outcome.answers,
        pictures=pictures,
        subjects=_subjects(master, outcome, pictures, work.digest) if master else {},
        flags=stored_flags(outcome.flags),
    )
    record.add(history, row, history.results[notebook])
    if file:
        history.graded_notebooks.add(notebook)


def _subjects(
    master: Master, outcome: Outcome, pictures: dict[str, str], work: str
) -> dict[str, str]:
    """A test is about the code, or the predictions. A task's answer may be anywhere in the work."""
    about: dict[str, object] = dict.fromkeys(master.points, work)
    about |= {name: (outcome.answers.get(name), pictures.get(name)) for name in master.stubs}
    code = [outcome.answers.get(name) for name in sorted(master.code_stubs)]
    code += outcome.files.values()
    about |= {name: work for name in outcome.around if name not in outcome.answers}
    predictions = [(each.question, each.answer, each.how) for each in outcome.records]
    about |= {test.name: predictions if test.questions else code for test in master.tests}
    return {name: digest_of(each)[:16] for name, each in about.items()}


def flag_if_worse(outcome: Outcome, before: ResultRow | None) -> None:
    """A worse resubmission is flagged for as long as it is the work that counts."""
    if before is None:
        return
    had = sum(score or 0 for score in before.scores.values())
    if before.work == outcome.work:
        outcome.flags += [flag_from(each) for each in before.flags if each["kind"] == "worse"]
    elif outcome.automatic < had or (before.found and not outcome.file):
        outcome.flags.append(flag("worse", now=outcome.automatic, before=had))
