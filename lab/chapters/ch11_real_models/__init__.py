"""Chapter 11: a real model is sent the same list, in its provider's format."""

from lab.chapter import Chapter
from lab.chapters.ch11_real_models.exercises import from_openai, to_anthropic, to_openai
from lab.chapters.ch11_real_models.questions import QUESTIONS

CHAPTER = Chapter(
    id="11-real-models",
    version=1,
    title="Real models",
    myth="Real ones are different",
    writes=("tau_ai-*.whl",),
    questions=QUESTIONS,
    exercises=(to_openai.TASK.exercise, to_anthropic.TASK.exercise, from_openai.TASK.exercise),
)
