"""What every system's module offers, and the modules by name."""

from typing import Protocol

from readback.lms import canvas, folder, moodle
from readback.lms.handins import HandIn


class System(Protocol):
    HOW_TO_RETURN: str

    def new_id(self, hand_in: HandIn) -> str:
        """An id for somebody whom no roster names."""

    def return_name(self, hand_in: HandIn) -> str:
        """What to remember of a hand-in, so that feedback can go back to it."""

    def feedback_files(self, name: str, pages: dict[str, bytes]) -> dict[str, bytes]:
        """One student's part of the zip of feedback."""


SYSTEMS: dict[str, System] = {"canvas": canvas, "moodle": moodle, "folder": folder}
