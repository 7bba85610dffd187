"""Chapter 3: every call is billed for the whole chat so far."""

from lab.chapter import Chapter
from lab.chapters.ch03_the_bill.questions import QUESTIONS
from lab.chapters.ch03_the_bill.total_bill import TOTAL_BILL
from lab.chapters.ch03_the_bill.turn_costs import TURN_COSTS
from lab.chapters.ch03_the_bill.turns_until_full import TURNS_UNTIL_FULL

CHAPTER = Chapter(
    id="03-the-bill",
    version=1,
    title="The bill",
    myth="I pay for a message once",
    questions=QUESTIONS,
    exercises=(TURN_COSTS, TOTAL_BILL, TURNS_UNTIL_FULL),
)
