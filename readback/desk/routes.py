"""Every page and act of the desk, by the name in its address."""

from collections.abc import Callable
from functools import partial

from readback.desk import acts, arrangements, canvas, hub, marking, pages, quiz, regrades, roster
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
    name: partial(arrangements.unless_changed, act)
    for part in (acts, arrangements, marking, roster, canvas, hub, regrades, quiz)
    for name, act in part.ACTS.items()
}
