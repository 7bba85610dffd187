"""Chapter 2: roles are all that a model knows of who spoke, and they are no lock."""

from lab.chapter import Chapter
from lab.chapters.ch02_roles.exercises import add_turn, last_user_message, render
from lab.chapters.ch02_roles.questions import QUESTIONS

CHAPTER = Chapter(
    id="02-roles",
    version=1,
    title="Roles",
    myth="Roles are decoration",
    questions=QUESTIONS,
    exercises=(add_turn.TASK.exercise, last_user_message.TASK.exercise, render.TASK.exercise),
)
