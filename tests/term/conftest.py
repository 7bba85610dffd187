import pytest
from click.testing import CliRunner

from readback.cli import commands


@pytest.fixture
def typed(course, monkeypatch):
    """Types a `readback` command in the course folder, and returns what it prints."""
    monkeypatch.chdir(course)

    def type_in(*arguments, ok=True):
        done = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        assert (done.exit_code == 0) == ok, done.output
        return done.output

    return type_in
