"""Chapter 3: every call is billed for the whole chat so far."""

from lab.chapter import Chapter
from lab.chapters.ch03_the_bill.exercises import total_bill, turn_costs, turns_until_full
from lab.chapters.ch03_the_bill.questions import QUESTIONS

CHAPTER = Chapter(
    id="03-the-bill",
    version=1,
    title="The bill",
    myth="I pay for a message once",
    questions=QUESTIONS,
    exercises=(turn_costs.TASK.exercise, total_bill.TASK.exercise, turns_until_full.TASK.exercise),
)
