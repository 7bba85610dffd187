"""Chapter 9: an id moves the list to somebody else, and the model still reads all of it."""

from lab.chapter import Chapter
from lab.chapters.ch09_server_history.exercises import handle, store
from lab.chapters.ch09_server_history.questions import QUESTIONS

CHAPTER = Chapter(
    id="09-server-history",
    version=1,
    title="History on a server",
    myth="With an id, nothing is resent",
    questions=QUESTIONS,
    exercises=(store.TASK.exercise, handle.TASK.exercise),
)
