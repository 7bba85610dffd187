"""Chapter 2: roles are all that a model knows of who spoke, and they are no lock."""

from lab.chapter import Chapter
from lab.chapters.ch02_roles.add_turn import ADD_TURN
from lab.chapters.ch02_roles.last_user_message import LAST_USER_MESSAGE
from lab.chapters.ch02_roles.questions import QUESTIONS
from lab.chapters.ch02_roles.render import RENDER

CHAPTER = Chapter(
    id="02-roles",
    version=1,
    title="Roles",
    myth="Roles are decoration",
    questions=QUESTIONS,
    exercises=(ADD_TURN, LAST_USER_MESSAGE, RENDER),
)
