"""Marking by hand: questions, answers, rubrics and mark sheets."""
