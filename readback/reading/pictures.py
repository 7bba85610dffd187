"""The pictures in a cell, as `data:` addresses that can hold nothing but a bitmap."""

import hashlib
import mimetypes
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_BITMAP = rf"data:(?:{'|'.join(KINDS)});base64,[A-Za-z0-9+/=]+"
_REFERENCE = re.compile(rf"""{_BITMAP}|attachment:([^\s"'<>()]{{1,300}}(?:\(\d+\)\.\w+)?)""")

_FROM_FILE = re.compile(r"(!\[[^\]\n]{0,300}\])\(<?([^:()<>\n]{1,300})>?\)")
MAX_FILES = 20


def pasted_in(cell: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    """Each attachment's name and address. One that is not a bitmap has an empty address."""
    found = cell.get("attachments")
    return tuple((k, _address(v)) for k, v in found.items()) if isinstance(found, dict) else ()


def plots_in(cell: dict[str, Any]) -> tuple[str, ...]:
    found = cell.get("outputs")
    outputs = [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []
    return tuple(filter(None, (_address(each.get("data")) for each in outputs)))


def _address(bundle: Any) -> str:
    for kind in KINDS if isinstance(bundle, dict) else ():
        if kind not in bundle:
            continue
        parts = content if isinstance(content := bundle[kind], list) else [content]
        encoded = "".join(part for part in parts if isinstance(part, str)).replace("\n", "")
        if is_bitmap(address := f"data:{kind};base64,{encoded}"):
            return address
    return ""


def from_file(name: str, content: bytes) -> str:
    """The address of a file's picture. It is empty unless the name is that of a bitmap."""
    kind = mimetypes.guess_type(name)[0]
    return f"data:{kind};base64,{b64encode(content).decode()}" if kind in KINDS else ""


def is_bitmap(address: str) -> bool:
    return bool(re.fullmatch(_BITMAP, address))


def keep(address: str, pictures: dict[str, str]) -> str:
    """Adds a picture under a name that changes with it, and returns that name."""
    name = f"attachment:{hashlib.sha256(address.encode()).hexdigest()[:12]}"
    pictures[name] = address
    return name


def take_pictures(text: str, pasted: Mapping[str, str], pictures: dict[str, str]) -> str:
    """Moves a text's pictures into `pictures`. Two cells' `image.png` get different names."""

    def named(match: re.Match[str]) -> str:
        address = pasted.get(match[1], pasted.get(unquote(match[1]))) if match[1] else match[0]
        return match[0] if address is None else keep(address, pictures)

    for name in (name for name in pasted if " " in name):
        text = text.replace(f"attachment:{name}", f"attachment:{quote(name)}")
    return _REFERENCE.sub(named, text)


def paste_files(text: str, beside: Callable[[str], bytes | None]) -> tuple[str, dict[str, str]]:
    """The text as if the pictures that it shows from files had been pasted in, and those."""
    pasted: dict[str, str] = {}

    def attached(match: re.Match[str]) -> str:
        name = unquote(match[2]).removeprefix("./")
        if name not in pasted:
            content = beside(name)
            pasted[name] = from_file(name, content) if content and len(pasted) < MAX_FILES else ""
        return f"{match[1]}(attachment:{quote(name)})"

    return _FROM_FILE.sub(attached, text), pasted
