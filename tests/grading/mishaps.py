"""Made-up assignments with a right hand-in, and what students do to a notebook on the way."""

import re
from copy import deepcopy
from dataclasses import dataclass, field

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.support.assignments import nbgrader_cell, own_test, solution, written

TOPICS = ["rivers", "a bakery's sales", "primes", "the moon", "train times", "a chess opening"]
ASKS = [
    "## Question {n}\n\nThink about {topic}, and then answer below.\n\nKeep it short.",
    "**{n}.** What can be said of {topic}?",
    "Now do the same again.",
]


@dataclass
class Assignment:
    """`answers` has a right one for each answer cell. Every line of it has a word of its own."""

    cells: list = field(default_factory=list)
    answers: dict = field(default_factory=dict)


def assignment(random):
    made = Assignment([new_markdown_cell("# Homework"), new_code_cell("import math\nBASE = 10")])
    for n in range(random.randint(2, 5)):
        made.cells.append(new_markdown_cell(random.choice(ASKS).format(n=n, topic=TOPICS[n])))
        if random.random() < 0.3:
            made.cells.append(nbgrader_cell(f"given{n}", f"data{n} = [{n}, BASE, 3]", locked=True))
        for part in "ab"[: random.choice([1, 1, 2])]:
            _add_question(made, f"q{n}{part}", random)
    return made


def _add_question(made, name, random):
    kind, number = random.choice(["tested", "shared", "code", "written"]), len(made.cells)
    if kind == "written":
        made.answers[name] = f"It is so, as {name}_first shows.\nAnd then {name}_second follows."
        made.cells.append(written(name))
    elif kind == "code":
        made.answers[name] = f"print('{name}_first')\nprint('{name}_second', math.pi)"
        made.cells.append(solution("print(1)", name, grade=True, points=1))
    else:
        made.answers[name], check = {
            "tested": (f"def {name}(x):\n    y = x + BASE\n    return y", f"{name}(1) == 11"),
            "shared": (f"result = {number}\nresult += BASE", f"result == {number + 10}"),
        }[kind]
        made.cells.append(solution(made.answers[name], name))
        made.cells.append(own_test(f"test-{name}", f"assert {check}", f"assert {check}"))


def words_in(text):
    return set(re.findall(r"q\d[ab]_\w+", text))


class Work:
    """A right hand-in, but for the answers that are `skipped`. Each mishap keeps every answer."""

    def __init__(self, handout, answers, random):
        self.cells, self.random, self.done = deepcopy(handout.cells), random, []
        self.stubs = {cell.id: deepcopy(cell) for cell in self.cells if cell.id in answers}
        self.handed_out = {cell.source for cell in self.cells}
        self.skipped = {name for name in answers if random.random() < 0.15}
        self.answers = {name: text for name, text in answers.items() if name not in self.skipped}
        for cell in self.cells:
            cell.source = self.answers.get(cell.id, cell.source)

    def suffer(self, count):
        for _ in range(count):
            mishap = self.random.choice(MISHAPS)
            self.done.append(mishap.__name__)
            mishap(self)

    def _whole_answer(self):
        found = [
            at
            for at, cell in enumerate(self.cells)
            if cell.source == self.answers.get(cell.get("id"))
        ]
        return self.random.choice(found) if found else None

    def _new(self, like, source):
        return (new_code_cell if like.cell_type == "code" else new_markdown_cell)(source)

    def _replace_answer(self, make):
        if (at := self._whole_answer()) is not None:
            new, stub = make(self.cells[at]), deepcopy(self.stubs[self.cells[at].id])
            self.cells[at : at + 1] = self.random.choice([[new], [stub, new], [new, stub]])

    def retype(self):
        self._replace_answer(lambda cell: self._new(cell, cell.source))

    def paste_and_rewrite(self):
        def pasted(cell):
            alike = [each for each in self.stubs.values() if each.cell_type == cell.cell_type]
            copy = self._new(cell, cell.source)
            copy.metadata = deepcopy(self.random.choice(alike).metadata)
            return copy

        self._replace_answer(pasted)

    def delete(self):
        if spare := [cell for cell in self.cells if cell.source in self.handed_out]:
            self.cells.remove(self.random.choice(spare))

    def duplicate(self):
        cell = self.cells[at := self.random.randrange(len(self.cells))]
        if "+=" not in cell.source:
            self.cells.insert(at + 1, self._new(cell, cell.source))
            self.cells[at + 1].metadata = deepcopy(cell.metadata)

    def split(self):
        cell = self.cells[at := self.random.randrange(len(self.cells))]
        if len(lines := cell.source.split("\n")) > 1:
            cut = self.random.randrange(1, len(lines))
            cell.source = "\n".join(lines[:cut])
            self.cells.insert(at + 1, self._new(cell, "\n".join(lines[cut:])))

    def merge(self):
        at = self.random.randrange(len(self.cells) - 1)
        pair = self.cells[at : at + 2]
        if pair[0].cell_type == pair[1].cell_type and not any("raise" in c.source for c in pair):
            kept = self.random.choice(pair)
            kept.source = "\n\n".join([each.source for each in pair])
            self.cells[at : at + 2] = [kept]

    def drag(self):
        """A copy or half of an answer, once under another question, is rightly taken for its."""
        sources = [cell.source for cell in self.cells]
        whole = {*self.handed_out, *self.answers.values()}
        if able := [at for at, s in enumerate(sources) if s in whole and sources.count(s) == 1]:
            cell = self.cells.pop(self.random.choice(able))
            self.cells.insert(self.random.randint(0, len(self.cells)), cell)

    def move_question(self):
        starts = [at for at, cell in enumerate(self.cells) if cell.source.startswith(("##", "**"))]
        if starts:
            start = self.random.choice(starts)
            end = next((at for at in starts if at > start), len(self.cells))
            self.cells += self.cells[start:end]
            del self.cells[start:end]

    def scribble(self):
        new = self.random.choice([new_code_cell("1 + 1"), new_markdown_cell("A note to myself.")])
        self.cells.insert(self.random.randint(0, len(self.cells)), new)

    def lose_ids(self):
        for cell in self.cells:
            cell.pop("id", None)

    def lose_everything(self):
        for cell in self.cells:
            cell.pop("id", None)
            cell.metadata = {}


MISHAPS = [
    *(Work.retype, Work.paste_and_rewrite, Work.delete, Work.duplicate, Work.split, Work.merge),
    *(Work.drag, Work.move_question, Work.scribble, Work.lose_ids, Work.lose_everything),
]
