"""The config files that `hub setup` writes. This needs no root."""

import pytest

from readback.errors import Problem
from readback.files import sha256
from readback.gradebook.people import Person
from readback.hub.layout import Hub
from readback.hub.logins import Login

plan = pytest.importorskip("readback.hub.plan", reason="a Hub needs Unix accounts")


def set_up(hub):
    steps = list(plan._config_files(hub))
    for step in steps:
        if step.make:
            step.make()
    return [step.words for step in steps]


def test_an_earlier_config_is_updated_unless_it_was_edited(tmp_path):
    hub = Hub(tmp_path)
    assert set_up(hub) and not set_up(hub)
    latest = hub.config.read_bytes()
    hub.config.write_bytes(b"# Mine.")
    assert not set_up(hub)

    hub.written[hub.config.name] = sha256(b"# Earlier.")
    assert "has been edited" in set_up(hub)[0] and hub.config.read_bytes() == b"# Mine."
    hub.config.write_bytes(b"# Earlier.")
    assert set_up(hub) == [f"Write {hub.config}"] and hub.config.read_bytes() == latest


def test_the_plan_names_each_change_of_staff_and_of_login(tmp_path):
    def hub(login, *people):
        return Hub(tmp_path, "made-up", people={each.id: each for each in people}, login=login)

    kim, bo, sam, tim = (f"made-{each}" for each in ("kim", "bo", "sam", "tim"))
    assistants = [Person(each, role="assistant") for each in (sam, tim)]
    before = hub(Login(), Person(kim, role="instructor"), Person(bo), *assistants)
    after = hub(
        Login("oidc", client_id="hub", claim="email"),
        Person(kim, email="kim@example.edu", role="instructor"),
        Person(bo, email="bo@example.edu", role="assistant"),
        *(Person(sam), Person(tim, role="removed"), Person("made-new")),
    )
    assert list(plan._who_gets_in(after, before)) == [
        "Change the login to oidc, by the claim email",
        "Set the login's client id to hub",
        "Make made-bo <bo@example.edu> a teaching assistant",
        "Give made-kim the address kim@example.edu",
        "Make made-sam a student, and no longer staff",
        "Remove made-tim from the staff",
    ]
    assert not list(plan._who_gets_in(after, after))


def test_an_edited_start_file_that_would_bypass_the_roster_is_refused(tmp_path):
    set_up(hub := Hub(tmp_path))
    hub.start_file.write_text("# Mine.")
    with pytest.raises(Problem, match="roster must now decide"):
        set_up(hub)


def test_an_edited_config_that_would_bypass_the_service_is_refused(tmp_path):
    set_up(hub := Hub(tmp_path))
    (tmp_path / "config" / "student" / "nbgrader_config.py").write_text("# Mine.")
    with pytest.raises(Problem, match="through its service"):
        set_up(hub)
