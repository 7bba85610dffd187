"""Chapter 4: a chat object is a few values, which can be saved, edited and loaded."""

from lab.chapter import Chapter
from lab.chapters.ch04_memory_is_a_file.exercises import conversation
from lab.chapters.ch04_memory_is_a_file.questions import QUESTIONS

CHAPTER = Chapter(
    id="04-memory-is-a-file",
    version=1,
    title="Memory is a file",
    myth="The chat object is a mind",
    writes=("04-ada.json", "04-my-chat.json", "04-practice.json"),
    questions=QUESTIONS,
    exercises=(conversation.TASK.exercise,),
)
