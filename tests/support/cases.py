"""Each chapter's known answers, from its module in tests/chapters/cases."""

from functools import cache
from importlib import import_module

import pytest

from lab import chapters
from readback.course.folder import Course
from readback.masters.master import masters_of
from tests.support.notebooks import ROOT

COURSE = Course(ROOT)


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
    return pytest.mark.parametrize(
        ("chapter", "name", "label", "source"),
        [
            pytest.param(chapter, *each, id=f"{chapter}-{each[0]}-{each[1]}")
            for chapter in chapters.ids()
            for each in answers(chapter)
        ],
    )
