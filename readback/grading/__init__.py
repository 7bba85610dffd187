"""From a submission to its outcome, a graded notebook and feedback. No database."""
