"""nbgrader's step that hands work in, for a Hub."""

from pathlib import Path

from nbgrader.exchange.default import ExchangeSubmit


class Submit(ExchangeSubmit):
    """nbgrader leaves a submission open to whoever learns its name, which it writes in the log."""

    def copy_files(self) -> None:
        super().copy_files()  # type: ignore[no-untyped-call]
        Path(self.inbound_path, self.assignment_filename).chmod(0o770)  # The group is the grader's.
