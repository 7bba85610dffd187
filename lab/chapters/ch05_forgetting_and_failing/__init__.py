"""Chapter 5: words cannot take anything off the list, and a failed call must add nothing to it."""

from lab.chapter import Chapter
from lab.chapters.ch05_forgetting_and_failing.questions import QUESTIONS
from lab.chapters.ch05_forgetting_and_failing.redact import REDACT
from lab.chapters.ch05_forgetting_and_failing.safe_chat import SAFE_CHAT

CHAPTER = Chapter(
    id="05-forgetting-and-failing",
    version=1,
    title="Forgetting and failing",
    myth="Tell it to forget",
    writes=("privacy-notice-draft.txt",),
    questions=QUESTIONS,
    exercises=(REDACT, SAFE_CHAT),
)
