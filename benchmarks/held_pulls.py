"""A command and a healthy repository's review, while 200 PRs of another are held: `python -m benchmarks.held_pulls`.

Each is timed on an idle service, and then on the same service once every one of the 200 has been tried. The command is
on one of the 200. Deliveries go to the replicas in turn.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median

from bot import cli
from rules.sample_tree import SAMPLE_TREE
from services.github import pacing
from tests.support.background import BackgroundLoop, wait_for
from tests.support.campaign_pulls import MV_CHANGE, ZERO_TITLE, unrelated
from tests.support.fake_github import FakeGitHub, Fault
from tests.support.postgres import Postgres
from tests.support.served import OPWARDEN, Served

HELD, SAMPLES, PAUSE_SECONDS = 200, 5, 3
REPOSITORY = "example/held"
CAP, GIT = "the cap", "git failing"


def serve_at_cap(replicas: int) -> None:
    """As `opwarden serve`, where the repository has just used up its share of the hour. That takes seven minutes."""
    used = int(pacing.MAX_CREATIONS_AN_HOUR * pacing.SHARE_OF_ONE_REPOSITORY) // replicas
    start = pacing.Pacer.__init__

    def start_used(pacer: pacing.Pacer, count: Callable[[], int]) -> None:
        start(pacer, count)
        pacer._created.extend([(time.time(), REPOSITORY)] * used)

    pacing.Pacer.__init__ = start_used
    cli.main()


class Trial:
    def __init__(self, github: FakeGitHub, servers: list[Served]) -> None:
        self.github, self.servers = github, servers
        self.urls = cycle(server.webhook_url for server in servers)
        self.held = github.create_repository(REPOSITORY, SAMPLE_TREE)
        healthy = github.create_repository("example/healthy", SAMPLE_TREE)
        with github.withholding() as self.openings:
            for _ in range(HELD):
                self.held.open_pull(ZERO_TITLE, MV_CHANGE)
        with github.withholding():
            self.pull = healthy.open_pull(ZERO_TITLE, MV_CHANGE)

    def timed(self, act: Callable[[], object], is_done: Callable[[], object]) -> float:
        with self.github.withholding() as deliveries:
            act()
        start = time.perf_counter()
        self.deliver(deliveries)
        wait_for(is_done, seconds=600)
        seconds = time.perf_counter() - start
        time.sleep(PAUSE_SECONDS)
        return seconds

    def deliver(self, deliveries: list) -> None:
        for delivery in deliveries:
            self.github.webhook_url = next(self.urls)
            self.github.deliver(delivery)

    def review(self) -> float:
        pull = self.pull
        return self.timed(
            lambda: pull.push(unrelated(len(pull.commits))),
            lambda: any(pull.head[:7] in comment.body for comment in pull.comments),
        )

    def command(self) -> float:
        pull = next(pull for pull in self.held.pulls if not pull.comments)
        return self.timed(lambda: pull.comment("/opwarden help"), lambda: len(pull.comments) > 1)

    def sample(self) -> list[list[float]]:
        return [
            list(column)
            for column in zip(*((self.command(), self.review()) for _ in range(SAMPLES)), strict=True)
        ]

    def hold(self) -> None:
        self.deliver(self.openings)

        def all_were_tried() -> bool:
            time.sleep(0.5)
            return len({path for _, path in self.github.requests if f"{REPOSITORY}/compare/" in path}) >= HELD

        wait_for(all_were_tried, seconds=600)


def measure(name: str, cause: str, url: str | None, loop: BackgroundLoop) -> bool:
    names = "ab" if url else "a"
    command = [sys.executable, "-m", __spec__.name, str(len(names))] if cause == CAP else [OPWARDEN]
    with ExitStack() as stack:
        github = stack.enter_context(
            FakeGitHub(Path(stack.enter_context(tempfile.TemporaryDirectory()))).serving(loop)
        )
        stack.callback(github.repositories.clear)  # Nobody needs to read these comments.
        servers = [
            stack.enter_context(Served(github, each, url, command)).wait_until_ready() for each in names
        ]
        if cause == GIT:
            github.weather = lambda request: (
                Fault("", "", 500) if f"{REPOSITORY}.git" in request.path else None
            )
        trial = Trial(github, servers)
        for _ in servers:  # Makes each mirror, and starts the analysis processes.
            trial.review()
        idle = trial.sample()
        trial.hold()
        held = trial.sample()
        assert not any(pull.checks for pull in trial.held.pulls), "The PRs were not held."
    ratios = [median(after) / median(before) for before, after in zip(idle, held, strict=True)]
    for kind, before, after, ratio in zip(("command", "review"), idle, held, ratios, strict=True):
        print(
            f"{name}, {cause}: {kind} {median(after):.2f} s against {median(before):.2f} s idle ({ratio:.1f} times), "
            f"slowest {max(after):.2f} s against {max(before):.2f} s",
            flush=True,
        )
    return max(ratios) <= 2


def main() -> int:
    with Postgres() as postgres, BackgroundLoop() as loop:
        results = [
            measure(name, cause, url, loop)
            for cause in (CAP, GIT)
            for name, url in [("SQLite", None), ("Two replicas on PostgreSQL", postgres.new_database())]
        ]
    return int(not all(results))


if __name__ == "__main__":
    if "serve" in sys.argv:
        serve_at_cap(int(sys.argv.pop(1)))
    else:
        sys.exit(main())
