"""One tool call in two providers' formats, written by hand from the types in their SDKs."""

from typing import Any

from lab._model.messages import tool_request, tool_result, user

_SYSTEM, _QUESTION, _FOUND = "You work in a shop.", user("Where is order A1?"), "In the van."

BODIES: dict[str, dict[str, Any]] = {
    "Anthropic": {
        "system": _SYSTEM,
        "messages": [
            _QUESTION,
            {
                "role": "assistant",
                "content": [tool_request("t1", "track_parcel", {"order_id": "A1"})],
            },
            {"role": "user", "content": [tool_result("t1", _FOUND)]},
        ],
    },
    "OpenAI": {
        "messages": [
            {"role": "developer", "content": _SYSTEM},
            _QUESTION,
            {
                "role": "assistant",
                "tool_calls": [
                    {
                        "id": "t1",
                        "type": "function",
                        "function": {"name": "track_parcel", "arguments": '{"order_id": "A1"}'},
                    }
                ],
            },
            {"role": "tool", "tool_call_id": "t1", "content": _FOUND},
        ],
    },
}
