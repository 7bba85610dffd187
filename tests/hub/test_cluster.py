"""The cluster's files, on all that is real short of a pod. `.ci/kubernetes` runs this.

The test stands in for a node: it reads each pod from the API server, and runs its commands as
processes. So no volume, limit or network policy is in force.
"""

import csv
import json
import os
import re
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browser import Lab, chromium, free_port, needs_browser, wait_for
from tests.support.cluster import TOOLS, Cluster, hub_python, start_hub, start_lms, with_schema
from tests.support.containers import Image, wait_until_up
from tests.support.courses import readback, run
from tests.support.notebooks import ONE, handout, save, solution

CHART = os.environ.get("READBACK_CHART")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.on_request,
    pytest.mark.skipif(not (CHART and all(map(shutil.which, TOOLS))), reason="see .ci/kubernetes"),
]
MEMBER = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
TEACHES_ELSEWHERE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"


@pytest.fixture(scope="module")
def site():
    """Two courses, with lti.yaml filled in, in a namespace that allows no privilege."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rb", dir="/tmp")))
        folder.chmod(0o755)
        url = f"http://hub.localhost:{(port := free_port())}"
        readback(folder, "hub", "kubernetes", ".", "--course=cs101", "--course=cs102", "--url", url)
        lms, lti = free_port(), folder / "lti.yaml"
        filled = lti.read_text()
        for path in ("authorize", "keys"):
            filled = filled.replace(
                "https://lms.example.edu/REPLACE", f"http://127.0.0.1:{lms}/{path}", 1
            )
        lti.write_text(filled.replace("REPLACE", "lms"))
        with_schema(CHART, folder / "chart")
        cluster = Cluster(folder, stack)
        cluster.run("kubectl", "create", "namespace", "readback")
        levels = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]
        cluster.run("kubectl", "label", "namespace", "readback", *levels)
        cluster.run("kubectl", "create", "serviceaccount", "default")  # A controller's job.
        # The chart's hooks wait for nodes to pull images, so they are only checked, below.
        helm(cluster, "install", "--no-hooks")
        cluster.run("kubectl", "apply", "--warnings-as-errors", "--filename", "courses")
        yield SimpleNamespace(folder=folder, cluster=cluster, lms=lms, url=url, port=port)


def helm(cluster, act, *more, **options):
    values = ["--values", "values.yaml", "--values", "lti.yaml"]
    return cluster.run("helm", act, "jupyterhub", "./chart", *values, *more, **options)


@pytest.fixture(scope="module")
def images(site):
    return {
        who: Image(site.folder / "images" / who, site.folder / who).build()
        for who in ("student", "staff")
    }


def check(cluster, manifests, **options):
    strict = ["--dry-run=server", "--validate=strict", "--warnings-as-errors", "--server-side"]
    command = ["kubectl", "apply", *strict, "--force-conflicts", "--filename=-"]
    return cluster.run(*command, input=manifests, **options)


def test_the_schema_and_the_api_server_accept_the_values_and_refuse_a_mistake(site):
    assert "hook-image-awaiter" in check(site.cluster, helm(site.cluster, "template").stdout).stdout
    misspelt = helm(site.cluster, "template", "--set", "singleuser.memroy.limit=1G", ok=False)
    assert "memroy" in misspelt.stderr


def test_the_staffs_pod_is_accepted_where_a_privileged_one_is_not(site):
    template = site.cluster.get("deployment", "readback-cs101")["spec"]["template"]
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": template["spec"]}
    check(site.cluster, json.dumps(pod))
    pod["spec"]["containers"][0]["securityContext"]["allowPrivilegeEscalation"] = True
    assert "violates PodSecurity" in check(site.cluster, json.dumps(pod), ok=False).stderr


def test_an_upgrade_keeps_the_secrets_that_the_chart_made(site):
    before = site.cluster.secret("hub")
    helm(site.cluster, "upgrade", "--no-hooks")
    assert site.cluster.secret("hub") == before


def test_the_staffs_image_can_write_the_same_files_with_no_checkout(site, images):
    again = ["hub", "kubernetes", "again", "--course", "cs101", "--course", "cs102"]
    run([images["staff"].bin / "readback", *again], site.folder)
    assert run(["diff", "-rq", "images", "again/images"], site.folder).stdout == ""
    refusal = run([images["student"].bin / "readback", "init", "mine"], site.folder, ok=False)
    assert "solutions are withheld" in refusal.stderr


class Node:
    """Runs containers, with each address of the cluster moved to a port on loopback."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.ports = {"8081": free_port(), "8888": free_port(), "8889": free_port()}
        self.absent = free_port()  # The second course's pod is not started.

    def local(self, text):
        text = re.sub(r"readback-cs102:\d+", f"127.0.0.1:{self.absent}", text)
        text = re.sub(r"(?<!\.)(hub|readback-cs101|localhost)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        return re.sub(r"\b(8081|888[89])\b", lambda port: str(self.ports[port[0]]), text)

    def options(self, image, container):
        env = {}
        for each in container.get("env", []):
            if held := each.get("valueFrom", {}).get("secretKeyRef"):
                env[each["name"]] = self.cluster.secret(held["name"])[held["key"]]
            else:
                env[each["name"]] = self.local(each.get("value", ""))
        return image.options(env, container.get("workingDir"))

    def start(self, image, container):
        command = [*json.loads(image.step("ENTRYPOINT")), *container["args"]]
        command = [image.inside(self.local(part)) for part in command]
        return self.cluster.start(container["name"], command, **self.options(image, container))

    def shell(self, image, container, script):
        return run(["sh", "-c", script], **self.options(image, container)).stdout


def ports_open(cluster, source, target):
    """By the network policies in the API server, between pods with these labels."""

    def selects(peer, labels):
        return (
            "podSelector" in peer and peer["podSelector"]["matchLabels"].items() <= labels.items()
        )

    def allowed(way, side, own, other):
        policies = [each["spec"] for each in cluster.get("networkpolicies")["items"]]
        rules = [rule for each in policies if selects(each, own) for rule in each.get(way, [])]
        ours = [rule for rule in rules if any(selects(peer, other) for peer in rule.get(side, []))]
        return {port["port"] for rule in ours for port in rule["ports"]}

    return allowed("egress", "to", source, target), allowed("ingress", "from", target, source)


def launch(context, hub, email, course, *roles, to="/hub/home"):
    hint = json.dumps({"email": email, "context": f"lms-{course}", "roles": roles})
    asked = {"iss": "https://lms.example.edu", "client_id": "lms", "login_hint": hint}
    page = context.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{hub}/hub/lti13/oauth_login?{urlencode(asked | {'target_link_uri': hub + to})}")
    return page


@needs_browser
def test_a_student_and_a_teacher_come_from_the_lms_and_go_through_a_chapter(site, images):
    cluster, node, student, staff = site.cluster, Node(site.cluster), *images.values()
    python = hub_python(site.folder / "hub-image")
    start_lms(cluster, python, site.lms)
    start_hub(cluster, python, node.local, site.port, student_port=free_port())
    hub, staffs = site.url, site.url.replace("//", "//staff-cs101--service.")
    assert "--host-routing" in json.dumps(cluster.get("deployment", "proxy"))
    template = cluster.get("deployment", "readback-cs101")["spec"]["template"]
    (init,), (desk, service) = template["spec"]["initContainers"], template["spec"]["containers"]
    for _ in range(2):
        assert node.start(staff, init).wait(120) == 0
    node.start(staff, desk)
    node.start(staff, service)
    wait_until_up(node.local("http://0.0.0.0:8889") + service["livenessProbe"]["httpGet"]["path"])
    wait_until_up(node.local("http://0.0.0.0:8888/services/staff-cs101/api"))
    course = Path(staff.inside(desk["workingDir"]))
    (course / "class.csv").write_text("id,first_name,email\n007,Ada,Ada@example.edu\n")
    node.shell(staff, desk, "readback roster class.csv && readback release 1 && readback doctor")

    with chromium() as blank:
        kim, ada = blank.context, blank.context.browser.new_context()
        at_desk = f"{staffs}/services/staff-cs101/readback/"
        teacher = launch(kim, hub, "kim@example.edu", "cs101", MEMBER + "Instructor")
        teacher.wait_for_url("**/hub/home")
        teacher.goto(at_desk)
        expect(teacher.locator("main")).to_contain_text(ONE)
        stranger = launch(ada, hub, "ada@example.edu", "other", MEMBER + "Instructor")
        expect(stranger.get_by_text("no course for the LMS context lms-other")).to_be_visible()
        roles = (MEMBER + "Learner", TEACHES_ELSEWHERE)
        page = launch(ada, hub, "ada@example.edu", "cs101", *roles, to="/hub/spawn")
        pod = run_her_pod(node, student)
        expect(page.locator("#readback-course")).to_be_visible(timeout=120_000)
        expect(page.locator(".jp-DirListing-content")).to_contain_text("glossary.ipynb")

        # Teaching the second course leaves her a student in the first.
        second = launch(ada, hub, "ada@example.edu", "cs102", MEMBER + "Instructor")
        second.wait_for_url("**/hub/home")
        second.goto(at_desk)
        expect(second.get_by_role("heading")).to_contain_text("403")
        second.close()

        hand_in(page, Path(student.inside("/home/jovyan")))
        wait_for((course / "autograded" / "007" / ONE / f"{ONE}.ipynb").exists)
        teacher.goto(f"{at_desk}chapter?chapter=1")
        expect(teacher.locator("main")).to_contain_text("1 graded, 0 to grade")

        assert can_read(teacher, at_desk)
        teacher.goto(page.url.partition("/lab")[0] + "/api")  # Kim follows a link of Ada's.
        assert not teacher.url.startswith((hub, staffs)) and not can_read(teacher, at_desk)
    node.shell(staff, desk, "readback export")
    (row,) = csv.DictReader((course / "grades.csv").read_text("utf-8-sig").splitlines())
    assert row["id"] == "007" and float(row[ONE]) > 0
    token = cluster.secret("hub")["hub.services.staff-cs101.apiToken"]
    run(["sh", "-c", f"! grep -r --exclude-dir=.run {token} ."], course.parent)

    ours = template["metadata"]["labels"]
    assert ports_open(cluster, pod["metadata"]["labels"], ours) == ({8889}, {8889})
    for part in ("hub", "proxy"):
        labels = cluster.get("deployment", part)["spec"]["template"]["metadata"]["labels"]
        assert ports_open(cluster, labels, ours) == ({8888}, {8888})


def can_read(page, address):
    """Whether a script of this page can read another that it opens."""
    with page.expect_popup() as opened:
        page.evaluate("address => { window.opened = open(address) }", address)
    expect(opened.value.locator("main")).to_be_visible()
    return page.evaluate("(() => { try { return !!opened.document.title } catch {} })()")


def hand_in(page, home):
    Lab(page, "").menu("Nbgrader", "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    expect(submit := page.get_by_role("button", name="Submit", exact=True)).to_be_visible()
    notebook = home / "cs101" / ONE / f"{ONE}.ipynb"
    assert notebook.exists()
    save(handout(chat=solution()), notebook)
    submit.click()
    expect(page.get_by_role("button", name="Fetch Feedback")).to_be_visible()


def run_her_pod(node, image):
    """The one that KubeSpawner has made. Reports it as running, as a node would."""
    wait_for(lambda: node.cluster.get("pods")["items"])
    (pod,) = node.cluster.get("pods")["items"]
    (container,) = pod["spec"]["containers"]
    assert container["resources"]["limits"] == {"cpu": "1", "memory": str(2**30)}
    assert not pod["spec"].get("initContainers") and len(pod["spec"]["volumes"]) == 1
    hook = [image.inside(part) for part in container["lifecycle"]["postStart"]["exec"]["command"]]
    run(hook, **node.options(image, container))
    node.start(image, container)
    state = {"name": container["name"], "ready": True, "restartCount": 0, "state": {"running": {}}}
    status = {"phase": "Running", "podIP": "127.0.0.1", "containerStatuses": [state]}
    patch = ["--subresource=status", "--type=merge", "--patch", json.dumps({"status": status})]
    node.cluster.run("kubectl", "patch", "pod", pod["metadata"]["name"], *patch)
    return pod
