"""Cases of which the quick suite takes a few. The rest are slow, so CI still runs them."""

import pytest


def slow_unless(quick):
    return () if quick else pytest.mark.slow


def sampled(names, *quick):
    """A parameter for each name."""
    assert set(quick) <= set(names), f"no such case: {set(quick) - set(names)}"
    return [pytest.param(name, marks=slow_unless(name in quick)) for name in names]
