"""The ways in which `handle` goes wrong, each recognised by what it does."""

from lab.chapters.ch09_server_history.visits import SYSTEM, Seen
from lab.checking import Signs, pairs

SIGNS = Signs[Seen]()


def _raised(seen: Seen, words: str) -> bool:
    return bool(seen.error) and words in f"{seen.error['type']}: {seen.error['message']}"


def _answered(seen: Seen) -> bool:
    return seen.visit.status == 200 and bool(seen.calls) and not seen.error


@SIGNS.of(
    "store-insides",
    "You use something that not every store has.",
    "The checks pass in a store of their own. It has `create`, `read`, `append` and `delete`, "
    "and none of your class's attributes.",
)
def _store_insides(seen: Seen) -> bool:
    return _raised(seen, "'ScriptedStore' object has no attribute")


@SIGNS.of(
    "arguments-swapped",
    "The store is given the id where the owner belongs.",
    "In every method the owner comes first: `store.read(user, chat_id)`.",
)
def _arguments_swapped(seen: Seen) -> bool:
    return any(each["owner"] == seen.visit.chat_id for each in seen.asked)


@SIGNS.of(
    "claimed-user",
    "The web request is allowed to say who sent it.",
    "A client can write any name there. Only the argument `user` comes from the login, so that "
    "is the owner to give to the store.",
)
def _claimed_user(seen: Seen) -> bool:
    claimed = seen.visit.request.get("user")
    return bool(claimed) and any(each["owner"] == claimed for each in seen.asked)


@SIGNS.of(
    "client-trusted",
    "The client's messages, role or system text are believed.",
    "That lets a user speak for the assistant, or for the app. Take only `text` and `chat_id` "
    "from the web request. The transcript comes from the store, and your code sets the role.",
)
def _client_trusted(seen: Seen) -> bool:
    request = seen.visit.request
    forged = [*pairs(request.get("messages", [])), (request.get("role"), request.get("text"))]
    system = "system" in request and any(request["system"] in c["system"] for c in seen.calls)
    return system or any(pair in forged for pair in [*seen.sent, *pairs(seen.stored)])


@SIGNS.of(
    "bad-text",
    "A web request with no usable text does not get status 400.",
    "`text` may be missing, blank, or not a string at all. `request.get` copes with the first, "
    "`strip` shows up the second, and `isinstance`, tried before `strip`, the third.",
)
def _bad_text(seen: Seen) -> bool:
    return seen.visit.status == 400 and seen.status != 400


@SIGNS.of(
    "created-early",
    "A chat is created for a web request that is then refused.",
    "Nobody is told its id, so it stays in the store for ever. Look at the text first.",
)
def _created_early(seen: Seen) -> bool:
    return seen.visit.status == 400 and bool(seen.done("create"))


@SIGNS.of(
    "id-ignored",
    "A new chat is started although the web request names one.",
    "Call `create` only when there is no id. With an id, carry on that chat, or answer 404 if "
    "the store refuses it.",
)
def _id_ignored(seen: Seen) -> bool:
    return not seen.visit.is_new and bool(seen.done("create"))


@SIGNS.of(
    "no-owner-check",
    "The model is called for a chat that is not this user's.",
    "The store's `read` is the owner check. Make it before the call, and if it raises "
    "`KeyError`, return status 404 at once.",
)
def _no_owner_check(seen: Seen) -> bool:
    return seen.visit.status == 404 and bool(seen.calls)


@SIGNS.of(
    "no-404",
    "The store's refusal does not become status 404.",
    "Put the `read` inside `try`, and under `except KeyError` return the response for it.",
)
def _no_404(seen: Seen) -> bool:
    return seen.visit.status == 404 and seen.status != 404


@SIGNS.of(
    "error-swallowed",
    "The model's error does not reach the caller.",
    "A timeout is neither a reply nor a missing chat. Catch only the store's `KeyError`.",
)
def _error_swallowed(seen: Seen) -> bool:
    return seen.visit.status is None and bool(seen.calls) and not seen.response_is_right


@SIGNS.of(
    "half-turn",
    "A failed call leaves something in the store.",
    "When the user tries again, the question will be there twice. Store nothing until the "
    "model has answered.",
)
def _half_turn(seen: Seen) -> bool:
    return seen.visit.status is None and bool(seen.stored)


@SIGNS.of(
    "no-new-chat",
    "A web request without an id does not start a chat.",
    '`request.get("chat_id")` is `None` both when the key is missing and when it holds `None`. '
    "In that case, get an id from `store.create`.",
)
def _no_new_chat(seen: Seen) -> bool:
    stopped = not seen.error or _raised(seen, "KeyError: 'chat_id'") or _raised(seen, "Error: None")
    return seen.visit.is_new and seen.visit.status == 200 and not seen.done("create") and stopped


@SIGNS.of(
    "question-not-sent",
    "The new question is not in the request to the model.",
    "The store has only the earlier turns. Send those, followed by the new user message.",
)
def _question_not_sent(seen: Seen) -> bool:
    only_earlier = bool(seen.calls) and seen.sent == pairs(list(seen.visit.earlier))
    return only_earlier or _raised(seen, "messages is empty")


@SIGNS.of(
    "text-altered",
    "The user's text does not reach the model as it was typed.",
    "Use `strip` only to find out whether it is blank. Send and store the original, as one "
    "user message.",
)
def _text_altered(seen: Seen) -> bool:
    return bool(seen.sent) and seen.question not in seen.sent


@SIGNS.of(
    "one-list",
    "The model is sent messages that are not in this chat.",
    "A list that outlives one call of `handle` is shared by everyone who uses the server. Keep "
    "nothing of your own: read the chat from the store every time.",
)
def _one_list(seen: Seen) -> bool:
    return any(pair not in pairs(seen.due_request) for pair in seen.sent)


@SIGNS.of(
    "history-not-sent",
    "Earlier messages of the chat are not sent to the model.",
    "An id means nothing to a model. Send everything that `store.read` returns, and then the "
    "new question.",
)
def _history_not_sent(seen: Seen) -> bool:
    return bool(seen.sent) and len(seen.sent) < len(seen.due_request)


@SIGNS.of(
    "called-twice",
    "The model is called more than once for one web request.",
    "Each call is billed. Call it once and keep the reply in a variable.",
)
def _called_twice(seen: Seen) -> bool:
    return len(seen.calls) > 1


@SIGNS.of(
    "other-system",
    "The system text is not `SYSTEM`.",
    "Pass `SYSTEM`, as it is, as the first argument of the call.",
)
def _other_system(seen: Seen) -> bool:
    return any(call["system"] != SYSTEM for call in seen.calls)


@SIGNS.of(
    "not-a-message",
    "Something that is not a message goes into the store.",
    "`append` takes one whole message, with its role: not its text, and not a list of them.",
)
def _not_a_message(seen: Seen) -> bool:
    return None in pairs(seen.stored)


@SIGNS.of(
    "nothing-stored",
    "The turn never reaches the store.",
    "`read` gives you a copy, so adding to that list changes nothing. Call `store.append` for "
    "the question and again for the reply.",
)
def _nothing_stored(seen: Seen) -> bool:
    return _answered(seen) and not seen.stored


@SIGNS.of(
    "reply-not-stored",
    "The model's reply is not stored.",
    "The user sees it, but the next request to the model will have only the user's side. "
    "Append the message that the model returned, after the question.",
)
def _reply_not_stored(seen: Seen) -> bool:
    return _answered(seen) and ("assistant", seen.visit.reply) not in pairs(seen.stored)


@SIGNS.of(
    "question-not-stored",
    "The user's question is not stored.",
    "The chat is left with an answer to nothing. Append the question, as typed, before the reply.",
)
def _question_not_stored(seen: Seen) -> bool:
    return _answered(seen) and seen.question not in pairs(seen.stored)


@SIGNS.of(
    "stored-again",
    "More than the new turn is appended.",
    "The earlier messages are in the store already. Append two: the question and the reply.",
)
def _stored_again(seen: Seen) -> bool:
    return _answered(seen) and len(seen.stored) > 2


@SIGNS.of(
    "wrong-response",
    "The response is not the dict that the client expects.",
    "It needs `status` (the number 200), `chat_id` (the id of this chat, new or not) and "
    "`reply` (the text, not the whole message).",
)
def _wrong_response(seen: Seen) -> bool:
    return _answered(seen) and not seen.response_is_right
