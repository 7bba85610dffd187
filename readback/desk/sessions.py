"""On a Hub, the staff's server soon shuts out whoever is no longer staff."""

import asyncio
from typing import Any

from tornado import web, websocket

TRUSTED_SECONDS = 10


def follow_the_hub(identities: Any) -> None:
    """JupyterHub's own check holds for five minutes, and for ever on an open terminal or kernel."""
    if not (hub := getattr(identities, "hub_auth", None)):
        return
    hub.cache.max_age = TRUSTED_SECONDS
    identify, watching = identities.get_user, set[asyncio.Task[None]]()

    async def get_user(handler: web.RequestHandler) -> Any:
        user = await identify(handler)
        if user and isinstance(handler, websocket.WebSocketHandler):
            watching.add(task := asyncio.create_task(_watch(hub, handler, hub.get_token(handler))))
            task.add_done_callback(watching.discard)
        return user

    identities.get_user = get_user


async def _watch(hub: Any, socket: websocket.WebSocketHandler, token: str) -> None:
    while True:
        await asyncio.sleep(TRUSTED_SECONDS)
        if socket.ws_connection and socket.ws_connection.is_closing():
            return
        if not socket.ws_connection and socket._finished:  # noqa: SLF001
            return
        try:
            user = await hub.user_for_token(token, sync=False)
        except web.HTTPError:
            continue  # The Hub is restarting.
        if not (user and hub.check_scopes(hub.access_scopes, user)):
            socket.close()
