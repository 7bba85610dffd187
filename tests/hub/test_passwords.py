"""Which accounts get a new password. The machine's own are never looked at."""

import pytest

from readback.errors import Problem
from readback.gradebook.people import Person
from readback.hub.layout import Hub

accounts = pytest.importorskip("readback.hub.accounts", reason="needs Unix")


def test_a_locked_account_stays_locked(tmp_path, monkeypatch):
    (shadow := tmp_path / "shadow").write_text("ada:!$y$made-up:1\nbo:$y$made-up:1\ncy:!:1\n")
    hub, changed = Hub(tmp_path, people={each: Person(each) for each in ("ada", "bo", "cy")}), []
    monkeypatch.setattr(accounts, "SHADOW", shadow)
    monkeypatch.setattr(accounts, "run", lambda *_, typed: changed.append(typed.partition(":")[0]))
    with pytest.raises(Problem, match="usermod --unlock ada"):
        accounts.give_password(hub, "ada")
    assert not hub.passwords.exists()
    accounts.give_password(hub, "bo")
    accounts.give_password(hub, "cy")
    assert changed == ["bo", "cy"]
