"""How a running Hub follows its record: JupyterHub's own database, and no process or account."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from readback.gradebook.people import Person
from readback.hub.layout import Hub
from readback.hub.logins import STAFF_SECONDS, Login

Access = pytest.importorskip("readback.hub.access", reason="a Hub needs Unix accounts").Access
SAM = Person("made-sam", role="assistant")


@pytest.fixture
def gradebook(monkeypatch):
    async def ask(_):
        return json.dumps({"students": [vars(each) for each in students]})

    students = []
    monkeypatch.setattr(Access, "_ask", ask)
    monkeypatch.setattr(Access, "_publish", lambda _: None)
    return students


@pytest.fixture
def hub(tmp_path, gradebook):
    (hub := Hub(tmp_path, "made-up", people={SAM.id: SAM})).private.mkdir()
    return hub


def follow(access, hub, app=None):
    async def one_round():
        await access.refresh()
        if app:
            await access._apply(app)

    hub.save()
    with ThreadPoolExecutor() as pool:  # This thread may have a loop already.
        pool.submit(asyncio.run, one_round()).result()


def test_staff_lapse_hours_after_they_last_came_from_the_lms(hub):
    hub.login = Login("lti")
    access = Access(hub, ())
    assert not access.role(SAM.id)
    access.launched[SAM.id] = time.time() - STAFF_SECONDS + 60
    assert access.role(SAM.id) == "assistant"
    access.launched[SAM.id] -= 60
    assert not access.role(SAM.id)


def test_another_provider_waits_for_a_restart_and_a_context_does_not(hub):
    hub.login = Login("lti", "https://lms.example.edu", claim="custom_login")
    access = Access(replace(hub), ())
    hub.login = given = replace(hub.login, context="c1")
    follow(access, hub)
    assert access.login == given
    for hub.login in (Login(), replace(given, kind="oidc"), replace(given, issuer="https://b")):
        follow(access, hub)
        assert access.login == given


@pytest.mark.parametrize("is_in_the_gradebook_yet", [False, True])
def test_staff_who_become_students_log_in_again(hub, gradebook, is_in_the_gradebook_yet):
    from jupyterhub import orm
    from jupyterhub.user import UserDict

    db = orm.new_session_factory("sqlite:///:memory:")()
    db.add(sam := orm.User(name=SAM.id))
    db.commit()
    (users := UserDict(lambda: db, {})).add(sam)
    app, access = SimpleNamespace(db=db, users=users), Access(replace(hub), ())
    cookie = sam.cookie_id
    follow(access, hub, app)
    assert [each.name for each in sam.groups] == ["made-up-staff"] and sam.cookie_id == cookie

    hub.people = {SAM.id: Person(SAM.id)}
    if is_in_the_gradebook_yet:
        gradebook.append(Person(SAM.id))
    follow(access, hub, app)
    assert cookie != (cookie := sam.cookie_id)
    gradebook[:] = [Person(SAM.id)]
    for _ in range(2):
        follow(access, hub, app)
    assert [each.name for each in sam.groups] == ["made-up-students"] and sam.cookie_id == cookie
