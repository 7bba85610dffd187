"""Chapter 8: a cache makes an unchanged prefix cheaper, and changes nothing else."""

from lab.chapter import Chapter
from lab.chapters.ch08_caching.exercises import cache_friendly, cached_bill, shared_prefix
from lab.chapters.ch08_caching.questions import QUESTIONS

CHAPTER = Chapter(
    id="08-caching",
    version=1,
    title="Caching",
    myth="A cache is memory",
    questions=QUESTIONS,
    exercises=(
        shared_prefix.TASK.exercise,
        cached_bill.TASK.exercise,
        cache_friendly.TASK.exercise,
    ),
)
