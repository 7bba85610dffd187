"""Who gets in, and what a request may do, on a real server."""

import csv
import http.client
import json
import shutil
import time
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup

from readback import api
from readback.desk.routes import ACTS, PAGES
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.database import reading
from tests.support import routes
from tests.support.browser import TOKEN
from tests.support.desk import answers, open_desk
from tests.support.notebooks import ONE

pytestmark = pytest.mark.slow
WRITES = [*(("POST", name) for name in ACTS), ("PUT", "upload?field=roster&name=a.csv")]
LOGGED_IN = {"Authorization": f"token {TOKEN}"}


@pytest.fixture(scope="module")
def served(graded_once, tmp_path_factory):
    root = shutil.copytree(graded_once, tmp_path_factory.mktemp("served") / "course")
    routes.mark(root, "di", 1, "From the formgrader.")
    with open_desk(root) as address:

        def ask(method, path, body="", **headers):
            connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
            connection.request(method, f"/readback/{path}", body, headers)
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read().decode()

        yield root, ask


def files(root):
    ours = (p for p in root.rglob("*") if p.is_file() and p.name != "server.log")
    return {path: path.read_bytes() for path in ours}


def test_every_route_needs_the_login_and_every_write_its_token(served):
    root, ask = served
    before = files(root)
    for name in PAGES:
        status, headers, _ = ask("GET", name)
        assert status == 302 and headers["Location"].startswith("/login")
    cookies = ask("GET", f"?token={TOKEN}")[1].get_all("Set-Cookie")
    jar = dict(each.partition(";")[0].split("=", 1) for each in cookies)
    cookie = "; ".join(map("=".join, jar.items()))
    token = {"X-XSRFToken": jar["_xsrf"]}
    for method, name in WRITES:
        form = "chapter=1&student=ada&weight=2"
        assert ask(method, name, form, Cookie=f"_xsrf={jar['_xsrf']}", **token)[0] == 403, name
        assert ask(method, name, form, Cookie=cookie)[0] == 403, name
    assert ask("POST", "leave", Cookie=cookie, **token)[0] == 200
    assert files(root) == before


def test_a_get_changes_nothing(served):
    root, ask = served
    before, key = files(root), answers(api.Course(root))["di"].key
    fields = {"chapter": 1, "student": "di", "question": "explain", "key": key, "weight": 2}
    query = urlencode(fields | {"notebook": ONE, "file": f"{ONE}.ipynb"})
    found = {name: ask("GET", f"{name}?{query}", **LOGGED_IN) for name in PAGES | ACTS}
    unfit = ("job", "made", "handout", "quiz", "paper")
    refused = dict.fromkeys(ACTS, 405) | dict.fromkeys(unfit, 400)
    assert {name: reply[0] for name, reply in found.items() if reply[0] != 200} == refused
    assert files(root) == before
    for name in PAGES.keys() - {"handin"}:
        assert "<img src=x" not in found[name][2]
        assert "default-src 'none'" in found[name][1]["Content-Security-Policy"]
    assert found["handin"][1]["Content-Disposition"].startswith("attachment")
    assert (
        ask("GET", "handin?student=di&chapter=1&file=../../../gradebook.db", **LOGGED_IN)[0] == 400
    )


def test_names_are_not_sent_unless_asked_for(served):
    root, ask = served
    form = f"chapter=1&question=explain&keys={answers(api.Course(root))['di'].key}"
    for method, path, body in (("POST", "deal?", form), ("GET", f"answers?{form}", "")):
        assert "Made-up" not in ask(method, path, body, **LOGGED_IN)[2]
        assert (
            "Made-up" in ask(method, f"{path}&names=1", body and f"{body}&names=1", **LOGGED_IN)[2]
        )


@pytest.mark.parametrize(
    ("method", "path", "words"),
    [("PUT", "upload?field=roster&name=a.csv", "10 MB"), ("POST", "save", "2 MB")],
)
def test_too_much_is_refused_before_it_is_sent(served, method, path, words):
    status, headers, said = served[1](method, path, **LOGGED_IN, **{"Content-Length": "11000000"})
    assert status == 413 and words in said and headers["Connection"] == "close"
    status, headers, _ = served[1](method, path)
    assert status == 403 and headers["Connection"] == "close"


def test_a_gradebook_that_is_restored_under_the_server_is_the_one_in_use(served):
    root, ask = served
    assert ask("GET", "", **LOGGED_IN)[0] == 200
    shutil.copy(root / "gradebook.db", root / "back-up")
    (root / "back-up").replace(root / "gradebook.db")
    assert ask("POST", "weigh", "chapter=1&weight=2", **LOGGED_IN)[0] == 200
    assert api.overview(api.Course(root))[0].weight == 2


@pytest.mark.parametrize(
    ("address", "act", "first", "second"),
    [
        ("", "droplowest", "rule=1", "rule=2"),
        ("", "latepolicy", "late_percent_most=50", "late_grace_minutes=5"),
        ("chapter?chapter=1", "weigh", "weight=4", "weight=5"),
        ("student?student=bo", "section", "section=Monday", "section=Friday"),
        ("student?student=bo", "latedays", "days=1", "days=2"),
        ("student?student=bo", "extend", "until=1 day", "until="),
        ("student?student=cy&chapter=1", "extend", "until=1 day", "until=3 days"),
        ("student?student=cy&chapter=1", "excuse", "reason=Ill.", "reason="),
    ],
)
def test_a_page_left_open_does_not_overwrite_an_arrangement(served, address, act, first, second):
    root, ask = served
    stale = hidden_fields(ask, address, act)
    assert ask("POST", act, f"{stale}&{first}", **LOGGED_IN)[0] == 200
    before = arrangements(root)
    status, _, said = ask("POST", act, f"{stale}&{second}", **LOGGED_IN)
    assert status == 409 and "after you opened" in said and arrangements(root) == before
    assert ask("POST", act, f"{hidden_fields(ask, address, act)}&{second}", **LOGGED_IN)[0] == 200
    assert arrangements(root) != before


def test_an_extension_for_a_chosen_chapter_replaces_none_that_came_meanwhile(served):
    root, ask = served
    stale = hidden_fields(ask, "student?student=di", "extend", -1)
    assert ask("POST", "extend", f"{stale}&chapter=1&until=4 days", **LOGGED_IN)[0] == 200
    assert ask("POST", "extend", f"{stale}&chapter=1&until=1 day", **LOGGED_IN)[0] == 409
    assert arrangements(root)["extension", ONE, "di"].text == "4 days"


def hidden_fields(ask, address, act, which=0):
    page = BeautifulSoup(ask("GET", address, **LOGGED_IN)[2], "html.parser")
    fields = page.select(f"form[action='./{act}']")[which].select("[type=hidden]")
    return urlencode([(each["name"], each["value"]) for each in fields])


def arrangements(root):
    with reading(course := api.Course(root)) as db:
        return Arrangements(db, course).rows


def job_page(ask, act, form):
    address = json.loads(ask("POST", act, form, **LOGGED_IN)[2])["go"].removeprefix("./")
    while "data-watch" in (page := ask("GET", address, **LOGGED_IN)[2]).partition("<script")[0]:
        time.sleep(0.05)
    return address.removeprefix("job?"), page


def test_a_jobs_page_gives_the_file_that_that_job_made(served):
    _, ask = served
    jobs = [job_page(ask, "export", f"form=csv&out_of={most}")[0] for most in (120, 1200)]
    first, second = (ask("GET", f"made?{job}&file=grades.csv", **LOGGED_IN)[2] for job in jobs)
    marks = [float(next(csv.DictReader(each.splitlines()))[ONE]) for each in (first, second)]
    assert marks[1] == 10 * marks[0] > 0


def test_the_desk_makes_next_terms_course_beside_this_one(served):
    root, ask = served
    assert "moved by 7 days" in job_page(ask, "newterm", "folder=spring&days=7")[1]
    assert api.overview(api.Course(root.parent / "spring"))[0].deadline.day == 19
    assert "is not empty" in job_page(ask, "newterm", "folder=spring")[1]
