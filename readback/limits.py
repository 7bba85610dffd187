"""The default limits on a learner's work, for the grader and for `readback check` alike."""

MB = 1024 * 1024
SECONDS = 2.5
MEMORY_MB = 512
PROCESSES = 64
SUBMISSION_MB = 50
