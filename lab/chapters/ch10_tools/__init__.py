"""Chapter 10: a model only asks for a tool. The app decides whether to run it."""

from lab.chapter import Chapter
from lab.chapters.ch10_tools.exercises import dispatch, run_agent
from lab.chapters.ch10_tools.questions import QUESTIONS

CHAPTER = Chapter(
    id="10-tools",
    version=1,
    title="Tools",
    myth="The model ran the tool",
    questions=QUESTIONS,
    exercises=(dispatch.TASK.exercise, run_agent.TASK.exercise),
)
