"""What quizzes show: how each question worked, and which false beliefs the course has ended."""

import statistics
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from lab.quiz import Belief
from readback.grading.papers import Paper
from readback.masters.master import Master
from readback.masters.quiz import question_title

FEWEST = 5
"""With fewer papers, a correlation says nothing."""


@dataclass(frozen=True)
class QuestionFigures:
    """`discrimination` is the correlation of getting it right with one's score on the others.

    It is None where there are too few papers, or either of the two is the same for all.
    """

    title: str
    generator: str
    is_taken_out: bool
    papers: int
    right: int
    blank: int
    discrimination: float | None
    beliefs: list[tuple[Belief, int]]


@dataclass(frozen=True)
class BeliefShift:
    """Of the `students` whose two papers could both reveal a belief, how many showed it in each."""

    belief: Belief
    students: int
    before: int
    after: int


@dataclass(frozen=True)
class Learning:
    """Of the `students` who sat both quizzes, with their shares of right answers in each."""

    students: int
    before: float
    after: float
    beliefs: list[BeliefShift]


def question_figures(master: Master, papers: Mapping[str, Paper]) -> list[QuestionFigures]:
    found, counted = [], [cell for cell in master.generators if master.points[cell]]
    reviews = [{cell: asked.review for cell, asked in each.items()} for each in papers.values()]
    for cell, generator in master.generators.items():
        if not (theirs := [each for each in reviews if cell in each]):
            continue
        right = [float(each[cell].right) for each in theirs]
        rest = [
            sum(master.points[c] for c in counted if c != cell and c in each and each[c].right)
            for each in theirs
        ]
        varies = len(theirs) >= FEWEST and len({*right}) > 1 and len({*rest}) > 1
        found.append(
            QuestionFigures(
                question_title(cell),
                generator,
                is_taken_out=cell not in counted,
                papers=len(theirs),
                right=int(sum(right)),
                blank=sum(not each[cell].said for each in theirs),
                discrimination=statistics.correlation(right, rest) if varies else None,
                beliefs=Counter(filter(None, (each[cell].belief for each in theirs))).most_common(),
            )
        )
    return found


def learning(first: Mapping[str, Paper], last: Mapping[str, Paper]) -> Learning | None:
    """Only those who sat both count, and only the questions that both their papers had."""
    pairs = []
    for student in first.keys() & last.keys():
        both = first[student], last[student]
        shared = set.intersection(*({asked.generator for asked in each.values()} for each in both))
        if shared:
            pairs.append([[e for e in each.values() if e.generator in shared] for each in both])
    if not pairs:
        return None
    could, held = Counter[Belief](), (Counter[Belief](), Counter[Belief]())
    for pair in pairs:
        by_id = [{b.id: b for asked in each for b in asked.variant.beliefs} for each in pair]
        open_to = {name: belief for name, belief in by_id[1].items() if name in by_id[0]}
        could.update(open_to.values())
        for counts, each in zip(held, pair, strict=True):
            shown = {belief.id for asked in each if (belief := asked.review.belief)}
            counts.update(open_to[name] for name in shown & open_to.keys())
    shifts = [
        BeliefShift(each, count, held[0][each], held[1][each]) for each, count in could.items()
    ]
    shares = (statistics.mean(e.review.right for pair in pairs for e in pair[at]) for at in (0, 1))
    shifts.sort(key=lambda each: (-each.before / each.students, -each.after, each.belief.id))
    return Learning(len(pairs), next(shares), next(shares), shifts)
