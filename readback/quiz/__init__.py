"""Quizzes in which each student has questions of their own."""
