"""Who a login is taken for, and which account they may have. This needs no root."""

from pathlib import Path

import pytest

from readback.errors import Problem
from readback.gradebook.people import Person
from readback.hub.layout import Hub
from readback.hub.logins import LTI_CLAIM, Login, account_for, claimed, with_login

members = pytest.importorskip("readback.hub.members", reason="a Hub needs Unix accounts")
KIM = Person("made-kim", email="kim@example.edu", role="instructor")
ADA = Person("Made-Ada", email="Ada@example.edu")
LMS = {"issuer": "https://lms.example.edu", "client_id": "7"}
KEYS = {"authorize_url": "https://lms.example.edu/a", "keys_url": "https://lms.example.edu/k"}


@pytest.fixture
def hub():
    return Hub(Path("/hub"), "made-up", people={"made-kim": KIM, "made-ada": ADA})


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("oidc", {}, "also needs --issuer, --client-id"),
        (None, LMS, "--login password takes no --client-id, --issuer"),
        ("oidc", LMS | {"claim": "preferred_username"}, "change their own preferred_username"),
        ("lti", LMS | KEYS | {"claim": "name"}, "change their own name"),
        ("oidc", LMS | {"issuer": "http://localhost.example.edu"}, "must begin with https"),
        ("lti", LMS | KEYS | {"keys_url": "http://lms.example.edu/k"}, "must begin with https"),
    ],
)
def test_an_unsafe_or_unfinished_login_is_refused(kind, options, words):
    with pytest.raises(Problem, match=words):
        with_login(Login(), kind, **options)


def test_a_login_keeps_its_options_until_its_kind_changes():
    second = with_login(with_login(Login(), "lti", **LMS, **KEYS), None, context="c1")
    assert second == Login("lti", claim="custom_login", context="c1", **LMS, **KEYS)
    assert with_login(second, "password") == Login()


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_address_counts_only_if_it_is_verified(verified):
    with pytest.raises(Problem, match="has not verified"):
        claimed(Login("oidc", claim="email"), {"email": KIM.email, "email_verified": verified})


def test_a_name_must_be_a_whole_id_or_address(hub):
    assert {account_for(each, hub.people) for each in ("ada@EXAMPLE.edu", "made-ada")} == {
        "made-ada"
    }
    for near in (
        "made-ada@example.org",
        "ada",
        "\N{KELVIN SIGN}im@example.edu",
        "kim@example.edu ",
    ):
        with pytest.raises(Problem, match="not on this course's roster"):
            account_for(near, hub.people)


def test_a_shared_address_lets_no_student_in_and_locks_no_staff_out(hub):
    hub.people |= {"bo": Person("bo", email=ADA.email), "cy": Person("cy", email=KIM.email)}
    assert account_for(KIM.email, hub.people) == "made-kim"
    with pytest.raises(Problem, match="twice"):
        account_for(ADA.email, hub.people)


def test_nothing_in_the_gradebook_leads_to_another_account(hub):
    ids = ["made-kim@x", "made-ada@x", "root", "made-up-grader", "made-bo@a", "made-bo@b"]
    students = [ADA, Person("made-kim", email="mine@example.edu"), *map(Person, ids)]
    assert members.admitted(hub, students) == {"made-kim": KIM, "made-ada": ADA}
    assert list(members.place_students(hub, students)[1]) == ids


def test_no_roster_brings_back_staff_who_were_removed(hub):
    def changed(listed, roles):
        hub.people = members.with_people(hub, listed, roles, use_existing=False)
        return "made-sam" in members.admitted(hub, [Person("made-sam")])

    sam = Person("made-sam", role="assistant")
    assert changed([sam], {}) and not changed([], {"made-sam": members.REMOVED})
    assert not changed([KIM, sam], {}) and changed([], {"made-sam": "assistant"})
    with pytest.raises(Problem, match="dropped at the desk"):
        changed([], {"made-ada": members.REMOVED})
    with pytest.raises(Problem, match="Nobody is an instructor"):
        changed([], {"made-kim": members.REMOVED})


def test_those_with_no_address_are_named(hub):
    hub.login = Login("oidc", claim="email")
    assert members.obstacles(hub, [ADA, Person("made-bo"), Person("made-cy@example.edu")]) == [
        "These cannot log in until a roster gives their email address: made-bo."
    ]


def test_staff_are_given_an_address_and_keep_it_and_are_found_by_it(hub):
    def changed(listed, roles):
        hub.people = members.with_people(hub, listed, roles, use_existing=False)
        return hub.people["made-sam"]

    sam = Person("made-sam", role="assistant")
    changed([sam], {})
    for other in ({"made-sam@example.edu": "instructor"}, {"made-kim@example.org": "instructor"}):
        with pytest.raises(Problem, match="would share the account"):
            changed([], other)
    found = Person("made-sam", email="made-sam@example.edu", role="assistant")
    assert changed([], {found.email: "assistant"}) == changed([sam], {}) == found
    changed([], {found.email: "instructor", KIM.email: members.REMOVED})
    roles = {account: each.role for account, each in hub.people.items()}
    assert roles == {"made-kim": "removed", "made-ada": "student", "made-sam": "instructor"}


def test_a_students_address_or_a_second_role_makes_no_second_person(hub):
    hub.people["made-gil"] = Person("made-gil", email="g.x@example.edu")
    for role in ("assistant", "student", members.REMOVED):
        with pytest.raises(Problem, match="the address of the student made-gil"):
            members.with_people(hub, [], {"G.X@example.edu": role}, use_existing=False)
    with pytest.raises(Problem, match="made-gil is given two roles"):
        members.roles_given({"student": ["made-gil"], "assistant": ["made-sam", "made-gil"]})


def test_a_new_password_is_only_for_the_one_who_is_named(hub, monkeypatch):
    monkeypatch.setattr(members.accounts, "is_ours", lambda _, account: account == "made-ada")
    assert members.with_password(hub, "MADE-ADA") == "made-ada"
    for other in ("made-ada@example.org", "made-new"):
        with pytest.raises(Problem, match="`readback hub setup` makes its account"):
            members.with_password(hub, other)
    with pytest.raises(Problem, match="passwd made-kim"):
        members.with_password(hub, "made-kim")


def test_a_missing_claim_is_refused_with_those_that_came():
    with pytest.raises(Problem, match=r"another --claim. The claims sent: sub, upn\.$"):
        claimed(Login("oidc", claim="email"), {"upn": "a", "sub": "1", "email": None})
    login = Login("lti", claim="custom_login", context="c1")
    for custom, words in (
        ({"user": "ada"}, "custom parameters sent: user"),
        ({"login": "$Canvas.user.loginId"}, "as it was typed"),
    ):
        with pytest.raises(Problem, match=words):
            claimed(login, {f"{LTI_CLAIM}context": {"id": "c1"}, f"{LTI_CLAIM}custom": custom})
