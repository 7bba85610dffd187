"""nbgrader's step that releases a handout. Its own removes the old one before it copies."""

import shutil
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment

from readback.errors import in_words
from readback.files import staging


class ReleaseAssignment(ExchangeReleaseAssignment):
    """Students find the whole of the old handout, or the whole of the new."""

    dest_path: str

    def copy_files(self) -> None:
        live = Path(self.dest_path)
        if live.is_dir() and not self.force:
            self.fail(f"{live} already exists. Add --force to replace it")  # type: ignore[no-untyped-call]
        try:
            with staging(live) as staged:
                self.dest_path = str(staged)
                super().copy_files()  # type: ignore[no-untyped-call]
        except OSError as error:
            many = isinstance(error, shutil.Error) and isinstance(error.args[0], list)
            reason = error.args[0][0][2] if many else in_words(error)
            self.fail(f"{reason}. What students can fetch is as it was")  # type: ignore[no-untyped-call]
        finally:
            self.dest_path = str(live)
