"""A real JupyterLab on loopback, and a real Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

TOKEN = "for-tests-only"
NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("READBACK_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
needs_browser = pytest.mark.skipif(
    not CHROMIUM, reason="needs Chromium: put it on PATH, or name it in READBACK_CHROMIUM"
)
expect.set_options(timeout=60_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.2)
    raise AssertionError("waited two minutes")


@contextmanager
def serving(command, port, folder, path=f"/api/status?token={TOKEN}"):
    """Run a server until the block ends. Yields its address."""
    address = f"http://127.0.0.1:{port}"
    log = folder / "server.log"
    settings = {
        "JUPYTER_TOKEN": TOKEN,
        "JUPYTERLAB_SETTINGS_DIR": str(folder / ".settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / ".workspaces"),
        "JUPYTER_CONFIG_PATH": str(Path(__file__).with_name("jupyter")),
    }
    with log.open("wb") as output:
        server = psutil.Popen(
            [str(part) for part in command],
            cwd=folder,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(900):
            assert server.poll() is None, log.read_text()
            with suppress(OSError), direct.open(address + path, timeout=5):
                break
            time.sleep(0.2)
        yield address
    finally:
        with suppress(psutil.Error):
            for process in [server, *server.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
        server.wait()


def started_course(folder, python=sys.executable):
    """`readback start`, with its work in `folder/work`."""
    port = free_port()
    command = [python, "-m", "readback", "start", "work", "--no-browser", "--port", port]
    return serving(command, port, folder)


@contextmanager
def chromium(width=1280, height=1000, arguments=()):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*quiet, *arguments])
        page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        page.set_default_timeout(60_000)
        try:
            yield page
        finally:
            browser.close()


def configure_lab(folder, theme="JupyterLab Light", windowing="none"):
    """By default draw every cell, not only those in sight, so that a test can find them."""
    settings = {
        "notebook-extension/tracker": f'{{"windowingMode": "{windowing}"}}',
        "apputils-extension/themes": f'{{"theme": "{theme}"}}',
    }
    for name, content in settings.items():
        path = folder / ".settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)


class Lab:
    """What a learner does in JupyterLab."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        self.notebook = page.locator(".jp-NotebookPanel:visible").last

    def open(self, name):
        self.page.goto(f"{self.address}/lab/tree/{name}?token={TOKEN}&reset")
        self.wait()

    def wait(self):
        """Until this notebook has a kernel, with nothing left to run.

        The indicator alone will not do: it starts as idle, before a kernel has been asked for.
        """
        expect(self.notebook.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        idle = self.notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")
        expect(idle.last).to_be_attached()
        expect(self.notebook.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)

    def menu(self, title, item):
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(title, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def run_all(self):
        self.menu("Run", "Run All Cells")
        self.notebook.get_by_text("predictions committed").wait_for(state="attached")
        self.wait()

    def reveal(self):
        self.menu("View", "Show the Whole Chapter")
        self.page.get_by_role("dialog").get_by_role("button", name="Show everything").click()
        expect(self.notebook.locator(".rb-hidden")).to_have_count(0)

    def cell(self, code):
        editor = self.page.locator(".cm-content", has_text=code)
        return self.notebook.locator(".jp-CodeCell", has=editor).first

    def run(self, code, new_source=None):
        cell = self.cell(code)
        cell.scroll_into_view_if_needed()
        before = cell.locator(".jp-InputPrompt").inner_text()
        cell.locator(".cm-content").click()
        if new_source:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(new_source)
        self.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-InputPrompt")).not_to_have_text(before)
        self.wait()
        return cell.locator(".jp-OutputArea")

    def save(self):
        with self.page.expect_response(
            lambda reply: "/api/contents/" in reply.url and reply.request.method == "PUT"
        ):
            self.menu("File", "Save Notebook")

    def restart_kernel(self):
        self.menu("Kernel", "Restart Kernel…")
        with self.page.expect_response(lambda reply: "/restart" in reply.url):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.wait()
