"""A shop as an argument of a case."""

from lab.chapters.ch10_tools.shop import Order, Shop
from lab.checking import Live, Trace


def shop_with(orders: dict[str, Order]) -> Live:
    """A new shop for each case. It is seen as its `log` and its `refunds`."""
    return Live(
        lambda: Shop(orders), lambda shop: {"log": shop.log, "refunds": shop.refunds}, _fits
    )


def _fits(seen: Trace) -> bool:
    logged = all(len(row) == 3 and isinstance(row[2], str) for row in seen["log"])
    return logged and all(isinstance(row, list) and len(row) == 2 for row in seen["refunds"])
