"""Chapter 11: a real model is sent the same list, in its provider's format."""

from lab.chapter import Chapter
from lab.chapters.ch11_real_models.from_openai import FROM_OPENAI
from lab.chapters.ch11_real_models.outgoing import TO_ANTHROPIC, TO_OPENAI
from lab.chapters.ch11_real_models.questions import QUESTIONS

CHAPTER = Chapter(
    id="11-real-models",
    version=1,
    title="Real models",
    myth="Real ones are different",
    writes=("tau_ai-*.whl",),
    questions=QUESTIONS,
    exercises=(TO_OPENAI, TO_ANTHROPIC, FROM_OPENAI),
)
