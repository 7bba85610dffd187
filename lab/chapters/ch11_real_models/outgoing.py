"""Two exercises, under the names that the first release gave them."""

from lab.chapters.ch11_real_models.exercises import to_anthropic, to_openai

OPENAI_STUB, TO_OPENAI = to_openai.STUB, to_openai.TASK.exercise
ANTHROPIC_STUB, TO_ANTHROPIC = to_anthropic.STUB, to_anthropic.TASK.exercise
