"""A stateful GitHub on loopback, with real git repositories behind it.

Tests act as people, through `FakeRepository` and `FakePull`; the bot acts through HTTP. GitHub's limits
hold, and a comment of the bot's that no test has read fails the test.
"""

import hmac
import json
import re
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count

import requests
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.service import listening
from tests.support.fake_github import api, app_api, checks_api, graphql, hook_api
from tests.support.fake_github.objects import APP_ID, INSTALLATION_ID, user_json
from tests.support.fake_github.repository import FakeRepository

WEBHOOK_SECRET = "webhook-secret-of-the-tests"


@cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


class Clock:
    """Stands still until it is moved."""

    def __init__(self, start=None):
        self.time = start or datetime.now(UTC).replace(microsecond=0)

    def now(self):
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


@dataclass
class Fault:
    method: str
    path: str  # A regular expression.
    status: int
    after_write: bool = False
    headers: dict = field(default_factory=dict)
    body: dict | None = None
    seconds: float = 0  # How long the request takes. With status 0, it then succeeds.


TOO_QUICKLY = {"message": "Validation Failed", "errors": ["was submitted too quickly"]}


@dataclass
class Delivery:
    event: str
    payload: dict
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


class FakeGitHub:
    def __init__(self, folder, clock=None, is_enterprise=False):
        self.prefix = "/api/v3" if is_enterprise else ""
        self.folder = folder
        self.clock = clock or Clock()
        self.key = private_key()
        self.url = None
        self.webhook_url = None
        self.settle = lambda: None  # Returns once the bot has dealt with what it was sent.
        self.permissions = {"actions": "read", "contents": "read"}
        self.is_installed = True
        self.repositories = {}
        self.tokens = set()
        self.requests = []  # (method, path) of each call to the API.
        self.writes = []  # Those that changed something.
        self.faults = []
        self.weather = lambda request: None  # Gives a Fault for any request that it likes.
        self.violations = []  # Of GitHub's published descriptions.
        self.deliveries = []
        self.attempts = []  # GitHub's log of deliveries, oldest first.
        self._held = None
        self._ids = count(1001)

    @contextmanager
    def serving(self, loop):
        app = web.Application(middlewares=[app_api.gatekeeper], client_max_size=2**24)
        app[app_api.GITHUB] = self
        rest = [*app_api.routes, *api.routes, *checks_api.routes, *hook_api.routes]
        app.add_routes(web.route(r.method, self.prefix + r.path, r.handler) for r in rest)
        app.router.add_post(self.prefix.removesuffix("/v3") + "/graphql", graphql.graphql)
        storage = web.Application()
        storage[app_api.GITHUB] = self
        storage.router.add_get("/{owner}/{name}/{id}", checks_api.stored_log)
        with (
            loop.entered(listening(app, "127.0.0.1", 0)) as port,
            loop.entered(listening(storage, "127.0.0.1", 0)) as storage_port,
        ):
            self.storage_url = f"http://127.0.0.1:{storage_port}"
            self.url = f"http://127.0.0.1:{port}{self.prefix}"
            yield self
        assert not self.violations, "\n".join(self.violations)
        unread = [c.body for repository in self.repositories.values() for c in repository.unread()]
        assert not unread, "The bot wrote what no test read:\n\n" + "\n\n".join(unread)

    def settings(self, data_dir):
        """The environment of a bot that talks to this GitHub."""
        key_path = self.folder / "app.pem"
        form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
        key_path.write_bytes(self.key.private_bytes(*form, serialization.NoEncryption()))
        return {
            "OPWARDEN_APP_ID": str(APP_ID),
            "OPWARDEN_PRIVATE_KEY_PATH": str(key_path),
            "OPWARDEN_WEBHOOK_SECRET": WEBHOOK_SECRET,
            "OPWARDEN_GITHUB_API_URL": self.url,
            "OPWARDEN_DATA_DIR": str(data_dir),
        }

    def new_id(self):
        return next(self._ids)

    def create_repository(self, name, files, **options):
        self.repositories[name] = FakeRepository(self, name, files, **options)
        return self.repositories[name]

    def fail_once(self, method, path, status, **options):
        self.faults.append(Fault(method, path, status, **options))

    def take_fault(self, method, path):
        fault = next((f for f in self.faults if f.method == method and re.search(f.path, path)), None)
        if fault:
            self.faults.remove(fault)
        return fault

    def announce(self, repository, event, action, sender, **payload):
        common = {"sender": user_json(sender)} | ({"repository": repository.json()} if repository else {})
        delivery = Delivery(
            event, {"action": action, **common, "installation": {"id": INSTALLATION_ID}, **payload}
        )
        self.deliveries.append(delivery)
        if self._held is not None:
            self._held.append(delivery)
        elif self.webhook_url:
            self.deliver(delivery)

    def deliver(self, *deliveries):
        for delivery in deliveries:
            response = self.post_webhook(json.dumps(delivery.payload).encode(), delivery.event, delivery.id)
            self.log_attempt(delivery, response.status_code)
            assert response.status_code in (202, 204), response.text
        self.settle()

    def log_attempt(self, delivery, status):
        """The status is 0 where the bot could not be reached."""
        self.attempts.append(hook_api.Attempt(self.new_id(), delivery, status, self.clock.now()))

    def post_webhook(self, body, event="pull_request", id="1", secret=WEBHOOK_SECRET, **headers):
        signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
        usual = {"X-GitHub-Event": event, "X-GitHub-Delivery": id, "X-Hub-Signature-256": signature}
        headers = {"Content-Type": "application/json", **usual, **headers}
        return requests.post(self.webhook_url, data=body, headers=headers, timeout=10)

    @contextmanager
    def withholding(self):
        """Collects deliveries and sends none: the test delivers them late, shuffled, or never."""
        self._held = held = []
        try:
            yield held
        finally:
            self._held = None
