"""Read a chapter as a learner sees it: run it in JupyterLab and photograph it, top to bottom.

python -m tests.support.screenshots 01-no-memory OUT_FOLDER [--dark] [--blank]
"""

import argparse
import tempfile
from pathlib import Path

from tests.support import notebooks
from tests.support.browser import Lab, chromium, configure_lab, started_course

HEIGHT = 1900


def photograph(chapter, out, *, dark=False, blank=False):
    """Unless `blank`, the exercises are solved and every second prediction is committed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        configure_lab(folder, "JupyterLab Dark" if dark else "JupyterLab Light")
        notebook = notebooks.load(notebooks.ROOT / "notebooks" / f"{chapter}.ipynb")
        for exercise, source in {} if blank else notebooks.solutions(chapter).items():
            notebooks.cell(notebook, exercise).source = source
        notebooks.save(notebook, folder / "work" / f"{chapter}.ipynb")
        answers = notebooks.answers_file([] if blank else notebooks.records(chapter)[::2])
        (folder / "work" / f"{chapter}.answers.jsonl").write_text(answers)
        with started_course(folder) as address, chromium(1150, HEIGHT) as page:
            lab = Lab(page, address)
            lab.open(f"{chapter}.ipynb")
            page.keyboard.press("ControlOrMeta+b")
            lab.reveal()
            lab.run_all()
            page.wait_for_timeout(1500)
            scroller = lab.notebook.locator(".jp-WindowedPanel-outer")
            height = lab.notebook.locator(".jp-WindowedPanel-viewport").bounding_box()["height"]
            for number, top in enumerate(range(0, int(height), HEIGHT - 200), 1):
                scroller.evaluate("(node, top) => node.scrollTop = top", top)
                page.wait_for_timeout(400)
                page.screenshot(path=out / f"{chapter}-{number:02}.png")
                print(out / f"{chapter}-{number:02}.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter")
    parser.add_argument("out", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--blank", action="store_true")
    photograph(**vars(parser.parse_args()))
