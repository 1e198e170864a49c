"""`opwarden serve` on both databases, beside a plain aiohttp and gidgethub server: `python -m benchmarks.service`.

Each is a process of its own, and gets signed 25 KB deliveries on 16 connections. The stored ones are pushes to 20
unreviewed PRs of the tests' fake GitHub, so reviews run during the burst. For ignored ones the servers take
turns, and the figures are the median round's.
"""

import asyncio
import hmac
import json
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from uuid import uuid4

import aiohttp
import psutil
import requests

from rules.sample_tree import SAMPLE_TREE
from tests.support.background import BackgroundLoop, wait_for
from tests.support.campaign_pulls import MV_CHANGE, ZERO_TITLE, unrelated
from tests.support.fake_github import WEBHOOK_SECRET, FakeGitHub
from tests.support.postgres import Postgres
from tests.support.served import OPWARDEN, Served

CONNECTIONS, PULLS, STORED, IGNORED, ROUNDS = 16, 20, 1000, 5000, 5
# What a real pull_request event has and the fake's lacks is mostly URLs.
PADDING = {f"unused_{n}_url": f"https://api.github.example/repos/example/Paddle/{n}" for n in range(330)}


@dataclass(frozen=True, order=True)
class Burst:
    rate: float
    p99: float


async def burst(url: str, payloads: list[dict], count: int) -> Burst:
    bodies = [json.dumps(payload | PADDING).encode() for payload in payloads]
    signed = [(body, hmac.new(WEBHOOK_SECRET.encode(), body, "sha256").hexdigest()) for body in bodies]
    waiting, seconds = islice(cycle(signed), count), []

    async def send(session: aiohttp.ClientSession) -> None:
        for body, signature in waiting:
            headers = {"X-GitHub-Delivery": str(uuid4()), "X-Hub-Signature-256": f"sha256={signature}"}
            sent = time.perf_counter()
            async with session.post(url, data=body, headers=headers):
                seconds.append(time.perf_counter() - sent)

    usual = {"Content-Type": "application/json", "X-GitHub-Event": "pull_request"}
    async with aiohttp.ClientSession(headers=usual, raise_for_status=True) as session:
        start = time.perf_counter()
        await asyncio.gather(*(send(session) for _ in range(CONNECTIONS)))
    return Burst(count / (time.perf_counter() - start), quantiles(seconds, n=100)[-1])


def one_review(github: FakeGitHub, act) -> tuple[float, int]:
    """Seconds until the summary names the PR's head, and all the requests that the review took."""
    before, start = len(github.requests), time.perf_counter()
    pull = act()
    wait_for(lambda: any(pull.head[:7] in comment.body for comment in pull.comments))
    seconds = time.perf_counter() - start
    wait_for(lambda: pull.checks)
    time.sleep(2)
    return seconds, len(github.requests) - before


def reviews(github: FakeGitHub, name: str, server: Served) -> str:
    github.webhook_url = server.webhook_url
    repository = github.create_repository(f"example/quiet-{name}", SAMPLE_TREE)
    one_review(github, lambda: repository.open_pull(ZERO_TITLE, MV_CHANGE))  # Makes the mirror.
    opened = [one_review(github, lambda: repository.open_pull(ZERO_TITLE, MV_CHANGE)) for _ in range(3)]
    pushed = [one_review(github, lambda p=pull: p.push(unrelated()) or p) for pull in repository.pulls[1:]]
    return "; ".join(
        f"{kind} to summary {median(s for s, _ in each):.2f} s, {max(n for _, n in each)} requests"
        for kind, each in [("opening", opened), ("push", pushed)]
    )


def unreviewed_pushes(github: FakeGitHub, name: str) -> list[dict]:
    repository = github.create_repository(f"example/busy-{name}", SAMPLE_TREE)
    with github.withholding() as deliveries:
        for _ in range(PULLS):
            repository.open_pull(ZERO_TITLE, MV_CHANGE).push(unrelated())
    return [each.payload for each in deliveries if each.payload["action"] == "synchronize"]


def megabytes(server: Served) -> float:
    process = psutil.Process(server.process.pid)
    family = [process, *(child for child in process.children() if child.name() != "git")]
    return sum(each.memory_info().rss for each in family) / 2**20


def seconds_to_drain(server: Served) -> float:
    start = time.perf_counter()
    while "\nopwarden_unfinished_tasks 0" not in requests.get(f"{server.url}/metrics").text:
        time.sleep(2)
    return time.perf_counter() - start


def measure(name: str, github: FakeGitHub, server: Served, plain: Served) -> bool:
    print(f"\n{name}: {reviews(github, name, server)}")
    pushes = unreviewed_pushes(github, name)
    labels = [payload | {"action": "labeled"} for payload in pushes]
    rounds = [
        [asyncio.run(burst(s.webhook_url, labels, IGNORED)) for s in (plain, server)] for _ in range(ROUNDS)
    ]
    ignored = [sorted(column)[ROUNDS // 2] for column in zip(*rounds, strict=True)]
    stored = [asyncio.run(burst(plain.webhook_url, pushes, STORED))]
    for payload in pushes:  # One at a time, so that their reviews are under way when the burst comes.
        github.post_webhook(json.dumps(payload).encode(), id=str(uuid4()))
    before = len(github.requests)
    stored.append(asyncio.run(burst(server.webhook_url, pushes, STORED)))
    for kind, (theirs, ours) in [("ignored", ignored), ("stored", stored)]:
        print(
            f"  {kind:8}{ours.rate:6.0f}/s against {theirs.rate:.0f}/s ({ours.rate / theirs.rate:.0%}), "
            f"p99 {ours.p99 * 1000:.0f} ms against {theirs.p99 * 1000:.0f} ms"
        )
    print(f"  reviews made {len(github.requests) - before} requests during the burst")
    print(f"  memory {megabytes(server):.0f} MB against {megabytes(plain):.0f} MB")
    print(f"  the burst's tasks were all done {seconds_to_drain(server):.0f} s after it")
    stores_enough = stored[1].rate >= min(250, 0.08 * stored[0].rate)
    return ignored[1].rate >= 0.7 * ignored[0].rate and stores_enough and stored[1].p99 < 1


def main() -> int:
    results = []
    with Postgres() as postgres, BackgroundLoop() as loop:
        for name, url in [("SQLite", None), ("PostgreSQL", postgres.new_database())]:
            with ExitStack() as stack:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                github = stack.enter_context(FakeGitHub(folder).serving(loop))
                plain = Served(github, "plain", command=[sys.executable, "-m", "benchmarks.plain_server"])
                with plain, Served(github, "bot", url, [OPWARDEN]) as server:
                    results.append(measure(name, github, server.wait_until_ready(), plain.wait_until_ready()))
                github.repositories.clear()  # Nobody needs to read these comments.
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
