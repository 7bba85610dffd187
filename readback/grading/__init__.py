"""From a submission to marks, a graded notebook and feedback."""
