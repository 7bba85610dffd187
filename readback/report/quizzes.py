"""What quizzes show: how each question worked, and which false beliefs the course has ended."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lab.quiz import Belief
from readback.grading.papers import Asked, Paper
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
    """Of the `students` who both times answered a question that could reveal a belief, how many
    showed it each time. A blank says nothing of what somebody believes."""

    belief: Belief
    students: int
    before: int
    after: int


@dataclass(frozen=True)
class Learning:
    """Of the `students` who sat both quizzes, with their shares of right and of blank answers.

    Those who sat `only_first` or `only_last` are in no other figure.
    """

    students: int
    before: float
    after: float
    beliefs: list[BeliefShift]
    blank_before: float
    blank_after: float
    only_first: int
    only_last: int


def question_figures(master: Master, papers: Mapping[str, Paper]) -> list[QuestionFigures]:
    """A cell whose generator was changed after some had started has figures for each generator."""
    asked = ((cell, e[cell]) for cell in master.generators for e in papers.values() if cell in e)
    return [
        _figures(master, cell, [e for e in papers.values() if _generator(e, cell) == generator])
        for cell, generator in dict.fromkeys((cell, each.generator) for cell, each in asked)
    ]


def _generator(paper: Paper, cell: str) -> str:
    return paper[cell].generator if cell in paper else ""


def _figures(master: Master, cell: str, papers: list[Paper]) -> QuestionFigures:
    reviews = [each[cell].review for each in papers]
    right = [float(each.right) for each in reviews]
    rest = [
        sum(
            master.points.get(c, 0) for c, asked in each.items() if c != cell and asked.review.right
        )
        for each in papers
    ]
    varies = len(papers) >= FEWEST and len({*right}) > 1 and len({*rest}) > 1
    return QuestionFigures(
        question_title(cell),
        _generator(papers[0], cell),
        is_taken_out=not master.points[cell],
        papers=len(papers),
        right=int(sum(right)),
        blank=sum(not each.said for each in reviews),
        discrimination=statistics.correlation(right, rest) if varies else None,
        beliefs=Counter(filter(None, (each.belief for each in reviews))).most_common(),
    )


def counted(master: Master, papers: Mapping[str, Paper]) -> dict[str, Paper]:
    """Less the questions that were taken out, and the papers that have no answer to the others."""
    kept = {
        student: {cell: asked for cell, asked in each.items() if master.points.get(cell)}
        for student, each in papers.items()
    }
    return {s: each for s, each in kept.items() if any(e.review.said for e in each.values())}


def learning(first: Mapping[str, Paper], last: Mapping[str, Paper]) -> Learning | None:
    """Only those who sat both count, and only the questions that both their papers had."""
    both = sorted(first.keys() & last.keys())
    students = [pairs for each in both if (pairs := [*_paired(first[each], last[each])])]
    if not students:
        return None
    beliefs: dict[str, Belief] = {}
    could, held = Counter[str](), (Counter[str](), Counter[str]())
    for pairs in students:
        tried = [
            (belief, pair)
            for pair in pairs
            for belief in pair[1].variant.beliefs
            if all(e.review.said and belief.id in {b.id for b in e.variant.beliefs} for e in pair)
        ]
        beliefs |= {belief.id: belief for belief, _ in tried}  # In the words of the last week.
        could.update({belief.id for belief, _ in tried})
        for at, counts in enumerate(held):
            counts.update({belief.id for belief, pair in tried if _shows(pair[at], belief)})
    shifts = [BeliefShift(e, could[e.id], held[0][e.id], held[1][e.id]) for e in beliefs.values()]
    shifts.sort(key=lambda each: (-each.before / each.students, -each.after, each.belief.id))
    before, after = ([pair[at].review for pairs in students for pair in pairs] for at in (0, 1))
    return Learning(
        len(students),
        statistics.mean(each.right for each in before),
        statistics.mean(each.right for each in after),
        shifts,
        blank_before=statistics.mean(not each.said for each in before),
        blank_after=statistics.mean(not each.said for each in after),
        only_first=len(first) - len(both),
        only_last=len(last) - len(both),
    )


def _paired(first: Paper, last: Paper) -> Iterator[tuple[Asked, Asked]]:
    """Each question with one from the same generator, so that both weeks get equal chances."""
    later = defaultdict(list)
    for asked in last.values():
        later[asked.generator].append(asked)
    for asked in first.values():
        if later[asked.generator]:
            yield asked, later[asked.generator].pop(0)


def _shows(asked: Asked, belief: Belief) -> bool:
    shown = asked.review.belief
    return bool(shown and shown.id == belief.id)
