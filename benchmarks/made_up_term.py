"""A made-up class that has been through every chapter."""

import json
import os
import random
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import nbformat

from benchmarks.made_up_class import RELEASE, answer, known
from lab import chapters
from readback import api
from readback.gradebook.chapters import catch_up

FIRST_DUE = datetime(2025, 9, 8, 12)
# Hours after the deadline, whether the code has mistakes, and how common such a hand-in is.
KINDS = [(-5, False, 70), (-3, True, 15), (20, False, 6), (70, True, 4)]
MISSING = 5


def finish_term(course: api.Course, size: int) -> None:
    """All but chapter 1. Only one hand-in of each kind is run, and the others are copies of those.

    The record takes in each copy as it does the work of a run that was killed.
    """
    ids, dice = [f"made-up-{number:04}" for number in range(size)], random.Random(0)
    for week, chapter in enumerate(chapters.ids()[1:]):
        api.release(course, chapter, f"{(due := FIRST_DUE + timedelta(weeks=week))} UTC")
        for student, (hours, wrong, _) in zip(ids, KINDS, strict=False):
            folder = course.path("submitted", chapter, student)
            _hand_in(folder, chapter, due + timedelta(hours=hours), dice, wrong=wrong)
        api.grade(course, chapter)
        shares = [*(kind[-1] for kind in KINDS), MISSING]
        for student in ids[len(KINDS) :]:
            (like,) = dice.choices([*ids[: len(KINDS)], ""], shares)
            for step in ("submitted", "autograded") if like else ():
                old, new = (course.path(step, chapter, each) for each in (like, student))
                shutil.copytree(old, new, copy_function=os.link)
        catch_up(course, chapter, ids)


def _hand_in(
    folder: Path, chapter: str, when: datetime, dice: random.Random, *, wrong: bool
) -> None:
    notebook = nbformat.read(RELEASE / chapter / f"{chapter}.ipynb", 4)
    for cell in (each for each in notebook.cells if each.id in known(chapter).RIGHT):
        cell.source = answer(chapter, cell.id, 0, dice, wrong=wrong)
    folder.mkdir(parents=True)
    (folder / f"{chapter}.ipynb").write_text(json.dumps(notebook))
    (folder / f"{chapter}.answers.jsonl").touch()
    (folder / "timestamp.txt").write_text(f"{when}.000000 UTC")
