"""Who is to be on a Hub, and under which account."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from readback.errors import Problem
from readback.gradebook.identities import with_ids
from readback.gradebook.people import ASSISTANT, INSTRUCTOR, STUDENT, Person, id_problem
from readback.hub import accounts, class_list
from readback.hub.layout import Hub
from readback.hub.logins import PASSWORD, is_unknown_to
from readback.naming import account_name, listing

REMOVED = "removed"
"""The role of former staff. They stay in the record, so that their account stays theirs."""
MAX_SOCKET_PATH = 107
KERNEL_SOCKET = len("/.run/kernel-01234567-0123-0123-0123-0123456789ab-ipc-1")


def roles_given(names: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """A role for each name, from the names that were given each role."""
    roles: dict[str, str] = {}
    for role, some in names.items():
        for name in some:
            if roles.setdefault(name, role) != role:
                raise Problem(f"{name} is given two roles. Choose one.")
    return roles


def with_people(
    hub: Hub, listed: Sequence[Person], roles: Mapping[str, str], *, use_existing: bool
) -> dict[str, Person]:
    """The Hub's people with these added. `roles` are those named on the command line, by id.

    A roster without roles makes everyone in it a student, so it never demotes staff. No roster
    brings back somebody who was removed.
    """
    people = dict(hub.people)
    has_roles = any(each.role != STUDENT for each in listed)
    for person in with_ids(listed, list(people.values())):
        earlier = people.get(account_name(person.id))
        if earlier and (earlier.role == REMOVED or not has_roles):
            person = replace(person, role=earlier.role)
        if earlier and earlier.role != STUDENT and not person.email:  # They may log in by it.
            person = replace(person, email=earlier.email)
        _add(people, person)
    for name, role in roles.items():
        if problem := id_problem(name):
            raise Problem(f"The name {name!r} {problem}.")
        known = named(people, name) or _given_address(people, name, role)
        if not known and (owner := next(iter(_at_address(people, name)), None)):
            raise Problem(
                f"{name} is the address of the student {owner.id}. If you mean them, give their id."
            )
        if role == REMOVED and not (known and known.role != STUDENT):
            raise Problem(f"{name} is not on the staff. A student is dropped at the desk.")
        _add(people, replace(known or Person(name), role=role))
    if not any(each.role == INSTRUCTOR for each in people.values()):
        raise Problem("Nobody is an instructor. Add --instructor NAME, or a role column.")
    if all(is_unknown_to(hub.login, p) for p in people.values() if p.role == INSTRUCTOR):
        raise Problem(
            "People are found by email address, and no instructor has one. Give it, as in "
            "--instructor kim@example.edu for kim, or give a roster with their id, email and role."
        )
    for account in (*people, hub.grader):
        # With no passwords, an account is made late, and a namesake's may have come first.
        made = hub.login.kind == PASSWORD or accounts.is_member(hub, account)
        check_account(hub, account, allowed=use_existing or (made and account in hub.people))
    if hub.grader in people:
        raise Problem(f"{hub.grader} is the formgrader's own account. Give that person another id.")
    return people


def named(people: Mapping[str, Person], name: str) -> Person | None:
    """By id or account. Staff also by address: a student's is one that assistants can edit."""
    typed, known = name.casefold(), people.get(account_name(name))
    if known and typed in (known.id.casefold(), account_name(known.id)):
        return known
    return next((each for each in _at_address(people, name) if each.role != STUDENT), None)


def _at_address(people: Mapping[str, Person], address: str) -> list[Person]:
    return [e for e in people.values() if e.email and e.email.casefold() == address.casefold()]


def _given_address(people: Mapping[str, Person], name: str, role: str) -> Person | None:
    """`--ta sam@example.edu` gives that address to the assistant sam, if he has none."""
    known = people.get(account_name(name))
    if not known or known.email or known.role != role or role == STUDENT:
        return None
    return replace(known, email=name) if name.lower().startswith(f"{known.id.lower()}@") else None


def with_password(hub: Hub, name: str) -> str:
    """The account of somebody whose password this Hub keeps."""
    if hub.login.kind != PASSWORD:
        raise Problem("This Hub has no passwords: people log in through their institution.")
    if not (person := named(hub.people, name)):
        raise Problem(
            f"Nobody on this Hub has the id {name!r}. If that id was enrolled at the desk, "
            "`readback hub setup` makes its account, with a password."
        )
    if not accounts.is_ours(hub, account := account_name(person.id)):
        raise Problem(f"This Hub did not make the account {account}. Use `passwd {account}`.")
    return account


def in_the_gradebook(hub: Hub) -> list[Person]:
    if not (accounts.find(hub.grader) and (hub.course / "submitted").exists()):
        return []
    asked = accounts.attempt(*class_list.COMMAND, account=hub.grader, cwd=hub.course, typed="\n")
    return class_list.students_in(asked.stdout)


def place_students(
    hub: Hub, students: Sequence[Person], *, use_existing: bool = False
) -> tuple[dict[str, Person], dict[str, str]]:
    """The gradebook's students by account, and by id why any of them can have none.

    Assistants can edit the gradebook, so nothing in it may lead to somebody else's account.
    """
    placed, refused = {}, {}
    wanted = Counter(account_name(each.id) for each in students)
    for student in students:
        known = hub.people.get(account := account_name(student.id))
        if known and known.id.casefold() == student.id.casefold():
            if known.role == STUDENT:
                placed[account] = replace(student, id=known.id, section=known.section)
        elif known or wanted[account] > 1 or account == hub.grader:
            refused[student.id] = f"The account {account} would be shared. Give them another id."
        else:
            try:
                check_account(hub, account, allowed=use_existing)
                placed[account] = student
            except Problem as problem:
                refused[student.id] = str(problem)
    return placed, refused


def admitted(hub: Hub, students: Sequence[Person]) -> dict[str, Person]:
    """Who may log in, by account: the record's staff, and these students of the gradebook."""
    staff = {name: p for name, p in hub.people.items() if p.role in (INSTRUCTOR, ASSISTANT)}
    return place_students(hub, students)[0] | staff


def needs_account(hub: Hub, account: str) -> bool:
    """Whether it must exist before its owner comes.

    A restored home needs its owner at once, or a new account could get the number that owns it.
    """
    has_password = hub.login.kind == PASSWORD and hub.people[account].role != REMOVED
    return has_password or (hub.homes / account).exists()


def obstacles(hub: Hub, students: Sequence[Person]) -> list[str]:
    """What still keeps any of these students, or of the staff, from logging in."""
    people, refused = admitted(hub, students), place_students(hub, students)[1]
    lines = [f"{student} cannot log in. {reason}" for student, reason in refused.items()]
    unknown = [each.id for each in people.values() if is_unknown_to(hub.login, each)]
    lines += listing("These cannot log in until a roster gives their email address", unknown)
    waiting = [each.id for account, each in people.items() if not accounts.find(account)]
    if waiting and hub.login.kind == PASSWORD:
        lines.append(
            f"{listing('These have no password yet', waiting)[0]} On the Hub's machine, run "
            f"`sudo readback hub setup --dir {hub.root}`. Then send each their line of "
            f"{hub.passwords}."
        )
    return lines


def _add(people: dict[str, Person], person: Person) -> None:
    account = account_name(person.id)
    if account in people and people[account].id != person.id:
        raise Problem(
            f"{people[account].id} and {person.id} would share the account {account}. "
            "Give one of them another id, in a column called id."
        )
    people[account] = person


def check_account(hub: Hub, account: str, *, allowed: bool) -> None:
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
