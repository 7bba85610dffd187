"""The record of the term, kept in nbgrader's gradebook, and each student's status from it."""
