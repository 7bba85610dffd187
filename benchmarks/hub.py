"""A made-up class on a real Hub logs in, runs chapter 1 and submits, all at the same moments.

    sudo READBACK_MAKE_ACCOUNTS=1 .venv/bin/python -m benchmarks.hub [--students 30]

Each student is a thread that makes the requests that JupyterLab would, on loopback.
"""

import argparse
import csv
import json
import re
import statistics
import sys
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

import psutil
import requests
import websocket

from readback.demo.students import CHAPTER

NOTEBOOK = f"{CHAPTER}/{CHAPTER}.ipynb"
PATIENCE = 600


class Student:
    def __init__(self, room: Any, account: str, solution: str) -> None:
        self.room, self.account, self.solution = room, account, solution
        self.server = room.server(account)
        self.web = requests.Session()
        self.web.trust_env = False

    def ask(self, method: str, path: str, **options: Any) -> Any:
        reply = self.web.request(method, f"{self.server}/{path}", timeout=PATIENCE, **options)
        reply.raise_for_status()
        return reply.json()

    def log_in(self) -> None:
        form = f"{self.room.address}/hub/login"
        self.web.get(form)
        password, xsrf = self.room.passwords()[self.account], self.web.cookies["_xsrf"]
        page = self.web.post(form, {"username": self.account, "password": password, "_xsrf": xsrf})
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r'"token": "(\w+)"', page.text)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.account}'s server did not start: {page.status_code}")
            time.sleep(2)
            page = self.web.get(f"{self.server}/lab")
        self.web.headers["Authorization"] = f"token {found[1]}"

    def exchange(self, action: str) -> None:
        form = {"course_id": self.room.name, "assignment_id": CHAPTER}
        if not (reply := self.ask("POST", f"assignments/{action}", data=form))["success"]:
            raise RuntimeError(reply["value"])

    def run_chapter(self) -> None:
        notebook = self.ask("GET", f"api/contents/{NOTEBOOK}")["content"]
        answers = {"chat": self.solution, "explain": f"This is {self.account}'s own answer."}
        wanted = {"path": NOTEBOOK, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.ask("POST", "api/sessions", json=wanted)["kernel"]["id"]
        self.socket = websocket.create_connection(
            f"{self.server.replace('http', 'ws', 1)}/api/kernels/{kernel}/channels",
            header=[f"Authorization: {self.web.headers['Authorization']!s}"],
            timeout=PATIENCE,
            http_no_proxy=["127.0.0.1"],
        )
        for cell in notebook["cells"]:
            cell["source"] = answers.get(cell["id"], cell["source"])
            if cell["cell_type"] == "code":
                cell["outputs"] = self._execute(cell["source"])
        self.ask("PUT", f"api/contents/{NOTEBOOK}", json={"type": "notebook", "content": notebook})

    def _execute(self, code: str) -> list[dict[str, Any]]:
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        self.socket.send(json.dumps({**request, "content": {"code": code, "silent": False}}))
        outputs = []
        while True:
            message = json.loads(self.socket.recv())
            kind, content = message["header"]["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != header["msg_id"]:
                continue
            if kind == "error":
                raise RuntimeError(f"{self.account}: {content['evalue']}")
            if kind in ("stream", "display_data", "execute_result"):
                content.pop("transient", None)
                outputs.append({"output_type": kind, **content})
            if content.get("execution_state") == "idle":
                return outputs


def at_once(label: str, students: list[Student], action: Callable[[Student], None]) -> None:
    start = time.perf_counter()
    with ThreadPoolExecutor(len(students)) as pool:
        list(pool.map(action, students))
    print(f"{label}: the last was done after {time.perf_counter() - start:.1f} s", flush=True)


def memory_by_account(hub: psutil.Process) -> dict[str, float]:
    """Proportional set size in MB, which shares out the pages that processes have in common."""
    used: dict[str, float] = {}
    for process in [hub, *hub.children(recursive=True)]:
        name = process.username()
        used[name] = used.get(name, 0) + process.memory_full_info().pss / 2**20
    return used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    size = parser.parse_args().students
    support = import_module("tests.support.hub")
    solution = import_module("tests.support.notebooks").solution()
    if reason := support.why_not():
        sys.exit(f"This benchmark {reason}.")
    with support.classroom() as room, support.localhost_names():
        students = [Student(room, f"{room.name}-s{n:02}", solution) for n in range(size)]
        rows = [f"{each.account},Made-up," for each in students]
        room.setup(rows, "--instructor", f"{room.name}-kim", "--yes")
        room.shell(room.grader, "readback release 1")
        with room.running() as hub:
            at_once("Log in and start a server", students, Student.log_in)
            at_once("Fetch", students, lambda each: each.exchange("fetch"))
            at_once("Run every cell and save", students, Student.run_chapter)
            at_once("Submit", students, lambda each: each.exchange("submit"))
            used = memory_by_account(hub)
        print(room.shell(room.grader, "readback grade 1 && readback export").stdout)
        theirs = [used.pop(each.account) for each in students]
        print(
            f"Memory a student: median {statistics.median(theirs):.0f} MB, most {max(theirs):.0f}"
        )
        print(f"Hub, proxy, culler and formgrader: {sum(used.values()):.0f} MB")
        with (room.course / "grades.csv").open() as file:
            full = {row["id"] for row in csv.DictReader(file) if row[CHAPTER] == "7"}
        whole = [
            name
            for name in full
            if f"This is {name}"
            in (room.course / "feedback" / name / CHAPTER / f"{CHAPTER}.html").read_text()
        ]
        print(
            f"{len(whole)} of {size} have their own answer in their feedback, and full code marks"
        )
        sys.exit(len(whole) != size)


if __name__ == "__main__":
    main()
