"""Who is to be on a Hub, and under which account."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from readback.errors import Problem
from readback.gradebook.identities import with_ids
from readback.gradebook.people import INSTRUCTOR, STUDENT, Person, id_problem
from readback.hub import accounts
from readback.hub.layout import Hub
from readback.naming import account_name

MAX_SOCKET_PATH = 107
KERNEL_SOCKET = len("/.run/kernel-01234567-0123-0123-0123-0123456789ab-ipc-1")


def with_people(
    hub: Hub, listed: Sequence[Person], roles: Mapping[str, str], *, use_existing: bool
) -> dict[str, Person]:
    """The Hub's people with these added. `roles` are those named on the command line, by id.

    A roster without roles makes everyone in it a student, so it never demotes staff.
    """
    people = dict(hub.people)
    has_roles = any(each.role != STUDENT for each in listed)
    for person in with_ids(listed, list(people.values())):
        earlier = people.get(account_name(person.id))
        _add(people, person if has_roles or not earlier else replace(person, role=earlier.role))
    for name, role in roles.items():
        if problem := id_problem(name):
            raise Problem(f"The name {name!r} {problem}.")
        known = people.get(account_name(name))
        named = known and name.casefold() in (known.id.casefold(), account_name(known.id))
        _add(people, replace(known, role=role) if known and named else Person(name, role=role))
    if not any(each.role == INSTRUCTOR for each in people.values()):
        raise Problem("Nobody is an instructor. Add --instructor NAME, or a role column.")
    for account in (*people, hub.grader):
        _check_account(hub, account, allowed=use_existing or account in hub.people)
    if hub.grader in people:
        raise Problem(f"{hub.grader} is the formgrader's own account. Give that person another id.")
    return people


def _add(people: dict[str, Person], person: Person) -> None:
    account = account_name(person.id)
    if account in people and people[account].id != person.id:
        raise Problem(
            f"{people[account].id} and {person.id} would share the account {account}. "
            "Give one of them another id, in a column called id."
        )
    people[account] = person


def _check_account(hub: Hub, account: str, *, allowed: bool) -> None:
    if accounts.is_ours(hub, account):
        return
    if not accounts.find(account):
        if accounts.members(account) is not None:
            raise Problem(f"{account} is the name of a Unix group. Give that person another id.")
        if len(bytes(hub.homes / account)) + KERNEL_SOCKET > MAX_SOCKET_PATH:
            raise Problem(f"{hub.homes / account} is too long for a socket. Use a shorter --dir.")
    elif account == hub.grader:
        raise Problem(f"The account {account} belongs to another Hub. Choose another --name.")
    elif not accounts.is_ordinary(account):
        raise Problem(f"{account} is a system account. Give that person another id.")
    elif not allowed:
        raise Problem(
            f"The account {account} exists already. If it is that person's, add --use-existing."
        )
