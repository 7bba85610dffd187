"""Quiz questions that differ from student to student, and the false beliefs that they reveal."""

from importlib import import_module
from importlib.util import find_spec

from lab import chapters
from lab.quiz.generators import Generator, GeneratorFault, generator, generators_in
from lab.quiz.showing import html_of
from lab.quiz.variants import Belief, Exhibit, Review, Variant, variant_from
from lab.quiz.writing import Redraw, choice, code, number, table, transcript

__all__ = [
    "BEFORE_AND_AFTER",
    "Belief",
    "Exhibit",
    "Generator",
    "GeneratorFault",
    "Redraw",
    "Review",
    "Variant",
    "choice",
    "code",
    "generator",
    "generators_in",
    "html_of",
    "number",
    "of_chapter",
    "table",
    "transcript",
    "variant_from",
]

BEFORE_AND_AFTER = (
    "items-it-can-list",
    "price-a-chat",
    "times-sent",
    "facts-after-a-cut",
    "know-or-guess",
    "cached-or-sent",
    "refunds-paid",
    "who-can-instruct",
)
"""The generators of the quizzes for the first week and the last. They assume no lesson."""


def of_chapter(chapter: str) -> list[Generator]:
    """The generators in an installed chapter's `quiz.py`. Any other chapter has none."""
    name = f"lab.chapters.{chapters.module_of(chapter)}.quiz"
    if chapter not in chapters.ids() or not find_spec(name):
        return []
    return generators_in(import_module(name))
