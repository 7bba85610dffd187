"""The course's own solutions, as a learner's harness would hold them."""

from functools import cache

from lab import chapters
from readback.check import given_code
from tests.support.notebooks import solutions


@cache
def source_of(number):
    chapter = chapters.load(chapters.ids()[number - 1])
    lines = "\n".join([*given_code(chapter), *solutions(chapter.id).values()]).split("\n")
    return "\n".join(line for line in lines if not line.startswith("lesson"))


def reference(number, name):
    names = {}
    exec(source_of(number), names)
    return names[name]
