"""Each chapter's known answers, from its module in tests/chapters/cases."""

from functools import cache
from importlib import import_module
from itertools import groupby
from operator import itemgetter

import pytest

from lab import chapters
from readback.course.folder import Course
from readback.masters.master import masters_of
from tests.support.notebooks import ROOT
from tests.support.sampling import slow_unless

COURSE = Course(ROOT)
ONE_IN = 16


@cache
def prepared(chapter):
    (master,) = masters_of(COURSE, chapter)
    return master


def cases_of(chapter):
    return import_module(f"tests.chapters.cases.ch{chapter.replace('-', '_')}")


def right_answers(chapter):
    """(exercise, label, source) for each correct solution."""
    return [
        (name, f"right-{number}", source)
        for name, sources in cases_of(chapter).RIGHT.items()
        for number, source in enumerate(sources)
    ]


def wrong_answers(chapter):
    """(exercise, label, source) for each mistaken solution. A label is `<mistake>-<number>`."""
    return [
        (name, f"{mistake}-{number}", source)
        for name, mistakes in cases_of(chapter).WRONG.items()
        for mistake, sources in mistakes.items()
        for number, source in enumerate(sources)
    ]


def over_all_chapters(answers):
    """The quick suite takes each exercise's first answer, and one in ONE_IN from there on."""
    return pytest.mark.parametrize(
        ("chapter", "name", "label", "source"),
        [
            pytest.param(
                chapter,
                *each,
                id=f"{chapter}-{name}-{each[1]}",
                marks=slow_unless(at % ONE_IN == 0),
            )
            for chapter in chapters.ids()
            for name, some in groupby(answers(chapter), itemgetter(0))
            for at, each in enumerate(some)
        ],
    )
