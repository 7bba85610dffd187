"""The service's routes, called in this process. Each call sees the course as it is now."""

import json
import time

from readback import api
from readback.errors import Unconfirmed
from readback.handins.policy import HandInPolicy
from readback.service.call import Call
from readback.service.callers import Caller
from readback.service.grading import Queue
from readback.service.routes import ROUTES
from readback.service.state import Service
from tests.support.notebooks import ONE


class Served:
    """`replies` has all that any student was sent."""

    def __init__(self, root):
        self.root, self.service, self.replies = root, Service(root), []

    @property
    def policy(self):
        return HandInPolicy(api.Course(self.root))

    def __call__(self, who, route, body=None, chapter=ONE, **query):
        sent = body if isinstance(body, bytes) else json.dumps(body).encode()
        call = Call(self.service, self.policy, Caller(who, who != "kim"), chapter, sent, query)
        self.replies.append(reply := ROUTES["GET" if body is None else "POST", route](call))
        return reply

    def hand_in(self, who, work, **query):
        """What they were asked to agree to. They do."""
        try:
            self(who, "handin", work, **query)
        except Unconfirmed as question:
            self(who, "handin", work, key=question.key, **query)
            return " ".join(question.costs)
        return ""

    def grade(self):
        self.service.sittings.look_after(self.policy)
        while self.service.inbox.waiting():
            Queue(self.root).grade_some()

    def page(self, who):
        """Once it has nothing more to wait for."""
        self.service.inbox._handouts = (-1e9, {})
        for _ in range(1200):
            if (page := self(who, "page"))["again"] > 1:
                return page
            time.sleep(0.05)
        raise AssertionError(page)

    def card(self, who, chapter=ONE):
        return next(each for each in self.page(who)["chapters"] if each["id"] == chapter)

    def mark(self, who, chapter=ONE):
        card = self.card(who, chapter)
        return card["state"], card["score"] and round(card["score"]["points"], 2)
