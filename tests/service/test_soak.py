"""Everything goes wrong at once, to real processes, and each PR ends as a clean review would leave it."""

import os
import random
import time
from collections import Counter
from contextlib import ExitStack, suppress

import pytest
import requests

from bot.demo.multi_dot import TITLE
from rules.configs.sample_tree import API_TEST
from tests.support import multi_dot_pull
from tests.support.background import wait_for
from tests.support.campaign_pulls import BIG_TITLE, unrelated
from tests.support.damage import MIRROR_DAMAGE
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github.objects import BOT, MAINTAINER
from tests.support.served import Served, real_runner
from tests.support.storm import Storm

SEED = int(os.environ.get("SOAK_SEED", 1))
PULLS = 8
FOLDER = "tester/api_config/8_big_tensor"


def malformed(number):
    return {f"{FOLDER}/new_{number}.txt": f'paddle.roll(Tensor([{3000000000 + number}],"float16"'}


# After its opening, each PR has these in an order of its own. They leave three findings, and two commands to answer.
EVENTS = [
    lambda pull: pull.comment("/opwarden help"),
    lambda pull: pull.comment("/opwarden cancel"),
    lambda pull: pull.edit(body="More words."),
    *(
        lambda pull, change=change: pull.push(change)
        for change in (malformed(1), malformed(2), *map(unrelated, range(3)))
    ),
]


def rounds(github):
    """Does one thing to each PR, and then pauses. The same seed gives the same commits."""
    repository = github.create_repository("example/PaddleAPITest", API_TEST, is_private=True)
    order = random.Random(SEED)
    stories = {
        repository.open_pull(BIG_TITLE, malformed(0)): order.sample(EVENTS, len(EVENTS)) for _ in range(PULLS)
    }
    yield
    for step in range(len(EVENTS)):
        for pull, events in stories.items():
            events[step](pull)
        yield


def shown(pull):
    """All that the bot has on a PR. A marker has an id in it, which differs from one GitHub to the next."""
    ours = [comment for comment in (*pull.comments, *pull.inline) if comment.login == BOT]
    for comment in ours:
        comment.is_read = True
    return {
        "comments": sorted((each.path or "", each.body.partition("\n")[2]) for each in ours),
        "checks": [(check.conclusion, check.output) for check in pull.checks],
        "reactions": [each.reactions for each in pull.comments if each.login != BOT],
    }


@pytest.fixture
def clean(github, service):
    """What a bot with no trouble shows, that hears of each PR only in its last state."""
    with github.withholding() as deliveries:
        list(rounds(github))
    github.deliver(*deliveries)
    return [shown(pull) for pull in github.repositories["example/PaddleAPITest"].pulls]


@pytest.fixture
def stormy_github(loop, tmp_path):
    (folder := tmp_path / "storm").mkdir()
    with FakeGitHub(folder).serving(loop) as github:
        yield github


def is_idle(replica):
    time.sleep(0.3)  # Each answer costs the replica several queries, which its tasks need more.
    return "\nopwarden_unfinished_tasks 0" in requests.get(f"{replica.url}/metrics").text


def weather_the_storm(github, replicas, clean):
    chance = random.Random(SEED)
    storm, pool, damage = (
        Storm(github, replicas, chance),
        [],
        chance.sample(MIRROR_DAMAGE, len(MIRROR_DAMAGE)),
    )
    # By the round after which each dies. Of two replicas, the second never returns.
    deaths = {0: replicas[0], 3: replicas[0], 6: replicas[-1]}
    with github.withholding() as fresh:
        for round, _ in enumerate(rounds(github)):
            pool += fresh * 2
            fresh.clear()
            storm.send(pool, share=0.6)
            if victim := deaths.get(round):
                storm.kill(victim)
                storm.send(pool, share=0.7)
                if victim is replicas[0]:
                    victim.start().wait_until_ready()
            for mirror in github.folder.glob("*/data/mirrors/*/*.git"):
                with suppress(OSError):  # The bot may be replacing it.
                    damage[round](mirror)
    storm.send(pool)
    pulls = github.repositories["example/PaddleAPITest"].pulls
    with suppress(AssertionError):  # The comparison below says more.
        wait_for(lambda: [shown(pull) for pull in pulls] == clean, seconds=200)
    wait_for(lambda: is_idle(replicas[0]), seconds=200)

    assert [shown(pull) for pull in pulls] == clean
    assert all(len(each["comments"]) == 6 for each in clean)
    assert storm.met["kill -9"] == 3
    faults = {
        "502",
        "502 after a write",
        "retry-after",
        "bare 429",
        "primary",
        "expired token",
        "too quickly",
        "git 500",
    }
    assert set(storm.met) >= faults
    assert set(Counter((check.sha, check.app_id) for check in pulls[0].repository.checks).values()) == {1}
    assert "DELETE" not in dict(github.writes), "Nothing was posted twice and then cleared away."
    assert "Took over" in replicas[0].log
    assert any("fetched afresh" in replica.log for replica in replicas)
    assert not [replica for replica in replicas if "ghs_" in replica.log]


def test_two_replicas_on_postgresql(stormy_github, clean, postgres):
    url = postgres.new_database()
    with ExitStack() as stack:
        replicas = [stack.enter_context(Served(stormy_github, name, url)) for name in "ab"]
        weather_the_storm(stormy_github, [replica.wait_until_ready() for replica in replicas], clean)


@pytest.mark.timeout(600)
def test_one_process_on_sqlite_with_a_runner_whose_cache_is_damaged(
    stormy_github, clean, tmp_path, monkeypatch
):
    github, cache = stormy_github, tmp_path / "cache"
    base, head = multi_dot_pull.demo().trees()
    monkeypatch.setenv("OPWARDEN_CACHE_DIR", str(cache))
    monkeypatch.setenv("HURRIED_LEASE_SECONDS", "30")
    with Served(github, "a") as served:
        github.webhook_url = served.wait_until_ready().webhook_url
        with real_runner(tmp_path / "runner.log", f"--server={served.url}", "--device=cpu"):
            pull = github.create_repository("example/Paddle", base).open_pull(TITLE, head, by=MAINTAINER)
            wait_for(lambda: pull.checks and "run passed" in pull.check.output["title"], seconds=200)
            first_run, threads = dict(pull.check.output), len(pull.next_inline())
            for path in cache.rglob("*.so"):
                path.write_bytes(b"")
            github.clock.advance(minutes=10)
            pull.comment("/retest-0size")

            weather_the_storm(github, [served], clean)

            wait_for(lambda: "passing" in pull.comments[-1].body, seconds=100)
            wait_for(lambda: is_idle(served))
    assert pull.check.output == first_run
    assert "is damaged" in (tmp_path / "runner.log").read_text()
    assert len(pull.inline) == threads
    assert len(shown(pull)["comments"]) == threads + 2
