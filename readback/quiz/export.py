"""Banks of variants for an LMS, which then draws one of each question and keeps the time."""

import io
import math
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lab._ui.view import prose
from lab.quiz import Generator, GeneratorFault, Variant, html_of
from readback import shipped
from readback.errors import Problem
from readback.files import sha256

SUFFIXES = {"canvas": ".zip", "moodle": ".xml"}
MAX_VARIANTS = 200
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Bank:
    """The variants of one question of the quiz."""

    name: str
    points: float
    variants: list[Variant]


def exported(
    title: str, questions: Sequence[tuple[Generator, float]], variants: int, seed: str, system: str
) -> bytes:
    """A QTI zip for "canvas", or Moodle XML for "moodle". Each question comes with its points.

    The same arguments give the same bytes. The file holds every key, but not the seed.
    """
    if system not in SUFFIXES:
        raise Problem(f"There is no format {system!r}. The formats are canvas and moodle.")
    if not 1 <= variants <= MAX_VARIANTS:
        raise Problem(f"Ask for 1 to {MAX_VARIANTS} variants of each question, not {variants}.")
    if not questions:
        raise Problem("This quiz has no questions to export.")
    banks = []
    for at, (generator, points) in enumerate(questions, 1):
        if not (math.isfinite(points) and points >= 0):
            raise Problem(f"Question {at} has {points} points. Give it 0 or more.")
        drawn = _different(generator, variants, f"{seed}/export/{at}")
        banks.append(Bank(f"{at:02}. {generator.title}", points, drawn))
    title = " ".join(title.split()) or "Quiz"
    if system == "moodle":
        return _filled("moodle.xml", title=title, banks=banks)
    # Canvas replaces what it has under the same id, so other content must get another.
    id = "readback_" + sha256(ascii((title, banks)).encode())[:24]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        for path, template in (
            ("imsmanifest.xml", "imsmanifest.xml"),
            (f"{id}/assessment_meta.xml", "assessment_meta.xml"),
            (f"{id}/{id}.xml", "assessment.xml"),
        ):
            content = _filled(template, id=id, title=title, banks=banks)
            package.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _different(generator: Generator, wanted: int, seed: str) -> list[Variant]:
    """Another order of the options does not make another variant."""
    found: dict[object, Variant] = {}
    try:
        for each in islice((generator.variant(f"{seed}/{n}") for n in count()), 20 * wanted):
            found.setdefault((each.prompt, each.exhibit, frozenset(each.options)), each)
            if len(found) == wanted:
                return list(found.values())
    except GeneratorFault as fault:
        raise Problem(str(fault)) from None
    raise Problem(
        f"The generator {generator.id!r} gave only {len(found)} different variants. "
        "Ask for that many, or fewer."
    )


def _question(variant: Variant) -> str:
    """Moodle may read the comma in 2,700 as a decimal point."""
    advice = f"Give a number of {variant.unit}. Type no unit, and no comma between thousands."
    return "".join([html_of(variant.shown()), "" if variant.options else _paragraph(advice)])


def _paragraph(text: str) -> str:
    """HTML as a plain string, so that a template escapes it once more, for XML."""
    return f"<p>{prose(text)}</p>"


def _filled(template: str, **values: Any) -> bytes:
    templates = Environment(
        loader=FileSystemLoader(shipped.PACKAGE / "templates" / "lms-quiz"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(question=_question, paragraph=_paragraph, digits="{:.15g}".format)
    return _NOT_XML.sub("\ufffd", templates.get_template(template).render(values)).encode()
