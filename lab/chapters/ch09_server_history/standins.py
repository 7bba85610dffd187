"""A stand-in, not a real provider: it keeps lists for an app, and knows nothing of its users."""

from lab._model.messages import Message, text_of, user
from lab._model.scripted import Model


class ThreadService:
    """A stand-in for a provider's hosted threads. Each thread is a list under an id."""

    def __init__(self, model: Model, system: str) -> None:
        self.model = model
        self.system = system
        self.threads: dict[str, list[Message]] = {}
        self.opened = 0

    def open(self) -> str:
        """Start a thread, and return its id."""
        self.opened += 1
        thread_id = f"thread-{self.opened}"
        self.threads[thread_id] = []
        return thread_id

    def send(self, thread_id: str, text: str) -> str:
        """Take one turn in a thread, and return the reply's text."""
        thread = self.threads[thread_id]
        thread += [user(text)]
        thread += [self.model.complete(self.system, thread)]
        return text_of(thread[-1])

    def discard(self, thread_id: str) -> None:
        """Delete a thread."""
        del self.threads[thread_id]
