"""A small OpenID Connect provider on loopback, which signs in whoever the test says."""

import json
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from threading import Thread
from urllib.parse import parse_qsl, urlencode

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "dashboard", "client-secret"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.published_key = self.signing_key = new_key()
        # What the ID token says, and what only the UserInfo endpoint says.
        self.claims, self.profile = {}, {}
        self.requests_by_code = {}


def new_key():
    return ECKey.generate_key("P-256", {"kid": "only"})


@contextmanager
def running_provider():
    with Provider() as provider:
        Thread(target=provider.serve_forever, args=(0.01,), daemon=True).start()
        yield provider
        provider.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider = self.server
        path, _mark, query = self.path.partition("?")
        if path == "/authorize":
            asked, code = dict(parse_qsl(query)), token_hex()
            provider.requests_by_code[code] = asked
            back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            return self._answer(303, {}, Location=back)
        endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
        metadata = {name: f"{provider.issuer}/{end}" for name, end in (endpoints | {"userinfo_endpoint": "me"}).items()}
        metadata |= {"issuer": provider.issuer, "id_token_signing_alg_values_supported": ["ES256"]}
        answers = {
            "/.well-known/openid-configuration": metadata,
            "/keys": {"keys": [provider.published_key.as_dict(private=False)]},
            "/me": {"sub": provider.claims.get("sub")} | provider.profile,
        }
        return self._answer(200, answers[path])

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = provider.requests_by_code.pop(form["code"], {})
        challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        proof = {"code_challenge": challenge, "code_challenge_method": "S256", "redirect_uri": form["redirect_uri"]}
        basic = f"Basic {b64encode(f'{CLIENT_ID}:{CLIENT_SECRET}'.encode()).decode()}"
        if self.headers["Authorization"] != basic or not proof.items() <= asked.items():
            return self._answer(400, {"error": "invalid_grant"})
        now = int(time.time())
        claims = {"iss": provider.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        id_token = jwt.encode({"alg": "ES256", "kid": "only"}, claims | provider.claims, provider.signing_key)
        return self._answer(200, {"access_token": token_hex(), "token_type": "Bearer", "id_token": id_token})

    def _answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
