"""A Hub that an earlier Readback set up and ran, upgraded as its guide says. It needs a clone."""

import pytest
import requests
from playwright.sync_api import expect

from tests.hub.in_browser import log_in
from tests.hub.test_institution import is_at_the_desk, processes_of, set_up
from tests.released.fixtures import hand_ins
from tests.support.browser import chromium, needs_browser, wait_for
from tests.support.courses import run
from tests.support.hub import classroom, install, installation, why_not
from tests.support.notebooks import ONE, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.on_request,
    needs_browser,
    pytest.mark.skipif(bool(why_not()), reason=why_not()),
]
EARLIER, TOKEN = "f7509c0", "made-up-token-for-a-test"
MARK = f"""python -c "
from nbgrader.api import Gradebook
with Gradebook('sqlite:///gradebook.db', '{{}}') as book:
    book.find_grade('explain', '{ONE}', '{ONE}', '{{}}').manual_score = 2
    book.db.commit()
" """


def test_a_hub_with_an_edited_config_keeps_every_hand_in_time_and_mark(tmp_path):
    run(["sh", "-c", f"git archive {EARLIER} | tar -x -C {tmp_path}"], ROOT)
    with installation(tmp_path) as env, classroom(env) as room:
        kim, sam, ada, bo = (f"{room.name}-{each}" for each in ("kim", "sam", "ada", "bo"))
        room.setup([f"{kim},Kim,instructor", f"{sam},Sam,ta", f"{ada},Ada,", f"{bo},Bo,"], "--yes")
        config = room.root / "private" / "jupyterhub_config.py"
        edited = config.read_text() + (
            f"c.JupyterHub.services.append(dict(name='ours', api_token={TOKEN!r}))\n"
            "c.JupyterHub.load_roles.append(dict(name='admin', services=['ours']))\n"
            "c.JupyterHub.template_vars = {'announcement': 'A notice of our own'}\n"
        )
        config.write_text(edited)
        room.shell(room.grader, f"readback release 1 && readback roster --drop {bo}")
        with room.running():
            hand_in(room, ada, f"nbgrader fetch_assignment {ONE}", f"echo 2 > {ONE}/notes.txt")
        room.shell(room.grader, f"readback grade 1 && {MARK.format(room.name, ada)}")
        before = held(room)
        assert len(before["files"]) >= 2 and before["marks"][f"{ONE} {ada}"]["by hand"]

        install(ROOT, env)
        refusal = room.readback("hub", "start", "--dir", room.root, ok=False).stderr
        assert "Run `readback hub setup` again" in refusal
        said = set_up(room)
        assert "has been edited" in said and room.address in said and "Warning" not in said
        with room.running(), chromium() as page:
            wait_for(lambda: "Taking hand-ins" in room.log.read_text())
            assert held(room) == before and config.read_text() == edited
            page.goto(f"http://127.0.0.1:{room.port}")
            expect(page.get_by_text("A notice of our own")).to_be_visible()
            dropped = log_in(page.context.browser, room, bo)
            expect(dropped.get_by_text("is not on this course's roster")).to_be_visible()
            is_at_the_desk(desk := log_in(page.context.browser, room, sam), room)
            hand_in(room, ada, f"echo 3 > {ONE}/notes.txt")
            assert held(room)["files"].items() > before["files"].items()
            set_up(room, "--student", sam)  # The edited config gives him his role by name.
            wait_for(lambda: desk.reload() and "/hub/login" in desk.url)
            again = log_in(page.context.browser, room, sam, to="/services/formgrader/")
            expect(again.get_by_role("heading")).to_contain_text("403")


def hand_in(room, account, *steps):
    """After each step, from the terminal of a server that the Hub has started."""
    with requests.Session() as web:
        web.trust_env, web.headers["Authorization"] = False, f"token {TOKEN}"
        user = f"http://127.0.0.1:{room.port + 1}/hub/api/users/{account}"
        web.post(user, timeout=60)  # If the Hub does not know them yet.
        web.post(f"{user}/server", timeout=120).raise_for_status()
        wait_for(lambda: web.get(user, timeout=60).json()["server"])
        wait_for(lambda: "Taking hand-ins" in room.log.read_text())
        script = " && ".join(f"{step} && nbgrader submit {ONE}" for step in steps)
        room.shell(account, script, processes_of(account)[0].environ())
        web.delete(f"{user}/server", timeout=120).raise_for_status()


def held(room):
    """A hand-in's folder has its time in its name."""
    files = (room.exchange / "inbound").glob("[!.]*/**/*.ipynb")
    return {
        "files": {each: each.read_bytes() for each in files},
        "marks": hand_ins(room.course),
        "passwords": room.passwords(),
    }
