"""Chapter 8: a cache makes an unchanged prefix cheaper, and changes nothing else."""

from lab.chapter import Chapter
from lab.chapters.ch08_caching.cache_friendly import CACHE_FRIENDLY
from lab.chapters.ch08_caching.cached_bill import CACHED_BILL
from lab.chapters.ch08_caching.questions import QUESTIONS
from lab.chapters.ch08_caching.shared_prefix import SHARED_PREFIX

CHAPTER = Chapter(
    id="08-caching",
    version=1,
    title="Caching",
    myth="A cache is memory",
    questions=QUESTIONS,
    exercises=(SHARED_PREFIX, CACHED_BILL, CACHE_FRIENDLY),
)
