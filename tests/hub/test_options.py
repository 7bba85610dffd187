"""What `readback hub setup` makes of its options. None of this needs root."""

from pathlib import Path

import pytest

from readback.cli import hosting
from readback.errors import Problem
from readback.hub.layout import Hub, with_options

ROOT = Path("hub")


def test_a_new_hub_listens_on_loopback():
    assert with_options(ROOT, None, None, None, None).address == "http://127.0.0.1:8000"


def test_a_second_run_changes_only_what_it_is_given():
    before = Hub(ROOT, "cs-101", "::1", 8100)
    wanted = with_options(ROOT, before, None, None, 8200)
    assert (wanted.name, wanted.address) == ("cs-101", "http://[::1]:8200")
    wanted.written["jupyterhub_config.py"] = "a hash"
    assert before == Hub(ROOT, "cs-101", "::1", 8100), "the plan is the difference of the two"


@pytest.mark.parametrize(
    ("before", "name", "ip", "words"),
    [
        (Hub(ROOT, "cs-101"), "cs-102", None, "is called cs-101"),
        (None, "CS 101", None, "--name takes"),
        (None, "../cs", None, "--name takes"),
        (None, "c" * 26, None, "--name takes"),
        (None, None, "localhost", "is not an address"),
    ],
)
def test_a_bad_name_or_address_is_refused(before, name, ip, words):
    with pytest.raises(Problem, match=words):
        with_options(ROOT, before, name, ip, None)


def test_the_highest_port_leaves_room_for_the_next_four():
    (port,) = (each for each in hosting.setup.params if each.name == "port")
    assert Hub(ROOT, port=port.type.max).service == "http://127.0.0.1:65535"
