"""Banks of variants for Canvas and Moodle, read back along the paths that their importers take."""

import io
import os
import re
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from lab import chapters, quiz
from lab.quiz import Belief, Generator, choice, number
from readback.errors import Problem
from readback.quiz.export import exported

OURS = [each for chapter in chapters.ids() for each in quiz.of_chapter(chapter)]
HOSTILE = '<img src=x onerror="y"> &amp; ]]> {{ 1 }} $1 / Zoë'
CONVERTER = os.environ.get("READBACK_QTI_CONVERTER")


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


def export(system, generators=OURS, variants=3, title="Mid-term"):
    """The file, and the variants that went into it by their question's words and options."""
    drawn = {}

    def watched(generator):
        def write(dice):
            variant = generator.write(dice)
            key = variant.options[0] if variant.options else variant.key
            drawn[words(quiz.html_of(variant.shown())), frozenset(variant.options)] = key
            return variant

        return Generator(generator.id, generator.chapter, generator.title, write)

    questions = [(watched(each), 1.5) for each in generators]
    return exported(title, questions, variants, "the-secret", system), drawn


def assert_keys(found, drawn, count):
    """`found` has the question's HTML, the options' HTML and the key of each item."""
    assert len(found) == count
    for html, options, key in found:
        question = re.sub(r" ?Give a number of .*", "", words(html))
        wanted = drawn[question, frozenset(map(words, options))]
        assert (words(key) if options else float(key)) == wanted


def assessment(package):
    with zipfile.ZipFile(io.BytesIO(package)) as files:
        manifest = ElementTree.fromstring(files.read("imsmanifest.xml"))
        named = [each.get("href") for each in manifest.iterfind(".//{*}file")]
        assert sorted(files.namelist()) == sorted(["imsmanifest.xml", *named])
        return [ElementTree.fromstring(files.read(name)) for name in named]


def canvas_items(root):
    for item in root.iterfind(".//{*}item"):
        labels = item.iterfind(".//{*}render_choice/{*}response_label")
        options = {each.get("ident"): each.findtext(".//{*}mattext") for each in labels}
        (scoring,) = item.iterfind(".//{*}respcondition[{*}setvar]")
        key = scoring.findtext(".//{*}varequal")
        html = item.findtext("{*}presentation/{*}material/{*}mattext")
        yield html, [*options.values()], options.get(key, key)


def moodle_items(root):
    for item in root.iterfind("question[name]"):
        (right,) = item.iterfind("answer[@fraction='100']")
        answers = [each.findtext("text") for each in item.iterfind("answer")]
        options = answers if item.get("type") == "multichoice" else []
        yield item.findtext("questiontext/text"), options, right.findtext("text")


def test_canvas_gets_a_group_for_each_question_that_picks_one():
    package, drawn = export("canvas")
    root, meta = assessment(package)
    groups = root.findall(".//{*}section/{*}section")
    assert [len(each.findall("{*}item")) for each in groups] == [3] * len(OURS)
    assert {each.findtext(".//{*}selection_number") for each in groups} == {"1"}
    assert {each.findtext(".//{*}points_per_item") for each in groups} == {"1.5"}
    assert float(meta.findtext("{*}points_possible")) == 1.5 * len(OURS)
    assert_keys([*canvas_items(root)], drawn, 3 * len(OURS))
    # Canvas takes any number with a condition for a right answer.
    numeric = [each for each in root.iterfind(".//{*}item") if each.findall(".//{*}render_fib")]
    assert {len(each.findall(".//{*}varequal")) for each in numeric} == {1}


def test_moodle_gets_a_category_for_each_question():
    file, drawn = export("moodle")
    root = ElementTree.fromstring(file)
    assert [each.get("type") == "category" for each in root] == [True, *[False] * 3] * len(OURS)
    assert len({each.text for each in root.iterfind("*/category/text")}) == len(OURS)
    assert {each.text for each in root.iterfind("*/defaultgrade")} == {"1.5"}
    assert_keys([*moodle_items(root)], drawn, 3 * len(OURS))
    assert all(each.findtext("feedback/text") for each in root.iterfind("*/answer[@fraction='0']"))


def hostile(dice):
    wrong = [("Plain", Belief("b", HOSTILE))]
    exhibit = quiz.code(f"{HOSTILE} \x00")
    return choice(HOSTILE, exhibit, right=HOSTILE, wrong=wrong, working=HOSTILE)


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_an_instructors_text_stays_text(system):
    file, _ = export(system, [Generator("a", "01", HOSTILE, hostile)], 1, f"{HOSTILE}/")
    if system == "canvas":
        root, meta = assessment(file)
        assert root[0].get("title") == meta.findtext("{*}title") == f"{HOSTILE}/"
        texts = [each.text for each in root.iterfind(".//{*}mattext")]
    else:
        root = ElementTree.fromstring(file)
        path = re.split("(?<!/)/(?!/)", root.findtext("*/category/text"))
        names = [each.replace("//", "/").strip() for each in path]
        assert names == ["$course$", "top", f"{HOSTILE}/", f"01. {HOSTILE}"]
        texts = [each.text for each in root.iterfind(".//*[@format='html']/text")]
    assert "<img" not in "".join(texts) and words("".join(texts)).count(HOSTILE) == 5


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_one_seed_gives_one_file_and_another_gives_another(system):
    files = [exported("Quiz", [(OURS[0], 1)], 2, seed, system) for seed in "aab"]
    assert files[0] == files[1] != files[2]


def few(dice):
    return number(f"{(n := dice.randrange(3))}?", unit="cats", right=n, wrong=[], working="")


@pytest.mark.parametrize(
    ("questions", "variants", "system", "said"),
    [
        ([(OURS[0], 1)], 1, "blackboard", "no format 'blackboard'"),
        ([(OURS[0], 1)], 0, "canvas", "1 to 200 variants"),
        ([(OURS[0], 1)], 201, "canvas", "1 to 200 variants"),
        ([(OURS[0], -1)], 1, "canvas", "has -1 points"),
        ([], 1, "canvas", "no questions"),
        ([(Generator("few", "01", "Few", few), 1)], 4, "moodle", "only 3 different variants"),
        ([(Generator("bad", "01", "Bad", lambda _: 1 / 0), 1)], 1, "moodle", "ZeroDivisionError"),
    ],
)
def test_what_cannot_be_exported_is_named(questions, variants, system, said):
    with pytest.raises(Problem, match=said):
        exported("Quiz", questions, variants, "seed", system)


@pytest.mark.on_request
@pytest.mark.skipif(
    not CONVERTER,
    reason="needs lxml, and READBACK_QTI_CONVERTER naming QTIMigrationTool's migrate.py",
)
def test_canvass_own_converter_keeps_every_key(tmp_path):
    package, drawn = export("canvas", variants=10)
    zipfile.ZipFile(io.BytesIO(package)).extractall(tmp_path / "in")
    command = [sys.executable, CONVERTER, "--ucvars", "--nogui", "--cpout=out", "in"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (test,) = (tmp_path / "out" / "assessmentTests").iterdir()
    groups = ElementTree.parse(test).findall(".//{*}assessmentSection[{*}selection]")
    assert [each.find("{*}selection").get("select") for each in groups] == ["1"] * len(OURS)
    found = []
    for link in (each for group in groups for each in group.iterfind("{*}assessmentItemRef")):
        item = ElementTree.parse(test.parent / link.get("href"))
        choices = item.iterfind(".//{*}simpleChoice")
        options = {each.get("identifier"): each.findtext("{*}div") for each in choices}
        (key,) = (
            rule.findtext(".//{*}baseValue")
            for rule in item.iterfind(".//{*}responseIf")
            if rule.findtext("{*}setOutcomeValue[@identifier='SCORE']/{*}baseValue") == "100"
        )
        found.append(
            (item.findtext("{*}itemBody/{*}div"), [*options.values()], options.get(key, key))
        )
    assert_keys(found, drawn, 10 * len(OURS))
