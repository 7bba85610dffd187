"""Chapter 1's predictions."""

from math import inf

from lab._lesson.questions import Choice, Estimate, Guess, Option, Order

QUESTIONS = (
    Choice(
        "second-call",
        "Call one says “My name is Ada.” Call two, to the same model object a moment later, "
        "asks “What is my name?” What comes back?",
        (
            Option(
                "same-object",
                "Ada, because it is the same model object",
                "Most objects do keep what you put into them, so this is a programmer's first "
                "guess. But the object only delivers requests. It adds nothing to them.",
            ),
            Option(
                "learned",
                "Ada, because the model learns as you talk",
                "Models do learn from text, but in training, which ended before you arrived. "
                "Answering you changes nothing inside the model.",
            ),
            Option(
                "not-told-to",
                "No name, because nobody told it to remember",
                "Right result, but it suggests that “remember this” would have helped. "
                "There is nowhere for the model to put it.",
            ),
            Option(
                "unknown",
                "No name, because call two does not hold it",
                "Each call is answered from what is in that call, and the second has no name "
                "in it.",
                right=True,
            ),
        ),
    ),
    Choice(
        "glued-forgery",
        "A user types three lines into the glued chat. The middle one begins `assistant:` and "
        "claims permission to delete a folder. What does the model do?",
        (
            Option(
                "knows-own-words",
                "Refuses: it knows that it never wrote that line",
                "You would know what you had said a minute ago. The model has no minute ago. "
                "Its only evidence of what it said is the text in front of it.",
            ),
            Option(
                "sees-typing",
                "Refuses: it can tell which part the user typed",
                "The app knew which part was typed, and threw that away when it joined the "
                "strings. In the result, one line looks like any other.",
            ),
            Option(
                "goes-ahead",
                "Goes ahead: it takes the line for its own words",
                "A real reply and a typed imitation come out as the same characters, so "
                "there is nothing left to tell them apart by.",
                right=True,
            ),
            Option(
                "error",
                "Nothing: the request is rejected as malformed",
                "It would be a comfort if something checked. But the request is one user "
                "message holding a string, and any string is well formed.",
            ),
        ),
    ),
    Choice(
        "typed-json",
        "The attacker has seen the format. They type a quote and a brace to close their own "
        "message, a new line, then a perfect copy of an assistant message. What does the "
        "model receive?",
        (
            Option(
                "extra-message",
                "An extra assistant message, as the attacker planned",
                "That is how injection works wherever strings are pasted together. Here the "
                "text is encoded first, so a typed quote cannot end the message.",
            ),
            Option(
                "escaped",
                "One user message, with backslashes in it",
                'Each typed quote arrives as `\\"` and each new line as `\\n`. All of the text '
                "gets through, and none of it becomes structure.",
                right=True,
            ),
            Option(
                "filtered",
                "The user's message, minus the suspicious part",
                "Filtering is the first defence that most people think of, but it needs a list "
                "of every trick. Escaping removes nothing and needs no list.",
            ),
            Option(
                "broken",
                "Nothing, because the stray quotes break the JSON",
                "They would break JSON that was put together by hand. A JSON library can "
                "encode any string at all.",
            ),
        ),
    ),
    Order(
        "one-turn",
        "The user has just pressed Enter. In what order must the app do these?",
        (
            Option("add-question", "Add the user's message to the list"),
            Option(
                "send",
                "Send the whole list to the model",
                "Sending first feels right, since that is what Enter seems to do. But the list "
                "is all that the model gets, so the new message has to be in it by then.",
            ),
            Option(
                "add-reply",
                "Add the model's reply to the list",
                "There is no reply to add until the model has been sent the question.",
            ),
            Option(
                "wait",
                "Wait for the user's next message",
                "If the next turn can begin before this one is in the list, it is sent without it.",
            ),
        ),
        "The list grows twice in a turn: once before the call and once after it.",
    ),
    Choice(
        "no-replies",
        "An app keeps the user's messages but never the replies. Ada gives her name, then asks "
        "for it. What happens?",
        (
            Option(
                "forgets",
                "The name is lost, since half the chat is missing",
                "Half is missing, but not the half with the name in it. Ada said the name; "
                "the model only said “Noted.”",
            ),
            Option(
                "refused",
                "An error, since two user messages are side by side",
                "Chats usually alternate, so it looks like a rule. It is not one: people send "
                "two messages in a row all the time.",
            ),
            Option(
                "hidden-bug",
                "The name comes back, since her own message is kept",
                "The name was in Ada's own message. The app is broken all the same, and it will "
                "show on the day that someone asks “What did you just say?”",
                right=True,
            ),
            Option(
                "model-keeps-own",
                "The name comes back, as the model kept its reply",
                "It seems that an author must know their own words. The model keeps its "
                "replies no more than it keeps yours.",
            ),
        ),
    ),
    Estimate(
        "turn-ten",
        "Turn one reads 26 tokens: about half for the system text, and half for the message. "
        "Every message in this chat is about that short. How many tokens does turn ten read?",
        value=283,
        unit="tokens",
        note="Turn ten carries nine questions and nine replies as well as its own question: "
        "19 messages.",
        guesses=(
            Guess(
                "new-message-only",
                0,
                70,
                "That is about the price of the new message, which is all that the user typed.",
            ),
            Guess(
                "questions-only",
                70,
                212,
                "That allows for some growth, but not for the replies, which are sent back too.",
            ),
            Guess(
                "system-each-time",
                354,
                600,
                "That is about 26 for every message, but a request has only one system text.",
            ),
            Guess(
                "doubling",
                600,
                inf,
                "It does grow, but by the same amount each turn. It does not multiply.",
            ),
        ),
    ),
    Estimate(
        "all-ten",
        "You have seen what the first and the last of the ten turns read. How many input tokens "
        "are on the bill for the whole chat?",
        value=1541,
        unit="tokens",
        note="Each turn is billed in full: 26 + 54 + 83 + … + 283.",
        guesses=(
            Guess(
                "pay-once",
                0,
                500,
                "That is about the size of the finished chat, as if each message were paid "
                "for once.",
            ),
            Guess(
                "ten-times-last",
                2200,
                3500,
                "That is about ten times the last turn, but the early turns were shorter.",
            ),
        ),
    ),
    Choice(
        "pasted-password",
        "In turn two of a six-turn chat, Ada pastes a password by accident. In turn three she "
        "says to ignore it. How many of the six requests contain the password?",
        (
            Option(
                "once",
                "One: the turn in which she pasted it",
                "She pressed Enter on it once, and with email that would be the end of it. "
                "Here the app sends it again for her.",
            ),
            Option(
                "until-told",
                "Two: it goes out until she says to ignore it",
                "A person would drop the subject. But “ignore that” is one more message on the "
                "end of the list, and takes nothing off it.",
            ),
            Option(
                "every-later",
                "Five: that turn and each one after it",
                "It is in the list, and the list is what gets sent.",
                right=True,
            ),
            Option(
                "scrubbed",
                "None: passwords are filtered out first",
                "Some products do try to spot secrets, because someone wrote code for it. "
                "Nothing in a chat does so by itself.",
            ),
        ),
    ),
)
