"""What a hand-in would cost. It is taken only once its sender has been told just that."""

from collections.abc import Iterator

from readback.errors import Unconfirmed
from readback.files import sha256
from readback.gradebook.late_days import late_cost
from readback.gradebook.totals import Score
from readback.handins.inbox import Offer
from readback.handins.policy import HandInPolicy
from readback.naming import some_of


def confirm(
    policy: HandInPolicy, offer: Offer, last: Score | None, is_returned: bool, key: str
) -> None:
    """`last` is the mark that the student sees for the hand-in that this one would replace."""
    costs, further = [*_lateness(policy, offer), *_losses(offer)], []
    if offer.left_out:
        further.append(f"Only {offer.notebook} is graded, and not {some_of(offer.left_out)}.")
    if len(offer.earlier) + 1 == policy.attempts(offer.receipt.assignment, offer.receipt.student):
        further.append("This is your last attempt.")
    # It leaves out `last`, or a mark that came while they read would have them asked again.
    wanted = sha256(ascii([costs, is_returned, further]).encode())[:16]
    if offer.earlier and (costs or is_returned):
        costs.append(_replacing(policy, offer, last, is_returned))
    if (costs or further) and key != wanted:
        raise Unconfirmed([*costs, *further], wanted)


def _lateness(policy: HandInPolicy, offer: Offer) -> Iterator[str]:
    new, arranged = offer.receipt, policy.arranged
    due = arranged.due(new.assignment, new.student)
    if due and due.seconds_late(new.time):
        cost = late_cost(arranged, new.assignment, new.student, new.time)
        yield "Your deadline has passed, so this hand-in is late."
        if cost.late_days:
            yield f"It spends {cost.late_days} of your {arranged.late_days(new.student)} late days."
        if cost.percent != 0:
            share = (
                "may lose points"
                if cost.percent is None
                else f"loses {cost.percent:g}% of its points"
            )
            yield f"It {share}."


def _losses(offer: Offer) -> Iterator[str]:
    if lost := offer.losses:
        if lost.answers:
            yield f"Answers that you handed in before are missing: {some_of(lost.answers)}."
        if lost.checks:
            yield f"Checks that passed in your last hand-in now fail: {some_of(lost.checks)}."
        if lost.predictions:
            yield f"It lacks {lost.predictions} of the predictions in your last hand-in."


def _replacing(policy: HandInPolicy, offer: Offer, last: Score | None, is_returned: bool) -> str:
    new = offer.receipt
    due, facts = policy.arranged.due(new.assignment, new.student), []
    if due and due.seconds_late(new.time) and not due.seconds_late(offer.earlier[-1].time):
        facts.append("was on time")
    if is_returned:
        facts.append("has been returned")
    if last:
        facts.append(f"has {round(last.points, 2):g} of {last.out_of:g} points")
    which = f", which {' and '.join(facts)}" if facts else ""
    return f"It replaces your last hand-in{which}. The new one counts, even if its mark is lower."
