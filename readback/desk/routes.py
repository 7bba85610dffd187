"""Every page and act of the desk, by the name in its address."""

from collections.abc import Callable

from readback.desk import acts, canvas, hub, marking, pages, quiz, regrades, roster
from readback.desk.visit import File, Reply, Visit

PAGES: dict[str, Callable[[Visit], str | File]] = {
    **pages.PAGES,
    **marking.PAGES,
    **roster.PAGES,
    **hub.PAGES,
    **regrades.PAGES,
    **quiz.PAGES,
}
ACTS: dict[str, Callable[[Visit], Reply]] = {
    **acts.ACTS,
    **marking.ACTS,
    **roster.ACTS,
    **canvas.ACTS,
    **hub.ACTS,
    **regrades.ACTS,
    **quiz.ACTS,
}
