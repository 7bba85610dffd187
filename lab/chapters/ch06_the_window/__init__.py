"""Chapter 6: a call has room for only so many tokens, so something has to be left out."""

from lab.chapter import Chapter
from lab.chapters.ch06_the_window.exercises import trim
from lab.chapters.ch06_the_window.questions import QUESTIONS

CHAPTER = Chapter(
    id="06-the-window",
    version=1,
    title="The window",
    myth="It always fits",
    questions=QUESTIONS,
    exercises=(trim.TASK.exercise,),
)
