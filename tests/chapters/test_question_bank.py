from statistics import mean

from lab import chapters
from lab.questions import Choice

CHOICES = [
    question
    for chapter in chapters.ids()
    for question in chapters.load(chapter).questions
    if isinstance(question, Choice)
]


def share_won_by(pick):
    """How often someone who always picks the longest (or shortest) option is right."""
    wins = []
    for question in CHOICES:
        length = pick(len(option.text) for option in question.options)
        wins.append(mean(option.right for option in question.options if len(option.text) == length))
    return mean(wins)


def test_length_does_not_give_the_right_option_away():
    chance = mean(1 / len(question.options) for question in CHOICES)
    assert abs(share_won_by(max) - chance) <= 0.10
    assert share_won_by(min) <= chance + 0.10
