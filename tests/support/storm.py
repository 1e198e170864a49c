"""GitHub at its worst, and the network between it and the replicas."""

import json
import threading
import time
from collections import Counter
from contextlib import suppress

import requests

from tests.support.background import wait_for
from tests.support.fake_github import TOO_QUICKLY, Fault
from tests.support.hurried import SLOW_WRITE_SECONDS


class Storm:
    def __init__(self, github, replicas, random):
        self.github = github
        self.replicas = replicas
        self.met = Counter()
        self.doomed = None  # Killed while its next creation is on its way, which then lands.
        self._killing = threading.Lock()  # A write can come just as the test stops waiting for one.
        self._random = random
        self._requests = Counter()
        self._limit = None  # The rate limit that the next call to the API will meet.
        github.weather = self._weather

    def _weather(self, request):
        is_creation = request.method == "POST" and request.path.endswith(
            ("/comments", "/reviews", "/check-runs")
        )
        with self._killing:
            if is_creation and self.doomed and self.doomed.sent(request):
                self._kill_doomed()
                return Fault("", "", 0, seconds=SLOW_WRITE_SECONDS)
        is_fetch = request.path.endswith("/info/refs")
        self._requests.update(all=1, creations=is_creation, fetches=is_fetch)
        count = self._requests["all"]
        if is_creation and self._requests["creations"] % 7 == 0:
            return self._fault("502 after a write", 502, after_write=True)
        if is_creation and self._requests["creations"] % 17 == 0:
            return self._fault("too quickly", 422, body=TOO_QUICKLY)
        if is_fetch and self._requests["fetches"] % 6 == 0:
            return self._fault("git 500", 500)
        if count % 90 == 0:
            self.met["expired token"] += 1
            self.github.tokens.clear()
        limits = {
            50: ("retry-after", 403, {"Retry-After": "1"}),
            110: ("bare 429", 429, {}),
            170: ("primary", 403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": f"{time.time():.0f}"}),
        }
        self._limit = limits.get(count % 500) or self._limit
        if self._limit and request.path.startswith(("/repos", "/app")):
            (name, status, headers), self._limit = self._limit, None
            return self._fault(name, status, headers=headers)
        return self._fault("502", 502) if count % 37 == 0 else None

    def _fault(self, name, status, **options):
        self.met[name] += 1
        return Fault("", "", status, **options)

    def kill(self, replica):
        """With a write on its way. If it has nothing to write for a while, it dies idle."""
        self.doomed = replica
        with suppress(AssertionError):
            wait_for(lambda: not self.doomed, seconds=10)
        with self._killing:
            if self.doomed:
                self._kill_doomed()

    def _kill_doomed(self):
        self.doomed.kill()
        self.doomed = None
        self.met["kill -9"] += 1

    def send(self, pool, share=1.0):
        """Some of the pool, in no order. As on GitHub, what fails is logged and not sent again."""
        self._random.shuffle(pool)
        for _ in range(round(len(pool) * share)):
            delivery = pool.pop()
            self.github.webhook_url = self._random.choice(self.replicas).webhook_url
            try:
                body = json.dumps(delivery.payload).encode()
                status = self.github.post_webhook(body, delivery.event, delivery.id).status_code
            except requests.RequestException:
                status = 0
            self.github.log_attempt(delivery, status)
