"""Chapter 1: the model remembers nothing, so the app sends everything again."""

from lab.chapter import Chapter
from lab.chapters.ch01_no_memory.exercises import chat
from lab.chapters.ch01_no_memory.questions import QUESTIONS

CHAPTER = Chapter(
    id="01-no-memory",
    version=1,
    title="No memory",
    myth="It remembers me",
    questions=QUESTIONS,
    exercises=(chat.TASK.exercise,),
)
