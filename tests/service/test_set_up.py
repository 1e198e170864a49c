"""From no credentials to a first review, on an Enterprise Server."""

import json
import re
import signal
import stat
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from pathlib import Path

import pytest
import requests

from bot.service import listening
from bot.settings import Settings
from bot.setup.wizard import Wizard
from rules.configs.sample_tree import API_TEST
from tests.support.background import wait_for
from tests.support.browser import VIEWS, look_at, tab
from tests.support.campaign_pulls import BIG_TITLE, IN_WRONG_FILE
from tests.support.command_line import opwarden
from tests.support.enterprise import API, Enterprise
from tests.support.fake_github import WEBHOOK_SECRET, Clock

PUBLIC_URL = "https://opwarden.example"


@pytest.fixture
def clock():
    return Clock()  # The service's process has the real time.


@pytest.fixture
def enterprise(github, environment, loop, monkeypatch):
    with Enterprise(github).serving(loop) as enterprise:
        monkeypatch.setenv("OPWARDEN_GITHUB_API_URL", enterprise.url + API)
        for name in ("APP_ID", "PRIVATE_KEY_PATH", "WEBHOOK_SECRET", "RUNNER_TOKEN"):
            monkeypatch.delenv(f"OPWARDEN_{name}")
        yield enterprise


@contextmanager
def serve(folder):
    """Gives the link. The process must then stop cleanly."""
    command = [Path(sys.executable).with_name("opwarden"), "serve", "--port", "0"]
    printed, log = folder / "printed", folder / "log"
    with (
        printed.open("w") as output,
        log.open("w") as errors,
        subprocess.Popen(command, stdout=output, stderr=errors) as process,
    ):
        try:
            yield wait_for(lambda: re.search(r"http\S+", printed.read_text()))[0]
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0
        finally:
            process.kill()
            print(log.read_text())


@pytest.fixture
def link(enterprise, loop):
    """Of the set-up pages alone."""
    settings = Settings.load()
    settings.data_dir.mkdir()
    wizard = Wizard(settings)
    with loop.entered(listening(wizard.app(), "127.0.0.1", 0)) as port:
        yield f"http://127.0.0.1:{port}/setup/{wizard.key}"


def register(link, **answers):
    """Gives the address to which GitHub sends the browser back."""
    offer = requests.post(link, {"public_url": PUBLIC_URL} | answers).text
    action, manifest = (unescape(re.search(f'{name}="(.*?)"', offer)[1]) for name in ("action", "value"))
    return unescape(re.search('href="(.*?)"', requests.post(action, {"manifest": manifest}).text)[1])


def test_a_browser_registers_the_app_and_the_same_process_then_reviews(enterprise, github, tmp_path):
    with serve(tmp_path) as link:
        url = link.partition("/setup/")[0]
        assert requests.get(url + "/healthz").json() == {"status": "awaiting-set-up"}
        with tab() as page:
            page.goto(link)
            page.get_by_label("Public address").fill(url + "/")
            page.get_by_label(re.compile("^Organisation")).fill("example")
            page.get_by_label("Other accounts").fill("PFCCLab")
            page.get_by_role("button", name="Continue").click()
            page.get_by_role("button", name="Create the App").click()
            assert page.url.startswith(f"{enterprise.url}/organizations/example/settings/apps/new?state=")
            page.get_by_role("link", name="Create GitHub App").click()
            token, way_back = page.inner_text("#token"), page.url
            install = page.get_by_role("link", name="Install the App").get_attribute("href")
            assert install == f"{enterprise.url}/github-apps/opwarden/installations/new"
            assert WEBHOOK_SECRET not in page.content()

        wait_for(lambda: "Listening on" in (tmp_path / "log").read_text())
        assert {
            requests.request(verb, gone).status_code for gone in (link, way_back) for verb in ("GET", "POST")
        } == {404}
        assert "The set-up is done" in requests.get(link).text

        enterprise.install("example")
        github.webhook_url = enterprise.hook["url"]
        pull = github.create_repository("example/PaddleAPITest", API_TEST).open_pull(BIG_TITLE, IN_WRONG_FILE)
        wait_for(lambda: pull.checks)
        assert "config-wrong-file" in pull.next_comment().body
        assert "config-wrong-file" in pull.next_inline()[0].body
        assert BIG_TITLE in requests.get(url, headers={"Authorization": f"Bearer {token}"}).text
        assert opwarden("doctor")[0] == 0

    assert enterprise.manifest["public"] is True
    assert Settings.load().accounts == {"example", "pfcclab"}
    modes = [stat.S_IMODE((tmp_path / "data" / name).stat().st_mode) for name in (".", "app.env", "app.pem")]
    assert modes == [0o700, 0o600, 0o600]
    log = (tmp_path / "log").read_text()
    secrets = [token, WEBHOOK_SECRET, "PRIVATE KEY", link.rpartition("/")[2], *github.tokens]
    assert [secret for secret in secrets if secret in log] == []
    about = {"repository": "example/PaddleAPITest", "pull": 1}.items()
    said = {line["task"]: line for line in map(json.loads, log.splitlines()) if about <= line.items()}
    assert said["delivery"]["delivery"] == github.deliveries[0].id
    assert "review" in said  # It names no delivery if a tick has found the PR first.


def test_only_the_printed_link_starts_a_registration_and_only_its_state_ends_one(link, enterprise):
    url = link.partition("/setup/")[0]
    way_back = register(link)

    for wrong in (url, link[:-1], link + "é", way_back[:-1], way_back.partition("&state")[0]):
        assert requests.get(wrong).status_code == 404
    assert requests.post(link[:-1], {"public_url": PUBLIC_URL}).status_code == 404
    assert Settings.load().needs_set_up

    assert requests.get(way_back).status_code == 200
    assert [requests.get(used).status_code for used in (link, way_back)] == [404, 404]
    settings = Settings.load()
    assert (settings.public_url, settings.accounts, enterprise.manifest["public"]) == (
        PUBLIC_URL,
        set(),
        False,
    )
    assert enterprise.hook["url"] == f"{PUBLIC_URL}/api/github/webhooks"


def test_a_reload_saves_the_app_after_github_or_the_disk_has_failed(link, enterprise, tmp_path):
    way_back = register(link)

    enterprise.failures.append(502)
    assert "GitHub did not give the App&#39;s secrets" in requests.get(way_back).text
    (obstacle := tmp_path / "data/app.pem").mkdir()
    assert "Cannot store" in requests.get(way_back).text
    obstacle.rmdir()

    assert "is registered" in requests.get(way_back).text
    assert sorted(path.name for path in (tmp_path / "data").iterdir()) == ["app.env", "app.pem"]


def test_after_a_restart_in_mid_set_up_the_app_that_was_left_is_named(link, enterprise, loop):
    way_back = "/registered?" + register(link, organisation="example").partition("?")[2]

    with loop.entered(listening((wizard := Wizard(Settings.load())).app(), "127.0.0.1", 0)) as port:
        pages = [
            requests.get(f"http://127.0.0.1:{port}{path}").text for path in (way_back, f"/setup/{wizard.key}")
        ]

    apps = f'<a href="{enterprise.url}/organizations/example/settings/apps">delete it there</a>'
    assert [apps in page for page in pages] == [True, True]
    assert "delete it" not in requests.get(link).text


@pytest.mark.parametrize("view", VIEWS)
def test_the_pages_fit_each_screen_in_each_language(link, view):
    with tab(**VIEWS[view]) as page:
        page.goto(link)
        look_at(page, "set-up-1", view)
        page.fill("[name=public_url]", "nowhere")
        page.click("button")
        look_at(page, "set-up-mistake", view)
        page.fill("[name=public_url]", PUBLIC_URL)
        page.click("button")
        look_at(page, "set-up-2", view)
        page.click("button")
        page.click("a")
        assert page.inner_text("#token")
        look_at(page, "set-up-3", view)
        page.goto(link)
        look_at(page, "set-up-closed", view)


def test_a_wrong_answer_is_named_and_kept_as_text(link):
    mistakes = [
        ("public_url", "opwarden.example", "an address like https://host"),
        ("public_url", f"{PUBLIC_URL}\nOPWARDEN_RUNNER_TOKEN=x", "an address like https://host"),
        ("organisation", '"><b>', "names of GitHub organisations"),
        ("organisation", "one，two", "One organisation owns the App"),
    ]
    for field, answer, says in mistakes:
        response = requests.post(link, {"public_url": PUBLIC_URL, field: answer})

        assert (response.status_code, says in response.text) == (400, True)
        assert answer in unescape(response.text)
        assert "<b>" not in response.text


def test_the_environment_and_dotenv_win_over_what_was_stored(link, tmp_path, monkeypatch):
    requests.get(register(link))
    (tmp_path / ".env").write_text("OPWARDEN_APP_ID=\nOPWARDEN_PUBLIC_URL=https://moved.example/\n")
    monkeypatch.setenv("OPWARDEN_WEBHOOK_SECRET", "rotated")

    settings = Settings.load()

    assert (settings.public_url, settings.webhook_secret.get_secret_value()) == (
        "https://moved.example",
        "rotated",
    )
    assert settings.app_id == 77


def test_no_link_is_given_where_the_secrets_could_not_be_stored(enterprise, monkeypatch):
    monkeypatch.setenv("OPWARDEN_DATA_DIR", __file__)

    status, message = opwarden("serve", "--port", "0")

    assert status == 2
    assert message.startswith("opwarden: Cannot write in OPWARDEN_DATA_DIR")


@pytest.mark.parametrize(
    ("api", "web", "has_open_run_pages"),
    [
        ("https://API.github.com/", "https://github.com", True),
        ("https://api.example/api/v3/", "https://api.example", False),
        ("https://api.company.ghe.com", "https://company.ghe.com", False),
    ],
)
def test_githubs_pages_are_found_from_its_api(environment, api, web, has_open_run_pages):
    settings = Settings.load(github_api_url=api)

    assert (settings.github_web_url, settings.has_open_run_pages) == (web, has_open_run_pages)
