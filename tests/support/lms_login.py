"""A made-up LMS, as much of one as an LTI 1.3 launch needs. Run by the Hub's Python, for its PyJWT.

It vouches for what the launch's `login_hint` says, as JSON: an email, a login, a context and roles.
With `ahead`, its clock is that many seconds fast.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

KEY = rsa.generate_private_key(65537, 2048)
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"


def launch(asked):
    who = json.loads(asked["login_hint"])
    now = int(time.time()) + who.get("ahead", 0)
    claims = {
        "version": "1.3.0",
        "message_type": "LtiResourceLinkRequest",
        "deployment_id": "1",
        "target_link_uri": asked["redirect_uri"],
        "resource_link": {"id": "1"},
        "context": {"id": who["context"]},
        "roles": who["roles"],
        "custom": {"login": who.get("login")},
    }
    token = {CLAIM + name: value for name, value in claims.items()}
    token |= {"iss": "https://lms.example.edu", "aud": asked["client_id"], "nonce": asked["nonce"]}
    token |= {"sub": "1", "email": who["email"], "iat": now, "exp": now + 600}
    fields = {"id_token": jwt.encode(token, KEY, "RS256", {"kid": "1"}), "state": asked["state"]}
    inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
    form = f'<form method="post" action="{asked["redirect_uri"]}">{inputs}</form>'
    return f"<!doctype html>{form}<script>document.forms[0].submit()</script>"


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        public = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
        keys = json.dumps({"keys": [public | {"kid": "1"}]})
        page = launch(dict(parse_qsl(address.query))) if address.path == "/authorize" else keys
        self.send_response(200)
        self.end_headers()
        self.wfile.write(page.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Pages).serve_forever()
