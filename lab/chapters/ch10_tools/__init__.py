"""Chapter 10: a model only asks for a tool. The app decides whether to run it."""

from lab.chapter import Chapter
from lab.chapters.ch10_tools.dispatch import DISPATCH
from lab.chapters.ch10_tools.questions import QUESTIONS
from lab.chapters.ch10_tools.run_agent import RUN_AGENT

CHAPTER = Chapter(
    id="10-tools",
    version=1,
    title="Tools",
    myth="The model ran the tool",
    questions=QUESTIONS,
    exercises=(DISPATCH, RUN_AGENT),
)
