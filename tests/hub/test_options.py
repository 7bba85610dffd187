"""What `readback hub setup` makes of its options. None of this needs root."""

import json
from pathlib import Path

import pytest

from readback.cli import hosting
from readback.errors import Problem
from readback.hub.layout import Hub, read_hub, with_options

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


def test_each_server_can_have_a_host_of_its_own():
    assert with_options(ROOT, None, None, None, None).origin == "http://readback.localhost:8000"
    named = with_options(ROOT, None, None, "0.0.0.0", None, "https://Hub.example.edu:443/")
    assert with_options(ROOT, named, None, None, None).origin == "https://hub.example.edu"
    with pytest.raises(Problem, match="Add --url"):
        with_options(ROOT, None, None, "0.0.0.0", None)
    for url in ("https://192.0.2.1", "hub.example.edu", "https://example.edu/hub", "ftp://a.edu"):
        with pytest.raises(Problem, match="host name and no path"):
            with_options(ROOT, None, None, None, None, url)


def test_an_earlier_record_has_passwords_and_no_host_name(tmp_path):
    (tmp_path / "private").mkdir()
    people = {"kim": {"id": "kim", "role": "instructor"}}
    held = {"name": "cs", "ip": "127.0.0.1", "port": 8000, "people": people, "written": {}}
    (tmp_path / "private" / "hub.json").write_text(json.dumps({"format": 2, **held}))
    hub = read_hub(tmp_path)
    assert (hub.login.kind, hub.url, hub.accounts("instructor")) == ("password", "", ["kim"])
    hub.save()
    assert read_hub(tmp_path) == hub


def test_the_highest_port_leaves_room_for_the_next_four():
    (port,) = (each for each in hosting.setup.params if each.name == "port")
    assert Hub(ROOT, port=port.type.max).service == "http://127.0.0.1:65535"
