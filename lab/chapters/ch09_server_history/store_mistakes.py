"""The ways in which `ConversationStore` goes wrong."""

from lab.checking import Mistake

ID_NOT_TEXT = Mistake(
    "id-not-text",
    "`create` does not return a string.",
    "The id is all that the caller has to find the chat by. Make a string, file the new chat "
    "under it, and `return` it.",
)
ID_REPEATED = Mistake(
    "id-repeated",
    "Two chats get the same id.",
    "Every call of `create` needs a new one, whoever the owner is. One person may have many chats.",
)
ID_REUSED = Mistake(
    "id-reused",
    "After a deletion, an id is given out for a second time.",
    "An id made from the number of chats comes round again when that number falls. Use a random "
    "id, or a counter that only goes up.",
)
ONE_LIST = Mistake(
    "one-list",
    "One chat's messages turn up in another.",
    "They share a list. Each call of `create` should make an empty list for that chat alone.",
)
NOT_KEPT = Mistake(
    "not-kept",
    "`read` does not give back what was appended.",
    "It should return a list of every message, with its role, oldest first. Check that `append` "
    "adds the message to the end of the stored list, and not to a copy such as `read` returns.",
)
LIST_EXPOSED = Mistake(
    "list-exposed",
    "`read` hands out the stored list itself.",
    "A caller who adds to it changes the chat without going through `append`. "
    "`list(...)` makes a copy.",
)
STORES_SHARED = Mistake(
    "stores-shared",
    "A new store does not refuse another store's id.",
    "A dict made directly under `class`, or outside it, is shared by every store. Make it in "
    "`__init__`, and raise `KeyError` for any id that is not in it.",
)
NO_OWNER_CHECK = Mistake(
    "no-owner-check",
    "Somebody else's chat is not refused.",
    "Having the id is not enough. `read`, `append` and `delete` must each compare `owner` with "
    "the owner of that very chat, and raise `KeyError` if they differ.",
)
UNKNOWN_ACCEPTED = Mistake(
    "unknown-accepted",
    "An id that was never given out is not refused.",
    "Only `create` makes a chat. For an unknown id, the other three methods raise `KeyError`. "
    "They do not return quietly, or start a chat.",
)
WRONG_ERROR = Mistake(
    "wrong-error",
    "The error is not a `KeyError`.",
    "Every refusal has to look the same, so that the caller has one error to catch and a "
    "stranger cannot tell which ids exist. Use `raise KeyError(chat_id)`.",
)
ERRORS_DIFFER = Mistake(
    "errors-differ",
    "The error tells a stranger whether the chat exists.",
    "If “not yours” reads differently from “no such chat”, Mallory can try ids until she finds "
    "a real one. Use `raise KeyError(chat_id)` for both.",
)
CHECKED_LATE = Mistake(
    "checked-late",
    "A call is refused, but changes the chat all the same.",
    "Raising an error undoes nothing. Check the owner first, and only then add or remove.",
)
STILL_READABLE = Mistake(
    "still-readable",
    "A deleted chat is not refused.",
    "After `delete`, its id should raise `KeyError` like one that never existed. Emptying the "
    "list, or marking the chat as deleted, is not enough by itself. Take it out of the store.",
)
DELETES_TOO_MUCH = Mistake(
    "deletes-too-much",
    "Deleting one chat harms another.",
    "Remove only the chat with that id. All the others stay, the same owner's included.",
)
