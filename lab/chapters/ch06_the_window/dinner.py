"""Ada's dinner party: the chat that the chapter's experiments share."""

from lab._model.messages import Message, say, user

PLANS = (
    "My name is Ada.",
    "Six of us on Saturday.",
    "We eat at eight.",
    "Soup to start.",
    "Then a fish pie.",
    "Alan is bringing wine.",
    "I own five chairs.",
    "Alan can have the stool.",
    "Candles, I think, if I can find any matches.",
    "The cat is to stay upstairs all evening.",
    "No speeches.",
    "Taxis at midnight.",
)

LATER = (
    "A cake recipe, please.",
    "Lovely.",
    "I must find the big tin, which may be in the shed.",
    "Napkins.",
    "That recipe again, please.",
    "I shall shop on Friday, on the way home from work.",
    "Flowers?",
    "What is my name?",
)

EMAIL = (
    "Look what Alan sent: Dear Ada, Saturday is perfect, provided that the 17:42 is running, "
    "which it was not last week, or the week before, when I had to take the replacement bus "
    "and sat for two hours beside a man with a cello. Failing that there is the 18:05, but it "
    "stops everywhere, including one place that I am sure is only a field. I could cycle, but "
    "the chain comes off every fourteen turns of the pedals, and I have to count them, which "
    "leaves no mind free for the traffic. I shall bring two bottles of the red that you liked, "
    "or possibly the red that you did not like, as the labels came off in the flood. Do tell me "
    "that I am not on the stool again. Yours ever, and in some haste, Alan. P.S. I have just "
    "looked, and the 17:42 is not running. P.P.S. Nor, it seems, is the replacement bus. "
    "I shall walk."
)


def chat_ending(question: str, *, after: int) -> list[Message]:
    """The first `after` turns of the plans, and then a question."""
    turns = [message for text in PLANS[:after] for message in (user(text), say("Noted."))]
    return [*turns, user(question)]
