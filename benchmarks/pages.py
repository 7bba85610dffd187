"""Course pages that stay open. Each asks the service again when its last reply said to.

They run in a process of their own, so that they take no turn from the hand-ins that are timed.
"""

import asyncio
import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Any

from tornado.httpclient import AsyncHTTPClient

OPENED_WITHIN = 30


@contextmanager
def open_pages(address: str, tokens: list[str]) -> Iterator[Callable[[], list[float]]]:
    """Yields once all are open. The function closes them, and gives each reply's seconds."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(address, tokens, theirs), daemon=True)
    process.start()

    def close() -> list[float]:
        ours.send("close")
        return list(ours.recv())

    try:
        time.sleep(2 * OPENED_WITHIN if tokens else 0)
        yield close
    finally:
        process.kill()


def _run(address: str, tokens: list[str], pipe: Any) -> None:
    waits: list[float] = []

    async def page(token: str) -> None:
        await asyncio.sleep(random.uniform(0, OPENED_WITHIN))
        while True:
            began, again = time.perf_counter(), 5.0
            try:
                reply = await AsyncHTTPClient(max_clients=len(tokens)).fetch(
                    f"{address}/page", headers={"Authorization": f"token {token}"}
                )
                again = json.loads(reply.body)["again"]
                waits.append(time.perf_counter() - began)
            except Exception:
                waits.append(float("inf"))
            await asyncio.sleep(again * random.uniform(0.9, 1.1))

    async def until_closed() -> None:
        pages = [asyncio.create_task(page(token)) for token in tokens]
        await asyncio.to_thread(pipe.recv)
        pipe.send(waits)
        for each in pages:
            each.cancel()

    asyncio.run(until_closed())
