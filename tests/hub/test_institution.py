"""One Hub, whose people log in with passwords, then by an OpenID provider, then from an LMS."""

import json
import re
import shutil
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect

from tests.hub.in_browser import log_in
from tests.support.browser import chromium, free_port, needs_browser, wait_for
from tests.support.containers import running, wait_until_up
from tests.support.courses import run
from tests.support.hub import classroom
from tests.support.notebooks import ROOT

PROVIDER = ROOT / "tests" / "support" / "provider"
pytestmark = [
    pytest.mark.slow,
    needs_browser,
    pytest.mark.skipif(
        not (PROVIDER / "node_modules").exists(), reason=f"needs `npm ci` in {PROVIDER}"
    ),
]
SECRET = "made-up+secret/100%"
MEMBER = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
ACT_AS_STAFF = """async ([desk, hub, student]) => {
    const tried = act => act().catch(() => false);
    const tabs = [open(`${desk}/readback/students`), open(`${hub}/hub/admin`)];
    const read = (tab, what) => tried(async () => {
        while (!tab.document.querySelector(what)) await new Promise(go => setTimeout(go, 50));
        return tab.document.querySelector(what);
    });
    const form = await read(tabs[0], 'meta[name=xsrf]');
    const xsrf = form ? form.content : (document.cookie.match(/_xsrf=([^;]*)/) || [])[1];
    const admin = await read(tabs[1], '#react-admin-hook');
    const reads = await tried(async () => {
        const address = `${desk}/readback/students?_xsrf=${xsrf}`;
        const page = await fetch(address, {credentials: 'include'});
        return (await page.text()).includes(student);
    });
    await tried(() => fetch(`${desk}/readback/drop?_xsrf=${xsrf}`, {
        credentials: 'include', method: 'POST', mode: 'no-cors', body: `student=${student}`}));
    const socket = await new Promise(done => {
        const each = new WebSocket(`${desk.replace('http', 'ws')}/api/events/subscribe`);
        each.onopen = () => done(true);
        each.onerror = () => done(false);
    });
    const got = {form, admin, reads, socket};
    return Object.keys(got).filter(each => got[each]);
}"""


def test_a_class_logs_in_each_way(installed):
    with classroom(installed) as room:
        room.kim, room.sam, room.ada, room.bo = (
            f"{room.name}-{each}" for each in ("kim", "sam", "ada", "bo")
        )
        rows = [
            f"{room.kim},kim@example.edu,instructor",
            f"{room.sam},sam@example.edu,ta",
            f"{room.ada},ada@example.edu,student",
        ]
        (roster := room.log.parent / "people.csv").write_text("\n".join(["id,email,role", *rows]))
        where = ["--name", room.name, "--port", room.port]
        set_up(room, roster, *where)
        loopback = ["--host-resolver-rules=MAP *.example.test 127.0.0.1"]
        with chromium(arguments=loopback) as page:
            with_passwords(room, page.context.browser)
            through_a_provider(room, page.context.browser)
            from_the_lms_over_tls(room, page.context.browser)
        assert "FAIL" not in room.readback("doctor", "--hub", room.root).stdout


def set_up(room, *arguments, **options):
    return room.readback("hub", "setup", "--dir", room.root, "--yes", *arguments, **options).stdout


def has_account(name):
    return run(["id", name], "/", ok=False).returncode == 0


def processes_of(account):
    return [each for each in psutil.process_iter(["username"]) if each.info["username"] == account]


def new_page(browser):
    page = browser.new_context(ignore_https_errors=True).new_page()
    page.set_default_timeout(90_000)
    return page


def is_at_the_desk(page, room):
    page.wait_for_url(f"{room.desk}/readback/", timeout=90_000)
    expect(page.get_by_role("navigation", name="Desk")).to_be_visible()


def import_roster(desk, room, text):
    desk.goto(f"{room.address}/services/formgrader/readback/students")
    roster = {"name": "r.csv", "mimeType": "text/csv", "buffer": text.encode()}
    desk.get_by_label("Roster").set_input_files(roster)
    desk.get_by_role("button", name="Import the roster").click()
    expect(desk.get_by_role("status")).to_contain_text("new")


def with_passwords(room, browser):
    number = f"00{room.port}"
    with room.running():
        desk = log_in(browser, room, room.sam)
        is_at_the_desk(desk, room)
        import_roster(desk, room, f"id,first_name\n{number},Cy\nroot,Eve\n{room.grader},Eve")
        remains = desk.get_by_role("region", name="Before everyone can log in")
        expect(remains).to_contain_text(f"no password yet: {number}. On the Hub's machine, run")
        expect(remains).to_contain_text("root cannot log in. root is a system account")
        expect(remains).to_contain_text(f"{room.grader} cannot log in")
        assert set_up(room).count("Add the account") == 1
        desk.reload()
        expect(remains).not_to_contain_text(number)

        password = room.passwords()[f"u{number}"]
        student = log_in(browser, room, number, password)
        student.wait_for_url(f"{room.server(f'u{number}')}/lab**")
        desk.goto(f"{room.desk}/readback/student?student={number}")
        desk.get_by_role("button", name="Drop").click()
        wait_for(lambda: not processes_of(f"u{number}"))
        student.goto(f"{room.address}/hub/home")
        expect(student.get_by_label("Password")).to_be_visible()
        again = log_in(browser, room, number, password)
        expect(again.get_by_text(re.compile(rf"\b{number} is not on this course"))).to_be_visible()

        # A bookmark of the address that a Hub once had leads to the one that it has now.
        student.goto(f"http://127.0.0.1:{room.port}/hub/login")
        assert student.url == f"{room.address}/hub/login"
        removed_with_a_socket_open(room, desk)
    close_all(browser)


def removed_with_a_socket_open(room, desk):
    address = f"{room.desk.replace('http', 'ws')}/api/events/subscribe"
    desk.evaluate("address => { window.socket = new WebSocket(address) }", address)
    wait_for(lambda: desk.evaluate("socket.readyState") == 1)
    set_up(room, "--remove", room.sam)
    wait_for(lambda: desk.evaluate("socket.readyState") == 3)
    desk.goto(f"{room.desk}/readback/students")
    expect(desk.get_by_label("Password")).to_be_visible()


def close_all(browser):
    for context in browser.contexts:
        context.close()


@contextmanager
def beside(room, command, address):
    with running(command, room.log.with_name("provider.log")):
        wait_until_up(address)
        yield


def through_a_provider(room, browser):
    def arrive(who):
        (page := new_page(browser)).goto(room.address)
        page.locator("[name=login]").fill(who)
        page.locator("[name=password]").fill("any")
        page.get_by_role("button", name="Sign-in").click()
        page.get_by_role("button", name="Continue").click()
        return page

    issuer, back = f"http://127.0.0.1:{(port := free_port())}", f"{room.address}/hub/oauth_callback"
    command = [shutil.which("node"), PROVIDER / "provider.js", port, back]
    with ExitStack() as hub:
        with beside(room, [*command, "another secret"], f"{issuer}/jwks"):
            options = ["--issuer", f"{issuer}/.well-known/openid-configuration"]
            options += ["--login", "oidc", "--client-id", "hub", "--secret-file", "-"]
            said = set_up(room, *options, input=SECRET)
            assert back in said and "Change the login to oidc" in said and SECRET not in said
            hub.enter_context(room.running())
            expect(arrive("kim@example.edu").get_by_text("id or secret may be")).to_be_visible()
        with beside(room, [*command, SECRET], f"{issuer}/jwks"):
            is_at_the_desk(desk := arrive("Kim@example.edu"), room)
            for who, words in (
                ("bo@example.edu", "bo@example.edu, who is not on this course's roster"),
                ("sam@example.edu", "who is not on this course's roster"),
                ("kim@example.edu?", "has not verified that kim@example.edu is your address"),
            ):
                expect(arrive(who).get_by_text(words)).to_be_visible()
            import_roster(desk, room, f"id,email\n{room.bo},bo@example.edu")
            assert not has_account(room.bo)
            student = arrive("bo@example.edu")
            student.wait_for_url(f"{room.server(room.bo)}/lab**")
            assert (room.home(room.bo) / "glossary.ipynb").owner() == room.bo
            assert room.bo not in room.passwords()
            a_students_page_is_not_staff(room, desk, room.bo)
    holders = run(["grep", "-rlF", SECRET, room.folder], "/").stdout.split()
    assert holders == [str(room.root / "private" / "client_secret")]
    close_all(browser)


def a_students_page_is_not_staff(room, desk, student):
    """The same script has its way from the staff's origins, so it is the origin that stops it."""

    def from_a_page_at(address):
        reply = theirs.goto(address)
        assert reply.url == address and "-src" not in reply.headers["content-security-policy"]
        return theirs.evaluate(ACT_AS_STAFF, [room.desk, room.address, student])

    theirs, row = desk.context.new_page(), desk.locator("tr", has_text=student)
    assert from_a_page_at(f"{room.server(student)}/static/style/index.css") == []
    theirs.goto(f"{room.host(student)}/hub/admin")
    assert not theirs.url.startswith(room.host(student))
    assert from_a_page_at(f"{room.address}/hub/home") == ["admin"]
    desk.goto(f"{room.desk}/readback/students")
    expect(row).not_to_contain_text("dropped")
    assert from_a_page_at(f"{room.desk}/static/style/index.css") == ["form", "reads", "socket"]
    desk.reload()
    expect(row).to_contain_text("dropped")


def from_the_lms_over_tls(room, browser):
    def launch(who, role, context="c1", client="hub", page=None):
        hint = {"login": who, "email": "kim@example.edu", "context": context, "ahead": 20}
        asked = {
            "iss": "https://lms.example.edu",
            "client_id": client,
            "login_hint": json.dumps(hint | {"roles": [MEMBER + role]}),
            "target_link_uri": f"{room.address}/hub",
        }
        page = page or new_page(browser)
        page.goto(f"{room.address}/hub/lti13/oauth_login?{urlencode(asked)}")
        return page

    room.address, private = f"https://hub.example.test:{room.port}", room.root / "private"
    certificate = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=made-up -keyout key -out cert"
    )
    run(certificate.split(), private)
    with (private / "jupyterhub_config.py").open("a") as config:
        config.write("c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = 'cert', 'key'\n")
    lms = f"http://127.0.0.1:{(port := free_port())}"
    set_up(
        room,
        *("--url", room.address, "--login", "lti", "--issuer", "https://lms.example.edu"),
        *("--client-id", "hub", "--context", "c1"),
        *("--authorize-url", f"{lms}/authorize", "--keys-url", f"{lms}/keys"),
    )
    command = [sys.executable, PROVIDER.with_name("lms_login.py"), port]
    with beside(room, command, f"{lms}/keys"), room.running():
        for who, role, context, words in (
            (room.kim, "Instructor", "c2", "not set up for the LMS's course c2"),
            (room.kim, "Learner", "c1", "the LMS does not say that you teach"),
            ("eve", "Instructor", "c1", "eve, who is not on this course's roster"),
            (room.bo, "Learner", "c1", "who is not on this course's roster"),  # He was dropped.
            ("", "Learner", "c1", "did not tell this Hub your login"),
        ):
            expect(launch(who, role, context).get_by_text(words)).to_be_visible()
        expect(
            launch(room.kim, "Instructor", client="7").get_by_text("--client-id")
        ).to_be_visible()
        is_at_the_desk(shared := launch(room.kim, "Instructor"), room)
        shared.get_by_role("link", name="Log out").click()
        shared.wait_for_url(f"{room.address}/**")
        assert shared.goto(f"{room.desk}/readback/students").status == 403
        is_at_the_desk(launch(room.kim, "Instructor", page=shared), room)
        is_at_the_desk(desk := launch(room.kim, "Instructor"), room)
        student = launch(room.ada, "Instructor", page=shared)  # The roster has her as a student.
        student.wait_for_url(f"{room.server(room.ada)}/lab**")
        wait_for(lambda: student.goto(f"{room.desk}/readback/").status == 403)
        expect(student.get_by_role("heading")).to_contain_text("403")
        logins = [each for each in desk.context.cookies() if each["name"].startswith("__Host-")]
        assert {each["domain"] for each in logins if each["secure"]} == {
            "hub.example.test",
            "formgrader--service.hub.example.test",
        }
        a_students_page_is_not_staff(room, desk, room.ada)

        launch(room.kim, "Learner").get_by_text("does not say that you teach").wait_for()
        wait_for(lambda: desk.reload().status == 403)
        expect(desk.get_by_text("follow this course's link in your LMS")).to_be_visible()
