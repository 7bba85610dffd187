"""A made-up class for chapter 1, with notebooks as full of outputs as real ones."""

import ast
import json
import random
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lab import chapters
from readback.demo.students import CHAPTER, answers_file

HANDOUT = Path(__file__).resolve().parent.parent / "release" / CHAPTER / f"{CHAPTER}.ipynb"
EXPLAIN = "The app sends the whole list each time, says student {}."
MIX = {"right": 66, "wrong": 28, "syntax error": 2, "untouched": 4}


def personal(source: str, number: int) -> str:
    """The same behaviour from a syntax tree that nobody else has."""
    tree = ast.parse(source)
    function = next(n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == "chat")
    function.body.insert(0, ast.parse(f"attempt_{number} = {number}").body[0])
    return ast.unparse(tree)


def code_for(number: int, dice: random.Random) -> str:
    cases = import_module("tests.chapters.cases.ch01_no_memory")
    (kind,) = dice.choices(list(MIX), list(MIX.values()))
    if kind == "untouched":
        return f"{chapters.load(CHAPTER).exercises[0].stub}\n\nsee_later = {number}"
    wrong = [source for sources in cases.WRONG["chat"].values() for source in sources]
    code = personal(dice.choice(wrong if kind == "wrong" else cases.RIGHT["chat"]), number)
    return code + "\n  oops(" * (kind == "syntax error")


def hand_in(submitted: Path, size: int, explain: Callable[[int], str] = EXPLAIN.format) -> None:
    """Write `size` submissions, always the same ones."""
    notebook = nbformat.read(HANDOUT, 4)
    where = {"metadata": {"path": str(submitted)}}
    NotebookClient(notebook, resources=where, store_widget_state=False).execute()
    cells = {cell.id: cell for cell in notebook.cells}
    for number in range(size):
        dice = random.Random(number)
        cells["chat"].source = code_for(number, dice)
        cells["explain"].source = explain(number)
        folder = submitted / f"made-up-{number:04}" / CHAPTER
        folder.mkdir(parents=True)
        (folder / f"{CHAPTER}.ipynb").write_text(json.dumps(notebook, indent=1))
        (folder / f"{CHAPTER}.answers.jsonl").write_text(
            answers_file(dice, "2027-01-10T09:00:00+00:00")
        )
        (folder / "timestamp.txt").write_text("2027-01-10 10:00:00.000000 UTC")
