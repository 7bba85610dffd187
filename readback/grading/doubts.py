"""Answers that a person must look for, and the stretches of the notebook to look in."""

from typing import Any

from readback.flags import flag
from readback.grading.outcome import Outcome
from readback.masters.master import Master
from readback.submissions.answers import MAX_ANSWER
from readback.submissions.finding import FoundWork
from readback.submissions.layout import Piece

CELLS_AROUND = 2
MAX_CANDIDATE, MAX_NEIGHBOUR = 20_000, 1_500


def note_doubts(master: Master, work: FoundWork, outcome: Outcome) -> None:
    """Each waits for a marker, with its candidates as its text. Code is run wherever it stands."""
    unsure = work.answers.unsure
    if work.is_found and not work.file:  # With no notebook, the answer may be in any of the files.
        unsure = {name: [] for name in master.stubs}
    elif work.documents:
        blank = master.stubs.keys() - work.answers.given.keys()
        unsure = {name: [] for name in sorted(blank)} | unsure
    for name, candidates in unsure.items():
        if name in master.points:
            outcome.scores[name] = None
            outcome.flags.append(flag("unsure", cell=name))
            outcome.around[name] = _around(candidates, work.answers.placed.pieces)
            if text := "\n\n".join(each.written for each in candidates)[:MAX_ANSWER]:
                outcome.answers.setdefault(name, text)


def _around(candidates: list[Piece], pieces: list[Piece]) -> list[dict[str, Any]]:
    """`number` counts the student's cells from 1."""
    places = [at for at, piece in enumerate(pieces) if piece in candidates]
    return [
        {
            "number": at + 1,
            "kind": piece.cell.kind,
            "candidate": at in places,
            "source": piece.cell.source[: MAX_CANDIDATE if at in places else MAX_NEIGHBOUR],
        }
        for at, piece in enumerate(pieces)
        if any(abs(at - each) <= CELLS_AROUND for each in places)
    ]
