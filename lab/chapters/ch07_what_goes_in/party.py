"""Ada plans her dinner with a grocer's assistant: the chat that the experiments share."""

from collections.abc import Callable, Iterable

from lab._model.messages import Message, say, user
from lab._model.scripted import Model

SYSTEM = "You are a helpful assistant."
SUMMARY_LABEL = "Summary of the earlier chat: "

PLANS = (
    "Grace is allergic to nuts.",
    "We are six guests.",
    "The whole order is to be delivered on Friday, to the side door.",
    "For the wine we have settled on the white Burgundy.",
    "Soup to start.",
    "Then a fish pie, with peas.",
    "Alan is walking.",
    "The big tin may be in the shed.",
    "It was not in the shed.",
    "The cat has been sleeping in the big tin.",
    "I shall buy a new tin.",
    "Candles, if I can find matches.",
    "The good tablecloth has a map of Peru in gravy.",
    "A vase will cover Peru.",
    "So I need flowers.",
    "Not lilies, because of the cat.",
    "Alan now says that he may cycle.",
    "No speeches.",
    "Cheese, I suppose.",
    "I have borrowed a sixth chair.",
    "It wobbles.",
    "The taxis come at midnight.",
    "Alan can have the wobbly chair.",
    "I think that is everything.",
)
PINS = PLANS[:2]

# Each question, with the turn in which Ada gave its answer.
QUIZ = {
    "Who has an allergy?": 1,
    "How many are coming?": 2,
    "Which door is the delivery for?": 3,
    "What did we decide about the wine?": 4,
    "When are the taxis?": 22,
}


def turns(texts: Iterable[str]) -> list[Message]:
    """A finished turn for each text."""
    return [message for text in texts for message in (user(text), say("Noted."))]


class Product:
    """An assistant “with memory”."""

    def __init__(
        self, model: Model, build_context: Callable[..., tuple[str, list[Message]]]
    ) -> None:
        self.model, self.build_context = model, build_context
        self.notes: list[str] = []

    def chat(self, messages: list[Message], text: str) -> None:
        messages.append(user(text))
        system, to_send = self.build_context({}, self.notes, messages, 400)
        messages.append(self.model.complete(system, to_send))
        if "allergic" in text or "guests" in text:
            self.notes.append(text)
