"""Chapter 7: the app chooses what a model is told, and every way of choosing loses something."""

from lab.chapter import Chapter
from lab.chapters.ch07_what_goes_in.exercises import build_context, compact
from lab.chapters.ch07_what_goes_in.questions import QUESTIONS

CHAPTER = Chapter(
    id="07-what-goes-in",
    version=1,
    title="What goes in",
    myth="A summary loses nothing, and it knows the date",
    questions=QUESTIONS,
    exercises=(compact.TASK.exercise, build_context.TASK.exercise),
)
