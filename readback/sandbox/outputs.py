"""What one cell did in a kernel: all that a mark depends on, and what is safe to show of it."""

from dataclasses import dataclass, field
from typing import Any

from lab._lesson.records import CHECK_MIME, payloads
from readback.limits import MB
from readback.sandbox.sessions import Stopped

MAX_TEXT = 20_000
MAX_OUTPUTS = 200
# HTML, SVG and JavaScript from a student's code would run in the instructor's browser.
_KEPT = ("text/plain", "image/png", "image/jpeg")
_OURS = "application/vnd.readback."


@dataclass
class CellResult:
    """Only `outputs` has a limit, so no amount of output can hide an error or a result.

    `error` is the kernel's reply or, failing that, an error that the cell showed and went on from.
    `result` is the text of its value, and `warned` the start of what went to stderr.
    """

    outputs: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""
    result: str | None = None
    used_stderr: bool = False
    failed_check: bool = False
    interrupted: Stopped | None = None
    warned: str = ""
    room: int = MAX_TEXT
    cut: bool = False

    def keep(self, kind: str, content: dict[str, Any]) -> None:
        """Keep what is safe to show of an output, until the cell has had its share."""
        if kind == "stream":
            self._keep_text(str(content["text"]), is_stderr=content.get("name") == "stderr")
        elif kind == "error":
            self.error = self.error or error_in(content)
            text = "\n".join(map(str, content["traceback"]))[-MAX_TEXT:]
            self._add(kind, ename=str(content["ename"])[:100], evalue="", traceback=[text])
        else:
            data = {k: v for k, v in content["data"].items() if k in _KEPT or k.startswith(_OURS)}
            self.failed_check |= CHECK_MIME in data and data[CHECK_MIME].get("state") != "passed"
            data = {k: v for k, v in data.items() if len(str(v)) < 4 * MB and _is_sound(k, v)}
            data["text/plain"] = str(data.get("text/plain", ""))[:MAX_TEXT]
            if kind == "execute_result":
                self.result = data["text/plain"] if self.result is None else self.result
                self._add(kind, data=data, metadata={}, execution_count=None)
            else:
                self._add(kind, data=data, metadata={})

    def _keep_text(self, text: str, *, is_stderr: bool) -> None:
        if is_stderr:
            self.used_stderr, self.warned = True, (self.warned + text)[:MAX_TEXT]
        if (text := self._share(text)) and self.outputs and "text" in self.outputs[-1]:
            self.outputs[-1]["text"] += text
        elif text:
            self._add("stream", name="stdout", text=text)

    def _add(self, kind: str, **output: Any) -> None:
        if len(self.outputs) < MAX_OUTPUTS and sum(len(str(o)) for o in self.outputs) < 4 * MB:
            self.outputs.append({"output_type": kind, **output})

    def payloads(self, mime: str) -> list[Any]:
        return list(payloads([{"outputs": self.outputs}], mime))

    def _share(self, text: str) -> str:
        kept, self.room = text[: self.room], max(self.room - len(text), 0)
        if len(kept) < len(text) and not self.cut:
            self.cut = True
            return kept + "\n… [cut]\n"
        return kept


def error_in(content: dict[str, Any]) -> str:
    return f"{content.get('ename')}: {content.get('evalue')}"[:500]


def _is_sound(mime: str, value: Any) -> bool:
    """An image is pasted into a page's HTML, so it must be nothing but base64."""
    if not mime.startswith("image/"):
        return True
    return isinstance(value, str) and not set(value) & set("<>\"'&")
