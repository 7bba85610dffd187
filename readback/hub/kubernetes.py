"""`readback hub kubernetes`: the files that a Zero to JupyterHub cluster needs.

`.readback-cluster.json` has the `courses`, the `registry`, a hash of each file as it was `written`
and, from version 2, the Hub's `url`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path

from lab._lesson.formats import Format
from readback import shipped, slim
from readback.errors import Problem, refusing_newer
from readback.files import FileUpdate, replace_file, sha256
from readback.hub.layout import COURSE_NAME, origin_in
from readback.hub.templates import render

CHART, JUPYTERHUB = "4.4.0", "5.5.0"  # The images need the JupyterHub that the chart runs.
EXAMPLE_REGISTRY = "registry.example.edu/teaching"
EXAMPLE_URL = "https://hub.example.edu"
RECORD = ".readback-cluster.json"
FORMAT = Format("record of a cluster's files", (lambda old: {**old, "url": ""},))
_WORD = r"[a-z0-9]+(?:[._-][a-z0-9]+|--[a-z0-9]+)*"
REGISTRY = rf"{_WORD}(?::[0-9]{{1,5}})?(?:/{_WORD})*"


@dataclass
class Cluster:
    """What was asked for. `written` has a hash of each file as we last offered it."""

    courses: list[str] = field(default_factory=list)
    registry: str = EXAMPLE_REGISTRY
    written: dict[str, str] = field(default_factory=dict)
    url: str = EXAMPLE_URL

    def desk_of(self, course: str) -> str:
        """The origin that JupyterHub gives its staff's server, which no student's page shares."""
        label = f"staff-{course}--service"
        if "--" in course:  # Only JupyterHub knows the hash that it puts in such a name.
            from jupyterhub.utils import subdomain_hook_idna

            label = subdomain_hook_idna(f"staff-{course}", "", "service").rstrip(".")
        return self.url.replace("://", f"://{label}.")


@dataclass
class ClusterFiles:
    """`to_merge` and `left_over` are edited files: ours has changed, or is no longer made."""

    cluster: Cluster
    wrote: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    to_merge: list[str] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)


def write(
    folder: Path,
    *,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    registry: str | None = None,
    url: str | None = None,
) -> ClusterFiles:
    """Bring `folder` up to date. What is not given stays as it was on the last run."""
    before = _read(folder / RECORD)
    done = ClusterFiles(_with_options(before, add, remove, registry))
    if not (url or before.url):
        raise Problem(
            "Each desk and each student's server now gets a host name of its own. Give the Hub's "
            f"address, as in --url {EXAMPLE_URL}. Its DNS and its certificate must also cover "
            "every name under it. Nothing was changed."
        )
    done.cluster.url = origin_in(url) if url else before.url
    (folder / "images" / "staff").mkdir(0o700, parents=True, exist_ok=True)  # It has the solutions.
    images = {}
    for who, files in _image_folders():
        _bring_up(folder, files, before, done, under=f"images/{who}/")
        name = f"{done.cluster.registry}/readback-{who}"
        images[who] = {"name": name, "tag": _tag(folder, files)}
    facts: dict[str, object] = {"courses": done.cluster.courses, "images": images, "chart": CHART}
    facts |= {"url": done.cluster.url, "desk_of": done.cluster.desk_of}
    for name in ("values.yaml", "lti.yaml"):
        _bring_up(folder, {name: render(f"{name}.txt", **facts)}, before, done, under=name)
    pods = {
        f"courses/{course}.yaml": render("course.yaml.txt", course=course, **facts)
        for course in done.cluster.courses
    }
    _bring_up(folder, pods, before, done, under="courses/")
    replace_file(folder / RECORD, json.dumps(FORMAT.stamp(asdict(done.cluster)), indent=1).encode())
    done.commands = render("commands.txt", **facts).decode().splitlines()
    return done


def _read(record: Path) -> Cluster:
    try:
        with refusing_newer(record):
            data = FORMAT.read(json.loads(record.read_bytes()))
        courses, written = [*map(str, data["courses"])], {**data["written"]}
        return Cluster(courses, str(data["registry"]), written, str(data["url"]))
    except FileNotFoundError:
        return Cluster()
    except (ValueError, KeyError, TypeError):
        raise Problem(f"{record} is damaged. Delete it, and give every option again.") from None


def _with_options(
    before: Cluster, add: Sequence[str], remove: Sequence[str], registry: str | None
) -> Cluster:
    known = {*before.courses, *add} or {"readback"}
    for course in known:
        if not re.fullmatch(COURSE_NAME, course):
            raise Problem(
                f"{course!r} cannot name a course. --course takes 2 to 25 lower-case letters, "
                "digits and inner hyphens, and a letter comes first."
            )
    for course in set(remove) - known:
        raise Problem(f"There is no course {course!r} to remove, only {', '.join(sorted(known))}.")
    if known <= set(remove):
        raise Problem("That would leave no course. Add the next one with --course.")
    registry = before.registry if registry is None else registry.rstrip("/")
    if len(registry) > 200 or not re.fullmatch(REGISTRY, registry):
        raise Problem(
            f"--registry {registry!r} is not a place for images. Give one such as "
            f"{EXAMPLE_REGISTRY}, in lower case, with no https:// and no tag."
        )
    return Cluster(sorted(known - set(remove)), registry)


def _image_folders() -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each image is built from a folder of its own, so the students' cannot take in a solution."""
    tested = shipped.constraints().read_text(encoding="utf-8")
    pins = re.sub(r"(?m)^jupyterhub==.*", f"jupyterhub=={JUPYTERHUB}", tested).partition("\n")[2]
    pages = {f"pages/{name}": page for name, page in shipped.reference_pages().items()}
    students = {"jupyter/nbgrader_config.py": render("nbgrader_config.py.txt"), **pages}
    for who, settings, wheel, files in (
        ("student", "student", slim.student_wheel(), students),
        ("staff", "grader", slim.staff_wheel(), {}),
    ):
        for name in ("jupyter_server_config.py", "labconfig/page_config.json"):
            files[f"jupyter/{name}"] = render(f"{settings}/{name}.txt")
        files["Dockerfile"] = render("Dockerfile.txt", who=who)
        files |= {"constraints.txt": pins.encode(), wheel.filename: wheel.content}
        yield who, {f"images/{who}/{name}": content for name, content in files.items()}


def _tag(folder: Path, files: dict[str, bytes]) -> str:
    """It changes with the image's files, edits included, so that no node keeps a stale one."""
    hashes = "".join(_hash((folder / name).read_bytes()) for name in sorted(files))
    return f"{metadata.version('readback-course')}-{_hash(hashes.encode())[:10]}"


def _hash(content: bytes) -> str:
    """A checkout on Windows changes line ends, which is no edit."""
    return sha256(content.replace(b"\r\n", b"\n"))


def _bring_up(
    folder: Path, files: dict[str, bytes], before: Cluster, done: ClusterFiles, *, under: str
) -> None:
    """Write `files`, and remove ours that were `under` the same place and are not among them."""
    for name, content in files.items():
        last = before.written.get(name, "")
        update = FileUpdate(folder / name, content, last, _hash)
        done.cluster.written[name] = update.digest
        if update.apply():
            done.wrote.append(name)
        elif update.edited:
            offer = FileUpdate(folder / f"{name}.new", content, last, _hash)
            if offer.edited:
                done.cluster.written[name] = last  # To be offered once that is out of the way.
            elif offer.is_new:
                offer.apply()
            if offer.path.exists():
                done.to_merge.append(name)
    for path in sorted((folder / under).rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name in before.written and name not in files:
            if _hash(path.read_bytes()) != before.written[name]:
                done.left_over.append(name)
            else:
                path.unlink()
                done.removed.append(name)
