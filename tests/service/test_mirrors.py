"""What a mirror fetches, and what becomes of a damaged one."""

import io
import shutil
import subprocess
import tarfile
from datetime import timedelta

import pytest

from services.mirror import Mirror
from tests.support.campaign_pulls import (
    BIG_TITLE,
    IN_RIGHT_FILE,
    IN_WRONG_FILE,
    MV_CHANGE,
    ZERO_TITLE,
    unrelated,
)
from tests.support.damage import MIRROR_DAMAGE
from tests.support.fake_github.objects import MAINTAINER


@pytest.fixture
def mirror(api_test, service):
    return Mirror(service.bot.data_dir, api_test.name)


def test_only_the_head_and_the_merge_base_are_fetched(api_test, mirror):
    for number in range(3):
        api_test.push(unrelated(number))
    with api_test.github.withholding() as deliveries:
        pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
        pull.push(unrelated(4))
    api_test.push(unrelated(5))

    api_test.github.deliver(*deliveries)

    assert pull.next_comment()
    objects = subprocess.check_output(
        ["git", "-C", mirror.path, "cat-file", "--batch-check", "--batch-all-objects"], text=True
    )
    assert {row.split()[0] for row in objects.splitlines() if " commit " in row} == {pull.base_sha, pull.head}


def test_a_review_is_the_same_whatever_befell_the_mirror(api_test, mirror):
    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
    summary, _ = pull.next_comment(), pull.next_inline()
    clean = summary.body.replace(pull.head, "").replace(pull.head[:7], "")

    for number, damage in enumerate(MIRROR_DAMAGE * 2):
        damage(mirror.path)
        summary.body = "<!-- opwarden:summary -->"
        # With commits that it already had, and then with a new one.
        pull.edit(body=str(number)) if number < len(MIRROR_DAMAGE) else pull.push(unrelated(number))

        assert summary.body.replace(pull.head, "").replace(pull.head[:7], "") == clean, damage


def test_damage_during_a_fetch_is_not_taken_for_part_of_the_mirror(api_test, mirror, monkeypatch):
    monkeypatch.setattr("services.engine.RETRY_SECONDS", [0] * 3)
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    summary, git, pending = pull.next_comment(), Mirror._git, []

    def damaging(self, *arguments, **options):
        output = git(self, *arguments, **options)
        if arguments[0] == "fetch" and pending:
            pending.pop()(self.path)
        return output

    monkeypatch.setattr(Mirror, "_git", damaging)
    for number, damage in enumerate(MIRROR_DAMAGE):
        pending.append(damage)
        for step in (2 * number, 2 * number + 1):
            pull.push(unrelated(step))

            assert pull.head[:7] in summary.body, number
        assert not pending


def test_a_review_that_read_a_mirror_as_it_was_lost_is_not_posted(
    api_test, mirror, github, monkeypatch, processes
):
    run, runs = processes.run, []

    async def losing(work):
        runs.append(await run(work))
        if len(runs) == 1:
            shutil.rmtree(mirror.path)
        return runs[-1]

    monkeypatch.setattr(processes, "run", losing)

    assert api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE).next_comment()
    assert len(runs) == 2


def test_a_branch_may_give_way_to_a_folder_of_its_name(api_test):
    for branch in ("release", "release/3.0"):
        api_test.git.run("update-ref", "-d", "refs/heads/release")
        api_test.git.run("update-ref", f"refs/heads/{branch}", api_test.tip)
        api_test.branch = branch

        assert "Not reviewed" not in api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE).next_comment().body


def test_a_runner_gets_its_source_from_a_replica_that_never_fetched_it(paddle, service, runner):
    paddle.is_private = True
    pull = paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER)
    pull.next_comment()
    lease = runner.lease()
    for side in ("head", "base"):
        expected = runner.source(lease, side).content
        shutil.rmtree(service.bot.data_dir / "mirrors")

        assert runner.source(lease, side).content == expected
        with tarfile.open(fileobj=io.BytesIO(expected)) as archive:
            assert archive.getnames()


def test_a_runner_is_told_to_try_again_while_git_is_down(paddle, service, runner, github):
    paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER).next_comment()
    lease = runner.lease()
    shutil.rmtree(service.bot.data_dir / "mirrors")
    github.fail_once("GET", "/info/refs$", 500)

    assert [runner.source(lease, "head").status_code for _ in range(2)] == [503, 200]


def test_a_mirror_goes_when_it_is_old_or_has_had_many_fetches(api_test, mirror, monkeypatch):
    pull = api_test.open_pull("Not a campaign", unrelated())

    mirror.tidy(timedelta(days=90))
    assert mirror.has(pull.head)
    mirror.tidy(timedelta())
    assert not mirror.path.exists()

    pull.push(unrelated(1))
    pull.push(unrelated(2))
    monkeypatch.setattr("services.mirror.MAX_FETCHES", 1)
    mirror.tidy(timedelta(days=90))
    assert not mirror.path.exists()
