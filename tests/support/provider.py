"""An OpenID Connect provider on loopback. Like many real ones, it has people log in at another origin than its own."""

import base64
import hashlib
import json
import secrets
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

import jwt

CLIENT_ID, SECRET = "joute", "the secret that the site + the provider share"
BASIC, POST = "client_secret_basic", "client_secret_post"


class _Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.is_awake.wait()
        query = dict(parse_qsl(address.query))
        if address.path == "/.well-known/openid-configuration":
            paths = {f"{name}_endpoint": f"{server.url}/{name}" for name in ("authorization", "token", "userinfo")}
            methods = (
                {"token_endpoint_auth_methods_supported": server.offered_methods} if server.offered_methods else {}
            )
            self.answer({"issuer": server.url, "jwks_uri": f"{server.url}/keys", **paths, **methods})
        elif address.path == "/authorization":
            self.send_on(f"http://localhost:{server.server_port}/consent?{address.query}")
        elif address.path == "/consent":
            server.code, server.asked = secrets.token_hex(), query
            outcome = {"code": server.code} if server.person else {"error": "access_denied"}
            self.send_on(f"{query['redirect_uri']}?{urlencode({'state': query['state'], **outcome})}")
        else:
            self.answer(server.person, self.headers["Authorization"] == f"Bearer {server.code}")

    def do_POST(self):
        server = self.server
        given = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(given.get("code_verifier", "").encode()).digest())
        challenge = proof.decode().rstrip("=")
        expected = (
            server.code,
            {server.demanded_method: [CLIENT_ID, SECRET]},
            server.asked.get("code_challenge", challenge),
        )
        claims = {"iss": server.url, "aud": CLIENT_ID, "sub": server.person["sub"], "exp": time.time() + 60}
        tokens = {"access_token": server.code, "id_token": jwt.encode(claims | server.forged_claims, SECRET)}
        server.presented.append(credentials := self.credentials(given))
        self.answer(tokens, (given["code"], credentials, challenge) == expected)

    def credentials(self, form):
        found = {POST: [form["client_id"], form["client_secret"]]} if "client_secret" in form else {}
        if header := self.headers["Authorization"]:
            pair = base64.b64decode(header.removeprefix("Basic ")).decode().split(":", 1)
            found[BASIC] = list(map(self.server.decode, pair))
        return found

    def answer(self, data, is_granted=True):
        self.send_response(200 if is_granted else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(self.server.nonsense or json.dumps(data if is_granted else {}).encode())

    def send_on(self, address):
        self.send_response(302)
        self.send_header("Location", address)
        self.end_headers()

    def log_message(self, *words):
        pass


class Provider(ThreadingHTTPServer):
    """It vouches for `person`, or says that they refused if that is None. It hangs while `is_awake` is clear."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Endpoints)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.person = {"sub": "42", "name": "Newcomer", "email": "new@example.org", "email_verified": True}
        self.forged_claims, self.nonsense, self.is_awake = {}, b"", Event()
        self.is_awake.set()
        self.offered_methods, self.demanded_method, self.decode, self.presented = [], BASIC, unquote_plus, []
        self.variables = {
            "JOUTE_OIDC_URL": self.url,
            "JOUTE_OIDC_CLIENT_ID": CLIENT_ID,
            "JOUTE_OIDC_SECRET": SECRET,
            "JOUTE_OIDC_LABEL": "Campus",
        }

    def handle_error(self, request, client_address):
        """A site that gave up waiting is no error."""


@contextmanager
def running_provider():
    with Provider() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.is_awake.set()
            server.shutdown()
