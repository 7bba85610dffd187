"""Where a server is and which key it takes, held so that the key is never shown."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from lab.real.errors import BadKey, NotSetUp

HIDDEN = "[hidden]"
_TELLING = 8  # Fewer characters than this give nothing away, and turn up in ordinary words.


@dataclass(frozen=True)
class Provider:
    """`url` is where requests go when neither the learner nor the environment names a server."""

    kind: str
    url: str
    url_variable: str
    key_variable: str


PROVIDERS = {
    each.kind: each
    for each in (
        Provider("ollama", "http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY"),
        Provider("openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        Provider(
            "anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
        ),
    )
}


class Access:
    """An address and a key. Either may be empty until `completed` has filled it in."""

    provider: Provider

    def __init__(self, url: str | None, key: str | None) -> None:
        self.url, self.key = str(url or "").strip(), str(key or "").strip()

    def __repr__(self) -> str:
        return "<an address and a key>"

    def completed(self, provider: Provider) -> "Access":
        """This, with what is missing taken from the environment, and checked."""
        self.provider = provider
        self.url = self.url or os.environ.get(provider.url_variable, "").strip() or provider.url
        self.key = self.key or os.environ.get(provider.key_variable, "").strip()
        if not self._has_sound_url():
            raise NotSetUp(
                f"The address in base_url or {provider.url_variable} should look like "
                f"{provider.url}, with no password and no '?' in it. A key goes in "
                f"{provider.key_variable}."
            )
        if not re.fullmatch(r"[!-~]*", self.key):
            raise BadKey(
                f"The key in api_key or {provider.key_variable} has a space, a line break or an "
                "unusual character in it. Copy it again."
            )
        if not self.key and self.is_default and provider.kind != "ollama":
            raise BadKey(
                f"There is no key. Set {provider.key_variable} before you start Readback, or pass "
                "api_key=getpass.getpass(). For a server of your own, give base_url instead."
            )
        return self

    def _has_sound_url(self) -> bool:
        if re.search(r"[@?#\s]", self.url) or not self.url.isprintable():
            return False
        if self.provider.kind == "ollama" and "://" not in self.url:
            self._spell_out_ollama_host()
        # This tells a server to listen everywhere. Windows refuses to call it.
        for everywhere, here in (("0.0.0.0", "127.0.0.1"), ("[::]", "[::1]")):
            self.url = re.sub(
                rf"^(https?://){re.escape(everywhere)}(?=[:/]|$)", rf"\g<1>{here}", self.url
            )
        try:
            parts = urlsplit(self.url)
            return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            return False

    def _spell_out_ollama_host(self) -> None:
        """OLLAMA_HOST may leave out the scheme, the host or the port."""
        host, slash, path = self.url.partition("/")
        host = f"127.0.0.1{host}" if host.startswith(":") else host
        port = "" if ":" in host.rpartition("]")[2] else ":11434"
        self.url = f"http://{host}{port}{slash}{path}"

    @property
    def is_default(self) -> bool:
        return self.url.rstrip("/") == self.provider.url

    @property
    def server(self) -> str:
        """The address without its path, where some gateways put a key."""
        parts = urlsplit(self.url)
        return self.without_key(f"{parts.scheme}://{parts.netloc}")

    def without_key(self, text: str) -> str:
        """`text`, unchanged but for any copy of the key."""
        return text.replace(self.key, HIDDEN) if len(self.key) >= _TELLING else text

    def quotable(self, text: str) -> str:
        """A server's complaint on one line, less each word with a part of a secret in it."""
        pieces = {
            secret[at : at + _TELLING]
            for secret in (self.key, *urlsplit(self.url).path.split("/"))
            for at in range(len(secret) - _TELLING + 1)
        }
        words = [
            HIDDEN if word == self.key or any(piece in word for piece in pieces) else word
            for word in text.split()[:60]
        ]
        return "".join(each for each in " ".join(words) if each.isprintable())[:400]
