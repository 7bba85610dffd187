"""What the site is made of, and what the build refuses. No browser, and nothing fetched."""

import io
import shutil
import sys
import zipfile

import pytest

from lab import chapters
from readback import api
from readback.errors import Problem
from readback.files import replace_file, sha256
from readback.learner.cells import Talk, gather
from readback.site import contents, editions, fetching, python
from readback.site.build import build
from tests.support.courses import run
from tests.support.notebooks import ONE, handout, save, solution
from tests.support.site import hosting


def test_no_notebook_in_the_browser_needs_pip_or_a_terminal():
    files = editions.in_browser(contents.self_study(), "")
    pages = ("start", "harness", "glossary", "python-refresher", "review")
    assert files.keys() == {f"{name}.ipynb" for name in (*chapters.ids(), *pages)}
    for name, raw in files.items():
        assert not [word for word in (b"%pip", b"terminal", b"readback start") if word in raw], name
    assert b"always runs on its recording" in files["11-real-models.ipynb"]
    assert b"](harness.ipynb)" in files["11-real-models.ipynb"]


def test_a_class_gets_only_what_was_released_and_never_a_handout_that_was_worked_in(course):
    with pytest.raises(Problem, match="No chapter has been released"):
        contents.handouts(api.Course(course))
    path = api.release(api.Course(course), ONE).folder / f"{ONE}.ipynb"
    assert contents.handouts(api.Course(course)).notebooks == [f"{ONE}/{ONE}.ipynb"]
    save(handout(chat=solution()), path)
    with pytest.raises(Problem, match=f"readback release {ONE}"):
        contents.handouts(api.Course(course))


@pytest.mark.parametrize("url", ["example.org", "https://example.org/a b", "https://a.org/;ls"])
def test_an_address_that_could_not_stand_in_a_command_is_refused(tmp_path, url):
    with pytest.raises(Problem, match="not a site's address"):
        build(tmp_path, contents.Contents({}), url)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    with pytest.raises(Problem, match="has other files in it"):
        build(tmp_path, contents.Contents({}))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["Mine"]


def test_a_classs_site_is_not_given_the_solutions_when_the_flag_is_forgotten(course, tmp_path):
    api.release(api.Course(course), ONE)
    for at, raw in editions.in_browser(contents.handouts(api.Course(course)), "").items():
        replace_file(tmp_path / "site" / "course" / at, raw)
    (tmp_path / "site" / "readback-site.json").write_text("{}")
    with pytest.raises(Problem, match="Add --handouts"):
        build(tmp_path / "site", contents.self_study())


def test_a_classs_site_is_known_as_one_wherever_its_build_stops(tmp_path, monkeypatch):
    def stop(*_):
        shutil.rmtree(tmp_path / "course")
        raise KeyboardInterrupt

    replace_file(tmp_path / "course" / f"{ONE}.ipynb", b"{}")
    (tmp_path / "readback-site.json").write_text('{"format": 1, "for_class": false}')
    monkeypatch.setattr("readback.site.build.fetch", stop)
    with pytest.raises(KeyboardInterrupt):
        build(tmp_path, contents.Contents({}, for_class=True))
    with pytest.raises(Problem, match="Add --handouts"):
        build(tmp_path, contents.Contents({}))


@pytest.mark.parametrize("manifest", ['{"format": 1, "files": {}}', '{"form'])
def test_a_half_built_site_that_does_not_say_whose_it_is_gets_no_solutions(tmp_path, manifest):
    (tmp_path / "readback-site.json").write_text(manifest)
    with pytest.raises(Problem, match="Add --handouts"):
        build(tmp_path, contents.Contents({}))


@pytest.mark.parametrize("inside", ["source/site", f"release/{ONE}/a/b", "submitted"])
def test_no_site_is_built_among_a_courses_own_files(course, inside):
    with pytest.raises(Problem, match="outside the course"):
        build(course / inside, contents.Contents({}))
    assert not (course / inside / "readback-site.json").exists()


def test_nor_in_a_folder_that_the_config_names(course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write('\nc.CourseDirectory.release_directory = "handouts"\n')
    api.release(api.Course(course), ONE)
    with pytest.raises(Problem, match="outside the course"):
        build(course / "handouts" / "site", contents.handouts(api.Course(course)))


def test_a_hosted_chapter_promises_neither_unrolling_nor_working_offline():
    page = editions.hosted(contents.self_study(), "https://example.org/")[f"hosted/{ONE}.ipynb"]
    assert b"Answer each question before you read on" in page
    assert b"by themselves" not in page and b"key or network" not in page


def test_pyodide_comes_from_npms_registry_and_only_with_the_right_hash(tmp_path, monkeypatch):
    served = tmp_path / "registry" / "pyodide" / "-" / f"pyodide-{fetching.PYODIDE}.tgz"
    served.parent.mkdir(parents=True)
    served.write_bytes(b"something else")
    (pins := tmp_path / "no-wheels.txt").touch()
    monkeypatch.setattr(fetching, "PINS", pins)
    monkeypatch.chdir(tmp_path)
    for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY"):
        monkeypatch.delenv(name, raising=False)
    said, cache = [], tmp_path / "cache"
    with hosting(tmp_path / "registry") as host:
        (tmp_path / ".npmrc").write_text(f"; ours\nregistry = {host.address}\n")
        assert fetching.npm_registry() + "/" == host.address
        with pytest.raises(Problem, match="not the file that Readback expects"):
            fetching.fetch(said.append, cache)
        assert host.address in said[0] and not list(cache.iterdir())

        monkeypatch.setattr(fetching, "PYODIDE_SHA256", sha256(b"something else"))
        for _ in range(2):
            assert fetching.fetch(said.append, cache).pyodide.read_bytes() == b"something else"
        assert len(host.sent) == 2


def test_the_pages_wheel_has_every_module_that_the_harness_page_imports(tmp_path):
    with zipfile.ZipFile(io.BytesIO(python.ours([]).content)) as wheel:
        wheel.extractall(tmp_path)
    code = "from readback.learner import cells; import readback.site.startup; print(cells.__file__)"
    assert run([sys.executable, "-E", "-c", code], tmp_path).stdout.startswith(str(tmp_path))


def test_a_cell_gathers_the_harness_and_talks_through_it(tmp_path):
    talk = Talk(tmp_path / "harness.py")
    assert "run gather()" in talk.say("Hello").text
    save(handout(chat=solution()), tmp_path / f"{ONE}.ipynb")
    assert f"{ONE}: chat" in repr(gather(tmp_path))
    talk.say("My name is Ada.")
    assert "Ada" in talk.say("What is my name?") and len(talk.messages) == 4

    broken = "def chat(model, messages, text):\n    messages.clear()\n    return 1 / 0"
    save(handout(chat=broken), tmp_path / f"{ONE}.ipynb")
    gather(tmp_path)
    assert "ZeroDivisionError" in talk.say("Hello").text and len(talk.messages) == 4
