"""What a visit to the browser edition fetches and how long it takes, beside a bare JupyterLite.

python -m benchmarks.site [ROUNDS]
"""

import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from readback.files import replace_file
from readback.site import contents, python
from readback.site.build import build
from readback.site.fetching import fetch
from readback.site.lite import build_lite

support = import_module("tests.support.site")
LIMIT_BYTES = {"first": 15_000_000, "second": 100_000}
ONLY_FOR_OURS = ("ipywidgets", "jinja2", "jupyter_core", "markupsafe", "platformdirs")
FIRST_CELL = """async () => {
    await jupyterapp.restored;
    const cells = [{ cell_type: "code", metadata: {}, source: "6 * 7", outputs: [] }];
    const metadata = { kernelspec: { name: "python", display_name: "Python" } };
    const content = { cells, metadata, nbformat: 4, nbformat_minor: 4 };
    const path = `${Date.now()}.ipynb`;
    await jupyterapp.serviceManager.contents.save(path, { type: "file", format: "json", content });
    const panel = await jupyterapp.commands.execute("docmanager:open", { path });
    await panel.revealed;
    await panel.sessionContext.ready;
    await jupyterapp.commands.execute("notebook:run-all-cells");
    const result = panel.model.cells.get(0).outputs.get(0)?.data["text/plain"];
    panel.dispose();
    return result;
}"""


def build_bare(folder: Path) -> None:
    """The same JupyterLite and Pyodide, with the kernel alone: no widgets, and nothing of ours."""
    fetched = fetch(print)
    wheels = [w for w in python.libraries(fetched) if not w.filename.startswith(ONLY_FOR_OURS)]
    files, kernel = python.python(fetched.pyodide, wheels)
    del kernel["loadPyodideOptions"]["env"]
    build_lite(folder, [fetched.wheels[python.KERNEL]], kernel, {"exposeAppInBrowser": True})
    for at, raw in files.items():
        replace_file(folder / at, raw)


def to_first_question(page: Any, address: str) -> None:
    page.goto(f"{address}lab/index.html?path=01-no-memory.ipynb")
    page.wait_for_function("document.querySelector('.rb-commit')?.checkVisibility()", polling=50)


def to_first_cell(page: Any, address: str) -> None:
    page.goto(f"{address}lab/index.html?reset")
    page.wait_for_function("Boolean(window.jupyterapp)", polling=50)
    if (result := page.evaluate(FIRST_CELL)) != "42":
        raise SystemExit(f"The bare site's cell gave {result!r}.")


def measure(host: Any, profile: Path, go: Callable[[Any, str], None]) -> tuple[float, int, int]:
    """Seconds, bytes and requests, in a browser that has just been started."""
    host.sent = []
    with support.visiting(host, profile) as visit:
        began = time.perf_counter()
        go(visit.page, host.address)
        seconds = time.perf_counter() - began
    return seconds, sum(size for _, _, size in host.sent), len(host.sent)


def main() -> int:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 5
    seen = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        build(ours := Path(scratch, "ours"), contents.self_study())
        build_bare(bare := Path(scratch, "bare"))
        with support.hosting(ours, seconds=0) as one, support.hosting(bare, seconds=0) as other:
            sites = {"Readback": (one, to_first_question), "bare": (other, to_first_cell)}
            for name, (host, go) in sites.items():  # The host compresses each file once.
                measure(host, Path(scratch, f"warm-{name}"), go)
            for turn in range(rounds):
                for name, (host, go) in sites.items():
                    for visit in LIMIT_BYTES:
                        seen[name, visit].append(measure(host, Path(scratch, f"{name}{turn}"), go))
    for (name, visit), taken in seen.items():
        times, sizes, requests = zip(*taken, strict=True)
        print(
            f"{name}, {visit} visit: median {statistics.median(times):.1f} s ({min(times):.1f} to "
            f"{max(times):.1f}), at most {max(sizes):,} bytes in {max(requests)} requests"
        )
    return any(
        size > most for at, most in LIMIT_BYTES.items() for _, size, _ in seen["Readback", at]
    )


if __name__ == "__main__":
    sys.exit(main())
