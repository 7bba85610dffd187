"""What we lean on in nbgrader and nbclient. Python would drop a renamed override in silence."""

import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook

from readback.gradebook.lateness import LatePolicy
from readback.gradebook.registering import SaveCellsKeepingMarks
from readback.masters.handout import DropAnswers, InsertStubs
from readback.plugins import collect, export, exporters, feedback, names, release, submit
from readback.sandbox import kernels
from readback.student import exchange
from tests.support.courses import open_gradebook

OURS = [
    *(collect.Collect, export.Export, feedback.ReleaseFeedback, names.EscapeNames, submit.Submit),
    *(exporters._ForCourse, LatePolicy, SaveCellsKeepingMarks, DropAnswers, InsertStubs),
    *(kernels.Kernel, kernels._Manager, release.ReleaseAssignment),
    *(exchange.FetchAssignment, exchange.SendHandIn, exchange.FetchFeedback, exchange.List),
]
ADDED = {
    *((kernels.Kernel, name) for name in ("run", "announce", "lent", "watch")),
    (collect.Collect, "uncollected"),
    (collect.Collect, "from_accounts"),
}


@pytest.mark.parametrize("kind", OURS, ids=lambda kind: kind.__name__)
def test_we_override_public_names_that_exist_and_no_private_one(kind):
    methods = [n for n, v in vars(kind).items() if callable(v) or isinstance(v, property)]
    for name in (n for n in methods if not n.startswith("__") and (kind, n) not in ADDED):
        assert hasattr(kind.__base__, name) != name.startswith("_"), name


@pytest.mark.slow
def test_our_new_gradebook_is_the_one_that_nbgrader_would_make(course, tmp_path):
    def contents(path):
        with closing(sqlite3.connect(path)) as db:
            tables = db.execute("SELECT sql FROM sqlite_master WHERE tbl_name != 'alembic_version'")
            return {*tables}, [*db.execute("SELECT * FROM alembic_version")]

    (course / "gradebook.db").unlink(missing_ok=True)
    open_gradebook(course).close()
    Gradebook(f"sqlite:///{tmp_path / 'stock.db'}").close()
    assert contents(course / "gradebook.db") == contents(tmp_path / "stock.db")
