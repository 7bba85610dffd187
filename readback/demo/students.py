"""Thirty made-up students, and the files that each hands in."""

import json
import random
import tomllib
from dataclasses import dataclass
from typing import Any

from lab import chapters
from lab._lesson.questions import Choice, Estimate, Question
from lab._lesson.records import SUFFIX, How, Record
from readback import shipped
from readback.gradebook.people import Person

CHAPTER = "01-no-memory"
FIRST_NAMES = (
    "Amara Bo Chen Dalia Emeka Freya Gus Hana Ivo Jia Kofi Lena Mateo Noor Olu "
    "Priya Quinn Rosa Sami Tove Uma Viktor Wen Ximena Yusuf Zoë Arun Bea Ciarán Dina"
)
LAST_NAMES = "Alder Birch Cedar Elm Hazel Larch Maple Oak Rowan Willow"


@dataclass(frozen=True)
class MadeUpWork:
    """`explanation` has its `text`, and the `ticks` and any `comment` that it deserves."""

    files: dict[str, str]
    explanation: dict[str, Any]
    hours_late: float


def made_up_people() -> list[Person]:
    trees = LAST_NAMES.split()
    return [
        Person(f"made-up-{n:02}", first, trees[n * 7 % len(trees)], f"made-up-{n:02}@example.org")
        for n, first in enumerate(FIRST_NAMES.split(), 1)
    ]


def answer_to(question: Question, dice: random.Random) -> Any:
    """Right about as often as not, with one wrong belief more tempting than the others."""
    right = dice.random() < random.Random(question.id).uniform(0.25, 0.7)
    if isinstance(question, Choice):
        options = [option.id for option in question.options if option.right == right]
        return dice.choices(options, [3**-n for n in range(len(options))])[0]
    if isinstance(question, Estimate):
        tempting = [max(g.low, min(g.high, 2 * question.value) / 2) for g in question.guesses]
        return round(question.value if right else dice.choice([*tempting[:1], *tempting] or [0]))
    steps = [step.id for step in question.steps]
    at = dice.randrange(len(steps) - 1)
    return steps if right else [*steps[:at], steps[at + 1], steps[at], *steps[at + 2 :]]


def answers_file(dice: random.Random, at: str, chapter: str = CHAPTER) -> str:
    """Commits to about nine in ten of the chapter's questions. Most of the rest are skipped."""
    records = []
    for question in chapters.load(chapter).questions:
        if (luck := dice.random()) < 0.9:
            answer = answer_to(question, dice)
            said = question.review(answer).answer
            how: How = "first" if luck < 0.85 else "after"
            records.append(Record(chapter, question.id, answer, said, at, how))
        elif luck < 0.97:
            records.append(Record(chapter, question.id, None, "", at, "skipped"))
    return "".join(json.dumps(record.stored()) + "\n" for record in records)


def made_up_work(handout: str, at: str) -> dict[str, MadeUpWork]:
    """Always the same. Two hand in nothing, three are late, and three have trouble with files."""
    recipe = tomllib.loads((shipped.folder("source") / "demo-class.toml").read_text("utf-8"))
    dice = random.Random(1)
    codes = [each["source"] for each in recipe["code"] for _ in range(each["students"])]
    students = dice.sample(made_up_people(), len(codes))
    written = [each for each in recipe["explanation"] for _ in range(each["students"])]
    dice.shuffle(written)
    everyone = {}
    for number, (person, code) in enumerate(zip(students, codes, strict=True)):
        explanation = written[number]
        notebook = json.loads(handout)
        for cell in notebook["cells"]:
            answers = {"chat": code, "explain": explanation["text"]}
            cell["source"] = answers.get(cell["id"]) or cell["source"]
        text, name = json.dumps(notebook, indent=1), f"{CHAPTER}.ipynb"
        files = {
            0: {f"{CHAPTER} (1).ipynb": text},
            1: {name: handout, f"{CHAPTER}-Copy1.ipynb": text},
            2: {name: text[: len(text) * 9 // 10]},
        }.get(number, {name: text})
        files[f"{CHAPTER}{SUFFIX}"] = answers_file(dice, at)
        hours_late = {5: 0.7, 12: 9, 17: 30}.get(number, -dice.uniform(0.1, 60))
        everyone[person.id] = MadeUpWork(files, explanation, hours_late)
    return everyone
