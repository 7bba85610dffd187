"""Record chapter 11 from a real Ollama, by running its master's cells against one.

python -m tools.record http://127.0.0.1:11434 smollm2:360m --model SmolLM2-360M-Instruct

It needs the three SDKs. Whatever the model says is kept, so read the chapter afterwards: its text
and questions describe the recording, and its tests say which claims no longer hold.

`recording.json` has `model`, `name`, `server`, `date` and `exchanges`, each a real request with its
status and response.
"""

import argparse
import io
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from datetime import UTC, datetime
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import nbformat

from lab._model.messages import Message
from lab._model.scripted import ModelError, RecordingModel, Request
from lab.chapters.ch11_real_models import recording, wire
from lab.chapters.ch11_real_models.adjusting import with_old_limit_name
from lab.chapters.ch11_real_models.real import Real
from lab.chapters.ch11_real_models.recording import Exchange
from readback.files import replace_file

MASTER = Path(__file__).resolve().parent.parent / "source/11-real-models/11-real-models.ipynb"
BREAK = "# delete this line"
SKIPPED = ("real = Real(", "lesson.ask(", "pictures.three_apis(")  # The last reads a recording.


def fetch(address: str, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
    connection = HTTPConnection(urlsplit(address).netloc, timeout=wire.TIMEOUT)
    try:
        connection.request(method, path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


@contextmanager
def tap(address: str, seen: list[Exchange]) -> Iterator[str]:
    """A go-between on loopback that notes each POST, to show what an SDK really sends."""

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(*fetch(address, "GET", self.path))

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status, raw = fetch(address, "POST", self.path, body)
            seen.append(Exchange(self.path, json.loads(body), status, json.loads(raw)))
            self.answer(status, raw)

        def answer(self, status: int, raw: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(raw)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Recorder(Real):
    """A live Ollama whose exchanges are kept, each with the call that led to it, if one did."""

    def __init__(self, name: str, address: str, seen: list[Exchange]) -> None:
        super().__init__(f"ollama:{name}", base_url=address)
        self._seen = seen
        self.kept: list[dict[str, Any]] = []

    def post(self, path: str, body: dict[str, Any]) -> Exchange:
        exchange = super().post(path, body)
        # A replay looks for the body as it was before any change for a thinking model.
        self.kept.append(vars(exchange) | {"request": deepcopy(with_old_limit_name(path, body))})
        return exchange

    def model(self, api: str | None = None) -> RecordingModel:
        live = super().model(api)

        def noted(call: Request) -> Message:
            reply = live.complete(call.system, call.messages)
            asked = {"api": api or "ollama", "system": call.system, "messages": call.messages}
            # An adapter may ask about the window first. Its last request is the call itself.
            self.kept.append({**vars(self._seen[-1]), "call": {**asked, "reply": reply}})
            return reply

        return recording.Replay(noted)


def run_master(real: Real) -> None:
    """Run the experiments on `real`. One with a line to delete runs with it, then without."""
    names: dict[str, Any] = {"real": real}
    for cell in nbformat.read(MASTER, 4).cells:
        if cell.cell_type != "code":
            continue
        lines = [line for line in cell.source.split("\n") if not line.startswith(SKIPPED)]
        exec("\n".join(lines), names)
        if BREAK in cell.source:
            exec("\n".join(line for line in lines if BREAK not in line), names)


def record(address: str, name: str, model: str, file: Path) -> int:
    """Write the recording once every request has been answered. Returns how many there were."""
    version = json.loads(fetch(address, "GET", "/api/version")[1])["version"]
    seen: list[Exchange] = []
    with tap(address, seen) as relay, redirect_stdout(io.StringIO()):
        recorder = Recorder(name, relay, seen)
        run_master(recorder)
    saved = {
        "format": recording.RECORDING.version,
        "model": model,
        "name": name,
        "server": f"Ollama {version}",
        "date": datetime.now(UTC).date().isoformat(),
        "exchanges": recorder.kept,
    }
    replace_file(file, (json.dumps(saved, indent=1, ensure_ascii=False) + "\n").encode())
    return len(recorder.kept)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("address", help="Ollama's address, beginning with http://")
    parser.add_argument("name", help="the model's name on that server")
    parser.add_argument("--model", help="its published name, for the label")
    parser.add_argument("--to", type=Path, default=recording.FILE)
    options = parser.parse_args()
    if not options.address.startswith("http://"):
        parser.error("the address must begin with http://")
    try:
        count = record(options.address, options.name, options.model or options.name, options.to)
    except (OSError, ModelError) as error:
        raise SystemExit(f"Nothing was recorded. {error}") from None
    print(f"Wrote {count} exchanges to {options.to}.")


if __name__ == "__main__":
    main()
