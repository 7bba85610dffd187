"""What `readback hub kubernetes` writes. test_cluster.py puts it to a real API server."""

import asyncio
import json
import os
import re
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner
from jupyterhub.services.service import Service
from jupyterhub.utils import subdomain_hook_idna
from tornado.web import HTTPError
from traitlets.config import Config

from lab import chapters
from readback import slim
from readback.cli import commands
from readback.course import settings
from readback.hub.kubernetes import RECORD, write
from readback.hub.logins import STAFF_SECONDS
from tests.support.courses import run
from tests.support.notebooks import handout, master

WITHHELD = re.compile(r"### BEGIN (SOLUTION|HIDDEN TESTS)\n(.*?)### END \1", re.DOTALL)


def kubernetes(*arguments):
    arguments = ["hub", "kubernetes", *map(str, arguments)]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """To YAML, a bare `no` is false."""
    folder = tmp_path_factory.mktemp("cluster")
    said = kubernetes(folder, "--course", "cs-101", "--course", "no", "--registry", "here:5000/a/")
    assert said.exit_code == 0
    return folder, said.output


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first[0], tmp_path / "cluster")


@pytest.mark.skipif(os.name == "nt", reason="needs Unix modes")
def test_the_folder_with_the_solutions_is_closed_to_other_users(first):
    assert not (first[0] / "images" / "staff").stat().st_mode & 0o077


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def text_of_image(folder):
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        inside = {name: archive.read(name) for name in archive.namelist()}
    everything = b"".join([*inside.values(), *contents(folder).values()])
    return set(inside), " ".join(everything.decode(errors="ignore").replace('\\"', '"').split())


def test_the_students_image_has_no_solution_or_hidden_test_and_the_staffs_has_all(first):
    names, student = text_of_image(first[0] / "images" / "student")
    every_name, staff = text_of_image(first[0] / "images" / "staff")
    for chapter in chapters.ids():
        given = " ".join(" ".join(cell.source for cell in handout(chapter).cells).split())
        code = [cell.source for cell in master(chapter).cells if cell.cell_type == "code"]
        regions = [found[1] for source in code for found in WITHHELD.findall(source)]
        assert regions
        for region in (" ".join(each.split()) for each in regions):
            assert region not in student or region in given
        assert f"readback/solutions/source/{chapter}/{chapter}.ipynb" in every_name
    for marker in ("### BEGIN SOLUTION", "### BEGIN HIDDEN TESTS"):
        assert marker in staff and marker not in student
    assert not [name for name in names if "solutions" in name or name.endswith((".zip", ".ipynb"))]
    for needed in ("lab/__init__.py", "readback-unroll/package.json", "config.d/readback.json"):
        assert any(name.endswith(needed) for name in names)


def test_the_values_and_the_manifests_agree(first):
    folder, said = first
    values = yaml.safe_load((folder / "values.yaml").read_text())
    _, pod, service, policy = yaml.safe_load_all((folder / "courses" / "no.yaml").read_text())
    labels = pod["spec"]["template"]["metadata"]["labels"]
    assert labels["app.kubernetes.io/instance"] == "no"
    for selector in (service["spec"]["selector"], policy["spec"]["podSelector"]["matchLabels"]):
        assert selector.items() <= labels.items()
    offered = values["singleuser"]["extraEnv"]["READBACK_SERVICES"]
    assert offered == "cs-101=http://readback-cs-101:8889 no=http://readback-no:8889"
    desk, taker = pod["spec"]["template"]["spec"]["containers"]
    assert "hub.services.staff-no.apiToken" in str(desk) and "apiToken" not in str(taker)
    assert {"readback-no", "staff-no"} < set(values["hub"]["services"])
    assert values["hub"]["config"]["JupyterHub"]["authenticator_class"] == "null"
    assert not re.search("token|password", (folder / "values.yaml").read_text(), re.IGNORECASE)
    image = values["singleuser"]["image"]
    assert f"--tag here:5000/a/readback-student:{image['tag']} images/student" in said
    assert f"--tag {desk['image']} images/staff" in said
    assert said.count("docker build --platform linux/amd64 ") == 2
    assert "no" in yaml.safe_load((folder / "lti.yaml").read_text())["custom"]["lmsContexts"]


def staff_containers(folder):
    _, pod, *_ = yaml.safe_load_all((folder / "courses" / "no.yaml").read_text())
    return pod["spec"]["template"]["spec"]["containers"]


def test_the_staffs_home_which_has_the_boxs_cache_is_on_the_volume(first):
    dockerfile = (first[0] / "images" / "staff" / "Dockerfile").read_text()
    home = {"name": "home", "mountPath": re.search(r"ENV HOME=(\S+)", dockerfile)[1]}
    assert [home in each["volumeMounts"] for each in staff_containers(first[0])] == [True, True]


def test_no_more_kernels_run_at_once_than_a_container_holds(first, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(settings, "CONTAINERS_MEMORY", limit := tmp_path / "memory.max")
    for each in staff_containers(first[0]):
        limit.write_text(f"{int(each['resources']['limits']['memory'].removesuffix('Gi')) << 30}\n")
        assert settings.Readback().workers == 2
        assert settings.Readback(kernel_memory_mb=4096).workers == 1
    limit.write_text("max\n")
    assert settings.Readback().workers == 4


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_a_students_greedy_cell_fails_before_her_container_is_full(first, tmp_path):
    script = """
from jupyter_client.manager import start_new_kernel
from traitlets.config import PyFileConfigLoader

PyFileConfigLoader("jupyter_server_config.py", ".").load_config()
manager, kernel = start_new_kernel()
for mb in (300, 500):
    reply = kernel.execute(f"hog{mb} = bytearray({mb} << 20)", reply=True, timeout=120)["content"]
    print(reply.get("ename", reply["status"]))
manager.shutdown_kernel(now=True)
"""
    env = os.environ | {"MEM_LIMIT": str(1 << 30), "HOME": str(tmp_path)}
    said = run([sys.executable, "-c", script], first[0] / "images/student/jupyter", env=env).stdout
    assert said.split() == ["ok", "MemoryError"]


@pytest.mark.parametrize("key", ["email", "custom_login"])
def test_a_launch_without_the_claim_that_names_people_is_refused(first, key):
    hook = yaml.safe_load((first[0] / "lti.yaml").read_text())["hub"]["extraConfig"]["lti-groups"]
    config, claim = Config(), "https://purl.imsglobal.org/spec/lti/claim/"
    pytest.importorskip("ltiauthenticator")
    exec(hook, {"c": config, "get_config": lambda _: {"no": "7"}})
    roles = ["http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"]

    def launch(claims):
        state = {"sub": "5e1f", claim + "context": {"id": "7"}, claim + "roles": roles, **claims}
        ends = SimpleNamespace(username_key=key), SimpleNamespace(find_user=lambda _: None)
        return config.Authenticator.post_auth_hook(*ends, {"name": "ada", "auth_state": state})

    named = {"email": "ada@example.edu", claim + "custom": {"login": "ada"}}
    assert launch(named)["groups"] == ["no-students"]
    with pytest.raises(HTTPError, match=f"did not send your {key}"):
        launch({})


def test_staff_who_no_longer_come_from_the_lms_lapse(first):
    hook = yaml.safe_load((first[0] / "lti.yaml").read_text())["hub"]["extraConfig"]["lti-groups"]
    config, claim = Config(), "https://purl.imsglobal.org/spec/lti/claim/"
    pytest.importorskip("ltiauthenticator")
    exec(hook, names := {"c": config, "get_config": lambda _: {"no": "7"}})
    roles = ["http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"]
    state = {"email": "kim", claim + "context": {"id": "7"}, claim + "roles": roles}
    authenticator = config.JupyterHub.authenticator_class(config=config)
    groups = [SimpleNamespace(name=name) for name in ("no-staff", "cs-101-students")]
    kim = SimpleNamespace(name="kim", groups=groups)

    def refreshed():
        with ThreadPoolExecutor() as pool:  # This thread may have a loop already.
            return pool.submit(asyncio.run, authenticator.refresh_user(kim)).result()

    assert refreshed() == {"groups": ["cs-101-students"]}, "as after a restart"
    handler = SimpleNamespace(find_user=lambda _: kim)
    authenticator.post_auth_hook(authenticator, handler, {"name": "kim", "auth_state": state})
    assert refreshed() is True
    names["taught"]["kim", "no-staff"] -= STAFF_SECONDS + 1
    assert refreshed() == {"groups": ["cs-101-students"]}


@pytest.mark.parametrize(
    ("groups", "page"),
    [
        (["cs-101-staff", "it-staff"], "https://cs-101.test/services/staff-cs-101/readback/"),
        (["cs-101-staff", "no-students"], "/hub/home"),
        (["cs-101-staff", "no-staff"], "/hub/home"),
        (["no-students", "it-staff"], ""),
        (None, ""),
    ],
)
def test_staff_land_at_their_desk(first, groups, page):
    hub = yaml.safe_load((first[0] / "values.yaml").read_text())["hub"]
    exec(hub["extraConfig"]["landing"], {"c": (config := Config())})
    services = {
        name: Service(name=name, base_url="/", host=f"https://{name.partition('-')[2]}.test")
        for name in hub["services"]
    }
    user = groups and SimpleNamespace(groups=[SimpleNamespace(name=each) for each in groups])
    at = SimpleNamespace(base_url="/hub/")
    handler = SimpleNamespace(current_user=user, services=services, hub=at)
    assert config.JupyterHub.default_url(handler) == page


def test_a_second_run_changes_nothing(folder):
    before = contents(folder)
    assert not re.search("Wrote|Removed|edited", kubernetes(folder).output)
    assert contents(folder) == before


def test_an_edited_file_is_left_and_what_changed_is_put_beside_it(folder):
    edited = ["lti.yaml", "courses/no.yaml", "images/student/Dockerfile"]
    for name in edited:
        (folder / name).write_text("# Mine.\n")
    values = (folder / "values.yaml").read_text()
    (folder / "values.yaml").write_text(values, newline="\r\n")
    done = write(folder, add=["cs-102"], remove=["cs-101", "no"])
    assert {(folder / name).read_text() for name in edited} == {"# Mine.\n"}
    assert (done.to_merge, done.left_over) == (["lti.yaml"], ["courses/no.yaml"])
    assert done.removed == ["courses/cs-101.yaml"]
    assert done.wrote == ["values.yaml", "courses/cs-102.yaml"]
    assert "cs-102" in (folder / "lti.yaml.new").read_text()
    tag = re.search("tag: .*", values)[0]
    assert tag not in (folder / "values.yaml").read_text(), "an edited image needs a new tag"

    (folder / "lti.yaml.new").write_text("# Half merged.\n")
    assert write(folder, add=["cs-103"]).to_merge == ["lti.yaml"]
    assert (folder / "lti.yaml.new").read_text() == "# Half merged.\n"
    (folder / "lti.yaml.new").unlink()
    write(folder)
    assert "cs-103" in (folder / "lti.yaml.new").read_text()


def test_an_upgrade_replaces_the_wheel(folder, monkeypatch):
    monkeypatch.setattr(slim, "student_wheel", lambda: slim.Wheel("later.whl", b"later"))
    assert write(folder).wrote == ["images/student/later.whl", "values.yaml"]
    assert [path.name for path in (folder / "images" / "student").glob("*.whl")] == ["later.whl"]


def test_a_file_that_was_there_first_is_left(tmp_path):
    (tmp_path / "values.yaml").write_text("hub: {}\n")
    said = kubernetes(tmp_path).output
    assert (tmp_path / "values.yaml").read_text() == "hub: {}\n"
    assert "Merge values.yaml.new" in said and "Give yours with --registry" in said
    assert (tmp_path / "courses" / "readback.yaml").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *((["--course", bad], "cannot name a course") for bad in ("CS", "1a", "a: b", "ab\n", "")),
        *((["--course", bad], "cannot name a course") for bad in ("../ab", "ab-", "a" * 26)),
        *((["--registry", bad], "not a place") for bad in ("https://a.edu", 'a"b', "a/b:1", "")),
        (["--remove", "other"], "no course 'other'"),
        (["--remove", "readback"], "leave no course"),
    ],
)
def test_a_bad_option_is_refused_and_nothing_is_written(tmp_path, options, words):
    said = kubernetes(tmp_path / "cluster", *options)
    assert said.exit_code == 1 and words in said.output
    assert not (tmp_path / "cluster").exists()


def test_a_damaged_record_is_named(tmp_path):
    (tmp_path / RECORD).write_text('{"format": 1}')
    assert f"{RECORD} is damaged" in kubernetes(tmp_path).output


def test_files_from_before_the_desk_had_its_own_host_wait_for_an_address(first, tmp_path):
    shutil.copytree(first[0], folder := tmp_path / "cluster")
    record = json.loads((folder / RECORD).read_text())
    del record["url"]
    (folder / RECORD).write_text(json.dumps(record | {"format": 1}))
    assert "Give the Hub's address" in kubernetes(folder).output
    said = kubernetes(folder, "--url", "https://Hub.example.org/", "--course", "a--b").output
    hub = yaml.safe_load((folder / "values.yaml").read_text())["hub"]["config"]["JupyterHub"]
    assert hub["subdomain_host"] == "https://hub.example.org" and hub["cookie_host_prefix_enabled"]
    for course in ("cs-101", "no", "a--b"):
        host = subdomain_hook_idna(f"staff-{course}", "hub.example.org", "service")
        assert host in said and host in (folder / "courses" / f"{course}.yaml").read_text()
