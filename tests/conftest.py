"""What the tests need, and which run only on request.

Chromium is found on PATH or in READBACK_CHROMIUM, and Firefox on PATH. A Hub's tests need root and
READBACK_MAKE_ACCOUNTS=1, and remove their Unix accounts afterwards. Those of logins need `npm ci
--prefix tests/support/provider`. `.ci/ollama` installs a real Ollama and a small model into
`.ollama/` or READBACK_OLLAMA. In `tests/support`, `readback` and `nbgrader` run a command in a
process that is forked with nbgrader already imported, so use `run` to test start-up itself.

The quick suite takes a sample of the known answers. The slow one takes the rest, and compares some
with a real kernel and with stock nbgrader. After `python run.py test -m on_request`:

- `-k every_known_answer` makes those comparisons for all of them. Allow over half an hour.
- `tests/grading/test_box.py` runs each in the box and under Landlock, which must agree.
- `-k conda` builds `environment.yml`, and takes it through nbgrader's cycle.
- `tests/browser` answers every chapter in Chromium, with axe-core. Run `npm ci` in `extension/`
  first.
- `tests/site` takes each chapter to its end in the browser edition.
- `-k many_more_terms` mixes a term's acts in more orders, and compares each route with a model.
- `-k under_run_all` compares 1,500 generated notebooks in a real kernel and in the grader.
- `tests/canvas` takes a made-up class of 300 through Canvas, killed in each transfer.
- `tests/hub/test_upgrade.py` installs an earlier release from git, and upgrades its Hub.
- `tests/quiz/test_export.py` needs lxml, and QTIMigrationTool's `migrate.py` in
  READBACK_QTI_CONVERTER.
"""

import gc
import os
import shutil
import sys

import pytest
from hypothesis import settings

sys.modules.setdefault("rfc3987_syntax", None)  # Two seconds of start-up; see readback.cli.main.
pytest.register_assert_rewrite("tests.support")

# Imports and collection make a million objects that stay, and the collector kept walking them.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# Parts of test ids, longest test first. Begun last, these would end with the other cores idle.
LONGEST = (
    "hub/test_classroom",
    "hub/test_institution",
    "hub/test_course_page",
    "test_no_hand_in_reaches_out",
    "test_a_real_model",
    "term/test_any_order",
    "service/test_served",
    "test_a_class_of_200",
    "site/",
    "browser/",
    "desk/test_in_browser",
    "canvas/test_whole_class",
    "canvas/test_at_the_desk",
    "test_the_cycle_in",
    "test_installing",
    "test_plain_nbgrader",
    "test_stock_nbgrader",
    "test_an_instructors_own_assignment",
    "test_a_killed_run",
    "test_the_demo",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [part not in item.nodeid for part in LONGEST])


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """`.ci/run` installs all that any test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("READBACK_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, but READBACK_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def private_jupyter(tmp_path_factory):
    """Keep the tests away from the settings, kernels and caches of whoever runs them."""
    home = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(home / name.lower()))
        yield home


@pytest.fixture(scope="session", autouse=True)
def schemas_checked_once():
    """Before nbgrader validates a cell it validates its own schema, at ten times the cost."""
    import jsonschema

    check, sound = jsonschema.Draft4Validator.check_schema, []

    def check_if_new(schema, **options):
        if schema not in sound:
            check(schema, **options)
            sound.append(schema)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonschema.Draft4Validator, "check_schema", staticmethod(check_if_new))
        yield


@pytest.fixture(autouse=True)
def nothing_trusted(private_jupyter):
    """A chapter's own code that one test has run by hand is new to the next."""
    shutil.rmtree(private_jupyter / "jupyter_data_dir" / "readback" / "trusted", ignore_errors=True)


@pytest.fixture(scope="session")
def workers():
    from readback.sandbox.policy import Policy
    from readback.sandbox.workers import Workers

    with Workers(Policy()) as started:
        yield started


@pytest.fixture
def no_landlock(monkeypatch):
    """In this process. For another, see `tests.support.no_landlock`."""
    monkeypatch.setattr("readback.sandbox.landlock.version", lambda: 0)


@pytest.fixture(scope="session")
def box():
    from readback.sandbox.policy import Policy
    from readback.sandbox.workers import Workers

    with Workers(Policy()) as started:
        started.is_native = False
        yield started


@pytest.fixture
def course(tmp_path):
    """A new course folder that holds chapter 1."""
    from tests.support.courses import new_course

    return new_course(tmp_path / "course")


@pytest.fixture
def plain(tmp_path):
    from tests.support.assignments import plain_course

    return plain_course(tmp_path / "plain")


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    """Everyone has 7 automatic points. Only eve is late, which costs her a tenth."""
    from readback import api
    from tests.support.courses import configure, new_course, open_gradebook
    from tests.support.desk import ANSWERS, hand_in

    root = new_course(tmp_path_factory.mktemp("graded") / "course")
    configure(root, "c.Readback.late_percent_per_day = 10")
    rows = [f"{each},Made-up {each.title()},{'AB'[each > 'cy']}" for each in [*ANSWERS, "gus"]]
    (root / "roster.csv").write_text("\n".join(["id,name,Section", *rows]))
    api.roster(api.Course(root), root / "roster.csv")
    for student, text in ANSWERS.items():
        hand_in(root, student, text, day=12 if student == "eve" else 10)
    api.grade(api.Course(root), 1)
    with open_gradebook(root) as gradebook:
        gradebook.update_or_create_assignment("01-no-memory", duedate="2027-01-12 00:00 UTC")
    api.grade(api.Course(root), 1)
    return root
