"""How soon a commit shows the next stretch, and how soon a finished chapter is alive again.

python -m benchmarks.unrolling [CHAPTER ...]
"""

import compileall
import statistics
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from lab import chapters

browser, pages = import_module("tests.support.browser"), import_module("tests.support.pages")
LIMIT_MS = {"commit": 200, "alive": 2000}
# Both clocks run in the page, and stop once the first frame that shows the result is painted.
# They do not look on every frame: that would take the idle time in which JupyterLab draws cells.
CLOCKS = """
window.until = (done, since) => new Promise(stop => {
    const painted = () => scheduler.postTask(
        () => stop(performance.now() - since()), { priority: "user-blocking" });
    const look = () => done() && (changes.disconnect(), requestAnimationFrame(painted));
    const changes = new MutationObserver(look);
    changes.observe(document, { subtree: true, childList: true, attributeFilter: ["class"] });
    look();
});
window.commits = [];
addEventListener("click", ({ target, timeStamp }) => {
    const next = target.closest(".rb-commit")?.closest(".jp-Cell").nextElementSibling;
    if (next) commits.push(until(() => !next.matches(".rb-hidden"), () => timeStamp));
}, true);
window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        this.addEventListener("message", ({ data, timeStamp }) => {
            const text = typeof data === "string" ? data : new TextDecoder().decode(data);
            if (text.includes("kernel_info_reply")) window.kernelReady ??= timeStamp;
        });
    }
};
"""
ALIVE = """([cards, controls]) => until(
    () => window.kernelReady && document.querySelectorAll(".rb-answer").length >= cards
        && document.querySelectorAll(".rb-controls").length >= controls,
    () => kernelReady,
)"""


def measure(chapter: Any, name: str) -> tuple[list[float], float]:
    """Answer every question, run all, save, end the kernel and open it again."""
    chapter.thinking = 500
    chapter.fetch(name).show()
    chapter.notebook.locator(".jp-Cell:last-child .jp-InputArea").wait_for(state="attached")
    chapter.answer_until()
    commits = chapter.page.evaluate("Promise.all(commits.splice(0))")
    chapter.run_all()
    # Mallory's console needs the learner's own code, so it is not woken.
    waking = chapter.notebook.locator(".jp-Cell").filter(has_not_text="Mallory sends")
    counts = [len(chapter.places), waking.locator(".rb-controls").count()]
    chapter.save()
    chapter.page.goto("about:blank")
    pages.end_kernels(chapter.address)
    alive = chapter.visit().page.evaluate(ALIVE, counts)
    chapter.close()
    return commits, alive


def main() -> int:
    compileall.compile_dir(Path(chapters.__file__).parents[1], quiet=1)
    times: dict[str, list[float]] = {"commit": [], "alive": []}
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.started_course(Path(folder)) as address,
        browser.chromium() as page,
    ):
        page.add_init_script(CLOCKS)
        for name in sys.argv[1:] or chapters.ids():
            commits, alive = measure(pages.Chapter(page, address, Path(folder, "work"), name), name)
            print(f"  {name}: commits {sorted(map(round, commits))} ms, alive in {alive:.0f} ms")
            times["commit"] += commits
            times["alive"].append(alive)
    for what, taken in times.items():
        middle, worst = statistics.median(taken), max(taken)
        print(f"{what}: median {middle:.0f} ms, slowest {worst:.0f} ms of {len(taken)}")
    return any(max(taken) > LIMIT_MS[what] for what, taken in times.items())


if __name__ == "__main__":
    sys.exit(main())
