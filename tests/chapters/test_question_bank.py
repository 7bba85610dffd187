import re
from statistics import mean

import pytest

from lab import chapters
from lab._lesson.questions import Choice

EVERY = [chapters.load(chapter) for chapter in chapters.ids()]


def choices(*some):
    return [each for chapter in some for each in chapter.questions if isinstance(each, Choice)]


def share_won_by(pick, questions):
    """How often someone who always picks the longest (or shortest) option is right."""
    wins = []
    for question in questions:
        length = pick(len(option.text) for option in question.options)
        wins.append(mean(option.right for option in question.options if len(option.text) == length))
    return mean(wins)


@pytest.mark.parametrize("pick", [max, min])
def test_length_does_not_give_the_right_option_away(pick):
    chance = mean(1 / len(question.options) for question in choices(*EVERY))
    assert abs(share_won_by(pick, choices(*EVERY)) - chance) <= 0.05
    assert [each.id for each in EVERY if share_won_by(pick, choices(each)) > 0.5] == []


def test_recall_questions_look_back_and_leave_no_chapter_out():
    asked = [
        (int(re.match(r"From chapter (\d+)\. ", question.prompt)[1]), chapter.number)
        for chapter in EVERY
        for question in chapter.questions
        if question.recall
    ]
    assert all(about < within for about, within in asked)
    assert {about for about, _ in asked} == {each.number for each in EVERY[:-1]}
