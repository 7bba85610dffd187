"""The course's own solutions, as a learner's harness would hold them."""

from lab import chapters
from tests.support.cells import run_cells, solved_source


def source_of(number):
    return solved_source(chapters.ids()[number - 1])


def reference(number, name):
    return run_cells(chapters.ids()[number - 1])[name]
