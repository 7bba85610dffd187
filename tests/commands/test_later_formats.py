"""A file from a later Readback gets a message that names it, and is left as it is."""

import pytest

from readback.errors import Problem
from readback.hub import kubernetes
from readback.hub.layout import read_hub
from readback.learner import gathering, saved, workfolder


@pytest.mark.parametrize(
    ("name", "text", "use"),
    [
        (".readback.json", '{"format": 99, "copied": {}}', workfolder.prepare),
        (
            "harness.py",
            "# readback harness, format 99, abc\n",
            lambda folder: gathering.gather(folder, folder / "harness.py"),
        ),
        ("chat.json", '{"version": 99}', lambda folder: saved.load(folder / "chat.json")),
        ("private/hub.json", '{"format": 99}', read_hub),
        (kubernetes.RECORD, '{"format": 99}', kubernetes.write),
    ],
    ids=["ledger", "harness", "chat", "hub", "cluster"],
)
def test_a_later_format_is_named_and_left(tmp_path, name, text, use):
    workfolder.prepare(tmp_path)
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_text(text)
    with pytest.raises(Problem, match=r"has version 99.*Upgrade Readback") as refusal:
        use(tmp_path)
    assert str(path) in str(refusal.value)
    assert path.read_text() == text
