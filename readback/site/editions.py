"""The notebooks as the site has them, and as it offers them to a hosted notebook such as Colab."""

import json
import posixpath
import re
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lab._ui.view import environment
from readback import shipped, slim
from readback.site.contents import Contents, title_of

TEMPLATES = shipped.PACKAGE / "templates" / "site"
HOSTED = "hosted"
KERNEL = {"display_name": "Python (Pyodide)", "language": "python", "name": "python"}
IN_A_BROWSER = {
    r"(?s)<details><summary>To use a running model instead</summary>.*?</details>": (
        "**In this browser edition the chapter always runs on its recording**, because a page "
        "cannot reach a model's server. To use one, install Readback on your own computer."
    ),
    r"(?s)To see Tau's own code for each step, first run this.*?```.*?```": (
        "To see Tau's own code for each step, get the file that the tour names from the Python "
        "package `tau-ai`, and drag it into the list of files, beside this notebook."
    ),
    r"(?s)Save your\snotebooks, open a terminal.*?you get the stand-in\.": (
        "Open\n[Your harness]({up}harness.ipynb). That page gathers your own solutions into "
        "`harness.py`, says which are\nstill missing, and lets you talk through that file to the "
        "stand-in."
    ),
    r"Save this notebook\. Then open a terminal in the folder of your notebooks\.": (
        "A page cannot write a project. So download your notebooks into one folder of your own "
        "computer, install Readback there, and run these commands in that folder."
    ),
}
"""Passages that assume a terminal or a socket, and what stands in their place."""
WHEN_HOSTED = {
    r" You need no account, key or network\.": "",
    r"Questions appear by themselves,[^.]*\.": "Answer each question before you read on.",
}


def in_browser(contents: Contents, url: str) -> dict[str, bytes]:
    """The learner's folder, with the site's own two pages."""
    files = {
        at: _adapted(at, raw) if at.endswith(".ipynb") else raw
        for at, raw in contents.files.items()
    }
    hosted = url and f"{url}{HOSTED}/index.html"
    for name in ("start", "harness"):
        page = _page(name, chapters=_links(contents), for_class=contents.for_class, hosted=hosted)
        files[f"{name}.ipynb"] = page
    return files


def hosted(contents: Contents, url: str) -> dict[str, bytes]:
    """The site's `hosted/` folder. Its wheel keeps one name, so that old copies go on working."""
    wheel = slim.wheel("readback-lab", slim.package("lab"), slim.LAB_NEEDS, version="1")
    files = {**contents.files, wheel.filename: wheel.content}
    del files["review.ipynb"]  # A hosted notebook has no folder of chapters to look at.
    for at in contents.notebooks:
        folder = posixpath.dirname(at)
        beside = {
            other.removeprefix(f"{folder}/"): f"{url}{HOSTED}/{quote(other)}"
            for other in contents.files
            if other.startswith(f"{folder}/") and not other.endswith(".ipynb")
        }
        source = _text("install.py.txt", wheel=f"{url}{HOSTED}/{wheel.filename}", beside=beside)
        notebook = _reworded(at, files[at], WHEN_HOSTED)
        notebook["cells"].insert(0, _cell("install", "code", source))
        files[at] = _saved(notebook)
    index = environment(TEMPLATES).get_template("hosted.html").render(chapters=_links(contents))
    return {f"{HOSTED}/{at}": raw for at, raw in (files | {"index.html": index.encode()}).items()}


def _links(contents: Contents) -> list[tuple[str, str]]:
    return [(title_of(at, contents.files[at]), quote(at)) for at in contents.notebooks]


def _adapted(path: str, raw: bytes) -> bytes:
    notebook = _reworded(path, raw, IN_A_BROWSER)
    notebook["metadata"]["kernelspec"] = KERNEL
    return _saved(notebook)


def _reworded(path: str, raw: bytes, passages: dict[str, str]) -> dict[str, Any]:
    notebook: dict[str, Any] = json.loads(raw)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and not cell["metadata"].get("nbgrader"):
            text = "".join(cell["source"])
            for passage, instead in passages.items():
                text = re.sub(passage, instead.format(up="../" * path.count("/")), text)
            cell["source"] = text
    return notebook


def _page(name: str, **values: Any) -> bytes:
    """A notebook from a Markdown template, whose fenced Python becomes its code cells."""
    parts = re.split(r"(?s)```python\n(.*?)```", _text(f"{name}.md", **values))
    cells = [
        _cell(f"{name}-{at}", "code" if at % 2 else "markdown", part.strip())
        for at, part in enumerate(parts)
        if part.strip()
    ]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return _saved({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _text(template: str, **values: Any) -> str:
    plain = Environment(
        loader=FileSystemLoader(TEMPLATES), undefined=StrictUndefined, trim_blocks=True
    )
    plain.filters["label"] = lambda text: re.sub(r"([][<>\\])", r"\\\1", text)
    return plain.get_template(template).render(**values).strip()


def _cell(name: str, kind: str, source: str) -> dict[str, Any]:
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"id": name, "cell_type": kind, "metadata": {}, "source": source, **unrun}


def _saved(notebook: dict[str, Any]) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
